import type {
  Envelope,
  RecordingDescription,
  Trace,
  TraceWindow,
} from '../../../contract/inspect.js';
import type { Palette } from '../../lib/palette.js';
import type { Size } from './geometry.js';
import type { Side } from './sides.js';
import { timeTicks } from './time-axis.js';

export const AXIS_HEIGHT = 22;
const MARK_WIDTH = 7;
/** How many lanes a trace may reach beyond its own, each way, before it is clipped. */
const OVERSHOOT = 1.2;
/** The part of a lane that the largest difference reaches, each way. */
const DIFFERENCE_REACH = 0.42;

/** A channel's strip. The original and the restored trace share its baseline and its scale. */
export interface Lane {
  trace: Trace;
  baseline: number;
  /** The height of the strip, in the channel's unit. */
  range: number;
}

export interface TraceScene {
  recording: RecordingDescription;
  /** The time in view. */
  start: number;
  span: number;
  /** The time that the lanes' data covers. */
  loaded: Pick<TraceWindow, 'start' | 'end'>;
  lanes: Lane[];
  palette: Palette;
}

interface Frame extends TraceScene, Size {
  context: CanvasRenderingContext2D;
  xOf(time: number): number;
}

function paintAxis({ context, recording, start, span, width, height, palette, xOf }: Frame): void {
  context.font = `11px ${palette.sans}`;
  context.textAlign = 'center';
  for (const { time, label } of timeTicks(start, span, width, recording.timeUnit)) {
    const x = Math.round(xOf(time));
    context.fillStyle = palette.line;
    context.fillRect(x, 0, 1, height + 4);
    const half = context.measureText(label).width / 2 + 3;
    context.fillStyle = palette.muted;
    context.fillText(label, Math.min(Math.max(x, half), width - half), height + 16);
  }
  context.fillStyle = palette.line;
  context.fillRect(0, height, width, 1);
}

function paintGaps({ context, recording, width, height, palette, xOf }: Frame): void {
  for (const gap of recording.gaps) {
    const [left, right] = [Math.max(0, xOf(gap.start)), Math.min(width, xOf(gap.end))];
    if (right < left) continue;
    context.fillStyle = palette['warn-soft'];
    context.fillRect(left, 0, Math.max(2, right - left), height);
    context.fillStyle = palette.warn;
    if (right - left > 30) context.fillText('gap', (left + right) / 2, 14);
  }
}

function timeOfColumn({ loaded }: Frame, column: number, columns: number): number {
  return loaded.start + ((column + 0.5) / columns) * (loaded.end - loaded.start);
}

function strokeEnvelope(
  frame: Frame,
  { min, max }: Envelope,
  yOf: (value: number) => number,
): void {
  const { context, recording, xOf } = frame;
  const gaps = recording.gaps.filter(
    ({ start, end }) => end > frame.loaded.start && start < frame.loaded.end,
  );
  let lastTime = -Infinity;
  let lastY = 0;
  context.beginPath();
  min.forEach((least, column) => {
    if (Number.isNaN(least)) return;
    const time = timeOfColumn(frame, column, min.length);
    const [low, high] = [yOf(least), yOf(max[column] ?? least)];
    const [from, to] = Math.abs(low - lastY) < Math.abs(high - lastY) ? [low, high] : [high, low];
    const x = xOf(time);
    if (gaps.some(({ start, end }) => lastTime < end && start < time)) context.moveTo(x, from);
    else context.lineTo(x, from);
    if (to !== from) context.lineTo(x, to);
    [lastTime, lastY] = [time, to];
  });
  context.stroke();
}

export function largestDifference({ difference }: Trace): number {
  const values = [...(difference?.min ?? []), ...(difference?.max ?? [])];
  return values.reduce(
    (most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value)) : most),
    0,
  );
}

function paintMarks(frame: Frame, { differs }: Trace, top: number, laneHeight: number): void {
  const marks = new Path2D();
  differs?.forEach((differing, column) => {
    const x = frame.xOf(timeOfColumn(frame, column, differs.length));
    if (differing) marks.rect(x - MARK_WIDTH / 2, top, MARK_WIDTH, laneHeight);
  });
  frame.context.fillStyle = `${frame.palette.bad}55`;
  frame.context.fill(marks);
}

export function paintTraces(
  context: CanvasRenderingContext2D,
  size: Size,
  side: Side,
  scene: TraceScene,
): void {
  const { lanes, palette, start, span } = scene;
  const height = size.height - AXIS_HEIGHT;
  const xOf = (time: number): number => ((time - start) / span) * size.width;
  const frame = { ...scene, context, width: size.width, height, xOf };
  paintAxis(frame);
  paintGaps(frame);

  const laneHeight = height / lanes.length;
  lanes.forEach(({ trace, baseline, range }, index) => {
    const envelope = trace[side];
    if (!envelope) return;
    paintMarks(frame, trace, index * laneHeight, laneHeight);
    const largest = side === 'difference' ? largestDifference(trace) : 0;
    const lanesOf = (value: number): number =>
      side === 'difference'
        ? (DIFFERENCE_REACH * value) / (largest || 1)
        : (value - baseline) / range;
    const colours = { original: palette.text, restored: palette.accent, difference: palette.edge };
    context.strokeStyle = largest > 0 ? palette.bad : colours[side];
    context.lineJoin = 'bevel';
    strokeEnvelope(frame, envelope, (value) => {
      const offset = Math.max(-OVERSHOOT, Math.min(OVERSHOOT, lanesOf(value)));
      return Math.min(height, (index + 0.5 - offset) * laneHeight);
    });
  });
}
