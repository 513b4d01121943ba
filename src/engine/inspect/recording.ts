import { samplesOf, type Samples, type SampleWalk } from '../codecs/sample-values.js';
import type { ChannelFacts, RecordingFacts } from '../formats/facts.js';
import type { RecordingShape } from '../layout/shape.js';
import type { Side } from './file-pair.js';
import type { RecordingDescription, SamplePlace } from './views.js';

export interface Channel extends ChannelFacts {
  /** Where its samples start in a record, and how many a record holds. */
  start: number;
  samples: number;
}

/** The records from `first` up to `end`, which follow each other from time `start` on. */
export interface Span {
  first: number;
  end: number;
  start: number;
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
    private readonly facts: RecordingFacts,
    readonly shape: RecordingShape,
    private readonly offset: number,
    length: number,
  ) {
    let start = 0;
    shape.channels.forEach(({ samples, opaque }, index) => {
      const known = facts.channels[index];
      const list = opaque ? this.annotations : this.signals;
      if (known && samples > 0) list.push({ ...known, start, samples });
      start += samples;
    });
    this.recordSamples = start;
    this.records = Math.floor((length * 8) / shape.sample.bits / start);
    this.recordTime =
      facts.recordSeconds ?? Math.max(...this.signals.map(({ samples }) => samples));
    const stretches = facts.stretches ?? [{ firstRecord: 0, startSeconds: 0 }];
    this.spans = stretches.map(({ firstRecord, startSeconds }, index) => ({
      first: firstRecord,
      end: stretches[index + 1]?.firstRecord ?? this.records,
      start: startSeconds,
    }));
  }

  describe(): RecordingDescription {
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
      duration: ends.at(-1) ?? 0,
      gaps: this.spans
        .slice(1)
        .map(({ start }, index) => ({ start: ends[index] ?? 0, end: start })),
    };
  }

  positionOf({ start, samples }: Channel, sample: number): number {
    return Math.floor(sample / samples) * this.recordSamples + start + (sample % samples);
  }

  placeOf(position: number): SamplePlace {
    const record = Math.floor(position / this.recordSamples);
    const within = position % this.recordSamples;
    const channel = this.signals.findLastIndex(({ start }) => start <= within);
    const { start = 0, samples = 1 } = this.signals[channel] ?? {};
    const span = this.spans.findLast(({ first }) => first <= record);
    const records = record - (span?.first ?? 0) + (within - start) / samples;
    return { kind: 'recording', channel, time: (span?.start ?? 0) + records * this.recordTime };
  }

  /** The samples between two positions, as far as they are there. Packed ones come in even pairs. */
  read(first: number, end: number): { samples: Samples; count: number } {
    const { sample } = this.shape;
    const wanted = Math.max(0, Math.min(end, this.records * this.recordSamples) - first);
    const length = Math.ceil((wanted * sample.bits) / 8);
    const bytes = this.side.source.read(this.offset + (first * sample.bits) / 8, length);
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
