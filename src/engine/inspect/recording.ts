import { isDeepStrictEqual } from 'node:util';
import type { ChannelFacts, RecordingFacts } from '../formats/recording-facts.js';
import { samplesOf, type SampleWalk, type Samples } from '../layout/sample-values.js';
import type { RecordingShape } from '../layout/shape.js';
import type { Side } from './file-pair.js';
import { storedValues } from './stored-values.js';
import type { RecordingOverview } from './viewer.js';

/** The most samples, of all channels together, that are held at once. */
export const PIECE_SAMPLES = 2 ** 19;

export interface Channel extends ChannelFacts {
  /** Where its samples start in a record, and how many a record holds. */
  start: number;
  samples: number;
  /** How many of its stored samples come before the recording's start. */
  lead: number;
}

/** The records from `first` up to `end`, which follow each other from time `start` on. */
export interface Span {
  first: number;
  end: number;
  start: number;
}

/** The index of the last item that passes, where all that pass come first; -1 if none does. */
function lastReaching<Item>(items: Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Finds a recording's samples. A position counts the samples of all channels, as they are stored. */
export class Recording {
  readonly signals: Channel[] = [];
  readonly annotations: Channel[] = [];
  readonly recordSamples: number;
  readonly records: number;
  /** How long a record lasts, in the description's unit of time. */
  readonly recordTime: number;
  readonly spans: Span[];

  static of(side: Side | null): Recording | undefined {
    const region = side?.regions[0];
    if (side?.facts?.kind !== 'recording' || region?.shape.kind !== 'recording') return undefined;
    return new Recording(side, side.facts, region.shape, region.offset, region.length);
  }

  private constructor(
    private readonly side: Side,
    readonly facts: RecordingFacts,
    readonly shape: RecordingShape,
    private readonly offset: number,
    length: number,
  ) {
    let start = 0;
    shape.channels.forEach(({ samples, opaque }, index) => {
      const known = facts.channels[index];
      const list = opaque ? this.annotations : this.signals;
      if (known && !known.isStamp && samples > 0)
        list.push({ ...known, start, samples, lead: (known.skew ?? 0) * samples });
      start += samples;
    });
    this.recordSamples = start;
    this.records = facts.records ?? Math.floor((length * 8) / shape.sample.bits / start);
    this.recordTime =
      facts.recordSeconds ?? Math.max(...this.signals.map(({ samples }) => samples));
    const recordRuns = facts.recordRuns ?? [{ firstRecord: 0, startSeconds: 0 }];
    this.spans = recordRuns.map(({ firstRecord, startSeconds }, index) => ({
      first: firstRecord,
      end: recordRuns[index + 1]?.firstRecord ?? this.records,
      start: startSeconds,
    }));
  }

  describe(): RecordingOverview {
    const { recordSeconds } = this.facts;
    const ends = this.spans.map(({ first, end, start }) => start + (end - first) * this.recordTime);
    return {
      kind: 'recording',
      channels: this.signals.map(({ name, unit, samples }) => ({
        name,
        unit,
        rate: recordSeconds === null ? null : samples / recordSeconds,
      })),
      timeUnit: recordSeconds === null ? 'samples' : 'seconds',
      clock: this.facts.clock ?? null,
      duration: ends.at(-1) ?? 0,
      gaps: this.spans
        .slice(1)
        .map(({ start }, index) => ({ start: ends[index] ?? 0, end: start })),
    };
  }

  positionOf({ start, samples }: Channel, sample: number): number {
    return Math.floor(sample / samples) * this.recordSamples + start + (sample % samples);
  }

  /** Whether each of another's samples lies in the same place, and was taken at the same time. */
  isTimedLike(other: Recording): boolean {
    const spans = Math.min(this.spans.length, other.spans.length);
    const timingOf = ({ shape, recordTime, signals, spans: all }: Recording): unknown[] => [
      shape,
      recordTime,
      signals.map(({ lead }) => lead),
      all.slice(0, spans).map(({ first, start }) => [first, start]),
    ];
    return isDeepStrictEqual(timingOf(this), timingOf(other));
  }

  byteAt(position: number): number {
    return this.offset + Math.floor((position * this.shape.sample.bits) / 8);
  }

  /** The signal that a position belongs to; -1 in an annotation channel or a stamp. */
  channelAt(position: number): number {
    const within = position % this.recordSamples;
    const index = lastReaching(this.signals, ({ start }) => start <= within);
    const { start = 0, samples = 0 } = this.signals[index] ?? {};
    return within < start + samples ? index : -1;
  }

  /** When a channel's stored sample was taken. */
  timeOf({ samples, lead }: Channel, sample: number): number {
    const record = (sample - lead) / samples;
    const span = this.spans[lastReaching(this.spans, ({ first }) => first <= record)];
    return (span?.start ?? 0) + (record - (span?.first ?? 0)) * this.recordTime;
  }

  /** A channel's stored sample that is nearest to a time; none in a gap, or past the end. */
  sampleAt({ samples, lead }: Channel, time: number): number | undefined {
    const span = this.spans.findLast(({ start }) => start <= time);
    if (!span) return undefined;
    const exact = (span.first + (time - span.start) / this.recordTime) * samples + lead;
    const end = span.end * samples;
    return exact < end ? Math.min(Math.round(exact), end - 1) : undefined;
  }

  /** Stored values as exact numbers, with NaN where the file says that there is no sample. */
  numbersIn({ samples, count }: { samples: Samples; count: number }): Float64Array {
    const stored = storedValues(samples.bytes, this.shape.sample);
    const { noSample } = this.facts;
    const numbers = new Float64Array(count);
    for (let at = 0; at < count; at++) {
      const value = stored(at);
      numbers[at] = value === noSample ? NaN : value;
    }
    return numbers;
  }

  /** In the channel's unit; NaN where there is no sample. */
  valueAt(channel: Channel, time: number): number {
    const sample = this.sampleAt(channel, time);
    if (sample === undefined) return NaN;
    const position = this.positionOf(channel, sample);
    const stored = this.numbersIn(this.read(position - (position % 2), position + 1))[position % 2];
    return (stored ?? NaN) * channel.slope + channel.intercept;
  }

  /** The bytes of a channel's samples in one record. */
  bytesOf({ start, samples }: Channel, record: number): Uint8Array {
    const first = record * this.recordSamples + start;
    return this.read(first, first + Math.min(samples, PIECE_SAMPLES)).samples.bytes;
  }

  /** The samples between two positions, as far as they are there. Packed ones come in even pairs. */
  read(first: number, end: number): { samples: Samples; count: number } {
    const { sample } = this.shape;
    const wanted = Math.max(0, Math.min(end, this.records * this.recordSamples) - first);
    const length = Math.ceil((wanted * sample.bits) / 8);
    const bytes = this.side.samples.read(this.byteAt(first), length);
    return {
      samples: samplesOf(bytes, sample),
      count: Math.floor((bytes.length * 8) / sample.bits),
    };
  }

  /** Walks over a channel's samples from `from` up to `to`, among those read from `origin` on. */
  *walks(
    channel: Channel,
    from: number,
    to: number,
    origin: number,
  ): Generator<[number, SampleWalk]> {
    const run = channel.samples;
    // A walk starts at the start of a run, or stays inside one.
    const firstWhole = Math.min(to, Math.ceil(from / run) * run);
    for (const [start, end] of [
      [from, firstWhole],
      [firstWhole, to],
    ] as const) {
      const first = this.positionOf(channel, start) - origin;
      const count = end - start;
      if (count <= 0) continue;
      yield [
        start,
        count > run
          ? { first, count, run, stride: this.recordSamples }
          : { first, count, run: count, stride: count },
      ];
    }
  }

  /** How many of a channel's samples lie before a position. */
  samplesBefore({ start, samples }: Channel, position: number): number {
    const within = Math.min(samples, Math.max(0, (position % this.recordSamples) - start));
    return Math.floor(position / this.recordSamples) * samples + within;
  }
}
