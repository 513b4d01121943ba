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

/** Where the middle of the first column lies, and how far each next one lies from it. */
function columnPlaces({ loaded, xOf }: Frame, columns: number): { firstX: number; stepX: number } {
  const stepX = (xOf(loaded.end) - xOf(loaded.start)) / columns;
  return { firstX: xOf(loaded.start) + stepX / 2, stepX };
}

function strokeEnvelope(
  frame: Frame,
  { min, max }: Envelope,
  yOf: (value: number) => number,
): void {
  const { context, recording, xOf } = frame;
  const { firstX, stepX } = columnPlaces(frame, min.length);
  const breaks = recording.gaps.map(({ start, end }) => xOf((start + end) / 2));
  let nextBreak = 0;
  let lastY = 0;
  context.beginPath();
  for (let column = 0; column < min.length; column++) {
    if (Number.isNaN(min[column])) continue;
    const x = firstX + column * stepX;
    const low = yOf(min[column] as number);
    const high = yOf(max[column] as number);
    const nearer = Math.abs(low - lastY) < Math.abs(high - lastY) ? low : high;
    lastY = nearer === low ? high : low;
    for (; (breaks[nextBreak] ?? Infinity) < x; nextBreak++) context.moveTo(x, nearer);
    context.lineTo(x, nearer);
    if (low !== high) context.lineTo(x, lastY);
  }
  context.stroke();
}

function largestIn({ min, max }: Envelope): number {
  return [...min, ...max]
    .filter(Number.isFinite)
    .reduce((most, value) => Math.max(most, Math.abs(value)), 0);
}

function paintMarks(frame: Frame, differs: Uint8Array, top: number, laneHeight: number): void {
  const { firstX, stepX } = columnPlaces(frame, differs.length);
  const marks = new Path2D();
  differs.forEach((differing, column) => {
    if (differing)
      marks.rect(firstX + column * stepX - MARK_WIDTH / 2, top, MARK_WIDTH, laneHeight);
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
  const colours = { original: palette.text, restored: palette.accent, difference: palette.bad };
  context.strokeStyle = colours[side];
  context.lineJoin = 'bevel';
  lanes.forEach(({ trace, ...scale }, index) => {
    const envelope = trace[side];
    if (!envelope) return;
    const middle = (index + 0.5) * laneHeight;
    if (trace.differs?.includes(1)) {
      paintMarks(frame, trace.differs, index * laneHeight, laneHeight);
    } else if (side === 'difference') {
      context.fillStyle = palette.edge;
      context.fillRect(0, Math.round(middle), size.width, 1);
      return;
    }
    const { baseline, range } =
      side === 'difference'
        ? { baseline: 0, range: (largestIn(envelope) || 1) / DIFFERENCE_REACH }
        : scale;
    strokeEnvelope(frame, envelope, (value) => {
      const offset = Math.max(-OVERSHOOT, Math.min(OVERSHOOT, (value - baseline) / range));
      return Math.min(height, middle - offset * laneHeight);
    });
  });
}
