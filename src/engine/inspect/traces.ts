import { isDeepStrictEqual } from 'node:util';
import { sampleValues, type LinearScale, type Samples } from '../codecs/sample-values.js';
import { ColdframeError } from '../errors.js';
import { subtract } from './differences.js';
import { pause } from './pause.js';
import type { Channel, Recording, Span } from './recording.js';
import type { Envelope, Trace, TraceRequest } from './views.js';

const MAX_COLUMNS = 16_384;
const MAX_POINTS = 2 ** 22;
/** The most samples, of all channels together, that are held at once. */
const PIECE_SAMPLES = 2 ** 19;
/** A time that is a sample's own, but for rounding, counts as that sample's. */
const ROUNDING = 1e-6;

/** One channel's drawing. */
interface Lane {
  index: number;
  channel: Channel;
  restored: Envelope;
  original: Envelope;
  /** Holds values only where some piece differed. */
  difference: Envelope;
}

/** A channel's samples from `from` up to `to`. */
interface Range {
  lane: Lane;
  from: number;
  to: number;
}

function emptyEnvelope(columns: number): Envelope {
  return { min: new Float32Array(columns).fill(NaN), max: new Float32Array(columns).fill(NaN) };
}

function lanesOf(recording: Recording, { start, end, columns, channels }: TraceRequest): Lane[] {
  const isSane =
    Number.isInteger(columns) && columns >= 1 && end > start && Number.isFinite(end - start);
  if (!isSane || columns > MAX_COLUMNS || columns * channels.length > MAX_POINTS) {
    const limits = `1 to ${MAX_COLUMNS} columns, and ${MAX_POINTS} over all channels`;
    throw new ColdframeError('usage', `A trace needs a start before its end, ${limits}.`);
  }
  return channels.map((index) => {
    const channel = recording.signals[index];
    if (!channel) throw new ColdframeError('usage', `The recording has no channel ${index}.`);
    const [restored, original, difference] = [
      emptyEnvelope(columns),
      emptyEnvelope(columns),
      emptyEnvelope(columns),
    ];
    return { index, channel, restored, original, difference };
  });
}

function rangeIn(recording: Recording, span: Span, lane: Lane, request: TraceRequest): Range {
  const { samples } = lane.channel;
  const firstFrom = (time: number): number => {
    const sample = Math.ceil(((time - span.start) / recording.recordTime) * samples - ROUNDING);
    return Math.min(span.first * samples + Math.max(0, sample), span.end * samples);
  };
  return { lane, from: firstFrom(request.start), to: firstFrom(request.end) };
}

/** Cuts ranges into sets that one bounded read serves. */
function* piecesOf(recording: Recording, ranges: Range[]): Generator<Range[]> {
  const recordsAtOnce = Math.floor(PIECE_SAMPLES / recording.recordSamples);
  if (recordsAtOnce === 0) {
    for (const { lane, from, to } of ranges) {
      const { samples } = lane.channel;
      for (let at = from; at < to;) {
        const next = Math.min(to, at + PIECE_SAMPLES, (Math.floor(at / samples) + 1) * samples);
        yield [{ lane, from: at, to: next }];
        at = next;
      }
    }
    return;
  }
  const first = Math.min(
    ...ranges.map(({ lane, from }) => Math.floor(from / lane.channel.samples)),
  );
  const end = Math.max(...ranges.map(({ lane, to }) => Math.ceil(to / lane.channel.samples)));
  for (let record = first; record < end; record += recordsAtOnce) {
    const piece = ranges.map(({ lane, from, to }) => ({
      lane,
      from: Math.max(from, record * lane.channel.samples),
      to: Math.min(to, (record + recordsAtOnce) * lane.channel.samples),
    }));
    yield piece.filter(({ from, to }) => from < to);
  }
}

function drawPiece(
  [recording, original]: [Recording, Recording | undefined],
  span: Span,
  piece: Range[],
  request: TraceRequest,
): void {
  const lowest = Math.min(
    ...piece.map(({ lane, from }) => recording.positionOf(lane.channel, from)),
  );
  const end =
    1 + Math.max(...piece.map(({ lane, to }) => recording.positionOf(lane.channel, to - 1)));
  const origin = lowest - (lowest % 2);
  const restored = recording.read(origin, end);
  const onDisk = original?.read(origin, end);
  const differences = onDisk && subtract(onDisk.samples, restored.samples, onDisk.count);
  const columnsPerTime = request.columns / (request.end - request.start);

  for (const { lane, from, to } of piece) {
    const { channel } = lane;
    const step = (recording.recordTime / channel.samples) * columnsPerTime;
    const spanColumn = (span.start - request.start) * columnsPerTime + ROUNDING * step;
    const fold = (
      samples: Samples,
      count: number,
      scale: LinearScale,
      { min, max }: Envelope,
    ): void => {
      const last = Math.min(to, recording.samplesBefore(channel, origin + count));
      for (const [sample, walk] of recording.walks(channel, from, last, origin)) {
        const first = spanColumn + (sample - span.first * channel.samples) * step;
        sampleValues().foldTrace(samples, walk, scale, { first, step }, min, max);
      }
    };
    fold(restored.samples, restored.count, channel, lane.restored);
    if (!onDisk) continue;
    fold(onDisk.samples, onDisk.count, original?.signals[lane.index] ?? channel, lane.original);
    if (!differences) continue;
    fold(
      differences.samples,
      onDisk.count,
      { slope: channel.slope, intercept: 0 },
      lane.difference,
    );
  }
}

/** Where both sides have samples and nothing else was drawn, they were the same. */
function finish({ index, restored, original, difference }: Lane, hasOriginal: boolean): Trace {
  if (!hasOriginal)
    return { channel: index, restored, original: null, difference: null, differs: null };
  const differs = new Uint8Array(restored.min.length);
  for (let column = 0; column < differs.length; column++) {
    const [isRestored, isOriginal] = [restored, original].map(
      ({ min }) => !Number.isNaN(min[column]),
    );
    differs[column] = Number(
      Boolean(difference.min[column] || difference.max[column]) || isRestored !== isOriginal,
    );
    for (const values of [difference.min, difference.max]) {
      if (!Number.isFinite(values[column])) values[column] = isRestored && isOriginal ? 0 : NaN;
    }
  }
  return { channel: index, restored, original, difference, differs };
}

/** A stretch of time of some channels, from both sides, each decimated by itself. */
export async function drawTraces(
  recording: Recording,
  onDisk: Recording | undefined,
  request: TraceRequest,
  signal?: AbortSignal,
): Promise<Trace[]> {
  const original = isDeepStrictEqual(onDisk?.shape, recording.shape) ? onDisk : undefined;
  const lanes = lanesOf(recording, request);
  for (const span of recording.spans) {
    if (span.start >= request.end) break;
    if (span.start + (span.end - span.first) * recording.recordTime <= request.start) continue;
    const ranges = lanes.map((lane) => rangeIn(recording, span, lane, request));
    for (const piece of piecesOf(recording, ranges)) {
      await pause(signal);
      if (piece.length > 0) drawPiece([recording, original], span, piece, request);
    }
  }
  return lanes.map((lane) => finish(lane, original !== undefined));
}
