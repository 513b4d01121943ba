import type {
  Clock,
  Envelope,
  RecordingDescription,
  RecordingEvent,
  Trace,
  TraceWindow,
} from '../../../contract/inspect.js';
import { shown } from '../../lib/format.js';
import type { Palette } from '../../lib/palette.js';
import type { Size } from './geometry.js';
import type { Side } from './sides.js';
import { timeTicks } from './time-axis.js';

export const AXIS_HEIGHT = 22;
const MARK_WIDTH = 7;
const EVENT_BAND = 17;
const EVENT_OPACITY = 0.55;
const LEAST_EVENT_PIXELS = 2;
const LONGEST_LABEL = 32;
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
  events: RecordingEvent[];
  /** Given if the axis shows the time of day. */
  clock: Clock | null;
  palette: Palette;
}

interface Frame extends TraceScene, Size {
  context: CanvasRenderingContext2D;
  xOf(time: number): number;
}

function paintAxis(frame: Frame): void {
  const { context, recording, start, span, width, height, palette, clock, xOf } = frame;
  context.font = `11px ${palette.sans}`;
  context.textAlign = 'center';
  for (const { time, label } of timeTicks(start, span, width, recording.timeUnit, clock)) {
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

/** Labels that would overlap are left out; the list has them all. */
function paintEvents(
  { context, events, start, span, width, height, palette, xOf }: Frame,
  tone: 'warn' | 'bad',
): void {
  context.textAlign = 'left';
  let [lastLine, labelsEnd] = [-Infinity, -Infinity];
  for (const { time, duration, text } of events) {
    if (time >= start + span) break;
    const x = Math.round(xOf(time));
    if (time + duration < start || x - lastLine < LEAST_EVENT_PIXELS) continue;
    lastLine = x;
    const left = Math.max(0, x);
    context.fillStyle = palette[tone];
    context.globalAlpha = EVENT_OPACITY;
    context.fillRect(x, 0, 1, left < labelsEnd ? EVENT_BAND : height);
    context.fillRect(left, 0, Math.min(width, xOf(time + duration)) - left, 3);
    context.globalAlpha = 1;
    const label = shown(text.slice(0, LONGEST_LABEL));
    const { width: length } = context.measureText(label);
    if (left < labelsEnd || x < 0) continue;
    context.fillStyle = palette[`${tone}-soft`];
    context.fillRect(left + 1, 3, length + 6, EVENT_BAND - 3);
    context.fillStyle = palette[tone];
    context.fillText(label, left + 4, EVENT_BAND - 3);
    labelsEnd = left + length + 8;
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
  rate: number | null,
  yOf: (value: number) => number,
): void {
  const { context, xOf } = frame;
  const { firstX, stepX } = columnPlaces(frame, min.length);
  // No line bridges a gap, or a sample that is missing.
  const longestStep = rate ? 1.5 * (xOf(1 / rate) - xOf(0)) + stepX : Infinity;
  let [lastX, lastY] = [-Infinity, 0];
  context.beginPath();
  for (let column = 0; column < min.length; column++) {
    if (Number.isNaN(min[column])) continue;
    const x = firstX + column * stepX;
    const low = yOf(min[column] as number);
    const high = yOf(max[column] as number);
    const nearer = Math.abs(low - lastY) < Math.abs(high - lastY) ? low : high;
    lastY = nearer === low ? high : low;
    if (x - lastX > longestStep) context.moveTo(x - 0.5, nearer);
    lastX = x;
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
    // A value beyond the lane's reach leaves the picture, since a line along the edge would look flat.
    const reach = new Path2D();
    const top = middle - OVERSHOOT * laneHeight;
    reach.rect(0, top, size.width, Math.min(height - top, 2 * OVERSHOOT * laneHeight));
    context.save();
    context.clip(reach);
    strokeEnvelope(
      frame,
      envelope,
      scene.recording.channels[trace.channel]?.rate ?? null,
      (value) => {
        const offset = Math.max(
          -2 * OVERSHOOT,
          Math.min(2 * OVERSHOOT, (value - baseline) / range),
        );
        return middle - offset * laneHeight;
      },
    );
    context.restore();
  });
  paintEvents(frame, side === 'difference' ? 'bad' : 'warn');
}
