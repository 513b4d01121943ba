import { ColdframeError } from '../base/errors.js';
import { UNSCALED, type Scale } from '../formats/scale.js';
import { sampleValues, type LinearScale, type Samples } from '../layout/sample-values.js';
import { asSamples, subtract } from './differences.js';
import { pause } from './pause.js';
import { PIECE_SAMPLES, type Channel, type Recording, type Span } from './recording.js';
import type { Envelope, Trace, TraceRequest } from './views.js';

const MAX_COLUMNS = 16_384;
const MAX_POINTS = 2 ** 22;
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
  const { samples, lead } = lane.channel;
  const firstFrom = (time: number): number => {
    const sample = Math.ceil(((time - span.start) / recording.recordTime) * samples - ROUNDING);
    return Math.min(span.first * samples + lead + Math.max(0, sample), span.end * samples);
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

type Read = ReturnType<Recording['read']>;

function drawable(recording: Recording, read: Read): Samples {
  return recording.facts.noSample === undefined
    ? read.samples
    : asSamples(recording.numbersIn(read));
}

function isSameScale(a: Scale, b: Scale): boolean {
  return a.slope === b.slope && a.intercept === b.intercept && a.unit === b.unit;
}

/** As `subtract` does, it gives infinity for two values that differ by no number. */
function differenceOf(original: number, restored: number): number {
  if (original === restored) return 0;
  if (Object.is(original, restored)) return NaN;
  return original - restored || Infinity;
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
  // The addon knows of no value that stands for a missing sample.
  const [ours, theirs] = [
    drawable(recording, restored),
    original && onDisk && drawable(original, onDisk),
  ];
  let exact: [ours: Float64Array, theirs: Float64Array, differences: Float64Array] | undefined;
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
        const first = spanColumn + (sample - channel.lead - span.first * channel.samples) * step;
        sampleValues().foldTrace(samples, walk, scale, { first, step }, min, max);
      }
    };
    fold(ours, restored.count, channel, lane.restored);
    const other = original?.signals[lane.index];
    if (!original || !onDisk || !theirs || !other) continue;
    fold(theirs, onDisk.count, other, lane.original);
    if (isSameScale(channel, other)) {
      if (!differences) continue;
      if (recording.facts.noSample === undefined) {
        const scale = { slope: channel.slope, intercept: 0 };
        fold(asSamples(differences.values), onDisk.count, scale, lane.difference);
        continue;
      }
    }

    // Stored values alone do not tell the difference, so each side is put in its own unit first.
    exact ??= [
      recording.numbersIn(restored),
      original.numbersIn(onDisk),
      new Float64Array(onDisk.count),
    ];
    const last = Math.min(to, recording.samplesBefore(channel, origin + onDisk.count));
    for (let sample = from; sample < last; sample++) {
      const at = recording.positionOf(channel, sample) - origin;
      const difference = differenceOf(
        (exact[1][at] ?? NaN) * other.slope + other.intercept,
        (exact[0][at] ?? NaN) * channel.slope + channel.intercept,
      );
      exact[2][at] = channel.unit === other.unit ? difference : Infinity;
    }
    fold(asSamples(exact[2]), onDisk.count, UNSCALED, lane.difference);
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

/** A span of time of some channels, from both sides, each decimated by itself. Both are timed alike. */
export async function drawTraces(
  recording: Recording,
  original: Recording | undefined,
  request: TraceRequest,
  signal?: AbortSignal,
): Promise<Trace[]> {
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
