// A long stretch of a file read as numbers, in which records too long for the first look show.
import type { ByteSource } from '../../layout/byte-source.js';
import { measures, type Recurrence } from '../../layout/measures.js';
import { sampleTypeCode } from '../../layout/sample-type.js';
import type { SampleType } from '../../layout/shape.js';
import { readBuffer } from '../reading.js';
import { modulo, widthOf } from './sample-layout.js';

/** It is this share of the file, within these bounds, so that it costs a like share of the coding's time. */
const STRETCH = { share: 1 / 16, least: 1024 * 1024, most: 8 * 1024 * 1024 };
/** A sample takes eight bytes in a signal, and samples of one byte are searched several times. */
const MOST_SINGLE_BYTES = 2 * 1024 * 1024;
const SURE_DISTANCES = 12;
const MIN_RECORD_BYTES = 32;
/** How many bytes of a stamp may be the same in each record. */
const WORD_SIZES = [8, 5, 3];

export interface Stretch {
  /** Where it lies in its source. A sample starts there. */
  start: number;
  bytes: Buffer;
  sample: SampleType;
  signal: Float64Array;
  /** The places in the signal where it jumps, the most abrupt first. */
  jumps: Uint32Array;
  /** The distances between jumps that are too common for chance, the surest first. */
  distances: Uint32Array;
  /** Bytes that come back regularly, after more than two samples of each channel. */
  recurrences: Recurrence[];
}

/** The unit in which samples that are `lag` apart differ by a few. */
export function unitOf(bytes: Uint8Array, sample: SampleType, lag: number): number {
  return measures().signalUnit(bytes, sampleTypeCode(sample), lag);
}

export function signalOf(bytes: Uint8Array, sample: SampleType, unit: number): Float64Array {
  const count = Math.floor(bytes.length / widthOf(sample));
  const signal = new Float64Array(Buffer.allocUnsafeSlow(8 * count).buffer);
  measures().readSignal(bytes, sampleTypeCode(sample), unit, signal);
  return signal;
}

/** The stretch around `centre`, as interleaved channels of samples that start at `phase`. */
export function stretchOf(
  source: ByteSource,
  centre: number,
  { sample, phase }: { sample: SampleType; phase: number },
  channels: number,
): Stretch {
  const { share, least } = STRETCH;
  const most = sample.bits === 8 ? MOST_SINGLE_BYTES : STRETCH.most;
  const length = Math.floor(Math.min(most, Math.max(least, share * source.size)));
  const from = Math.max(0, Math.min(centre - (length >> 1), source.size - length));
  const start = from + modulo(phase - from, widthOf(sample));
  const bytes = readBuffer(source, start, length);
  const signal = signalOf(bytes, sample, unitOf(bytes, sample, channels));
  const jumps = measures().findJumps(signal, channels);
  const distances = measures().commonDistances(jumps, signal.length, channels);
  const shortest = Math.max(MIN_RECORD_BYTES, 2 * channels * widthOf(sample) + 1);
  // Stamps of an odd length make samples look like single bytes, among which no jump shows.
  const wordSizes = sample.bits === 8 ? WORD_SIZES : WORD_SIZES.slice(0, 1);
  const recurrences = wordSizes.flatMap((size) =>
    measures().findRecurrences(bytes, shortest, size),
  );
  return { start, bytes, sample, signal, jumps, distances, recurrences };
}

/** Where in a period of samples the most jumps lie. */
export function commonestPlace({ jumps }: Stretch, period: number): number {
  const counts = new Map<number, number>();
  let [best, most] = [0, 0];
  for (const jump of jumps) {
    const count = (counts.get(jump % period) ?? 0) + 1;
    counts.set(jump % period, count);
    if (count > most) [best, most] = [jump % period, count];
  }
  return best;
}

/** The surest distance, as the least of its divisors that is common too, and the least of the sure ones. */
export function basicPeriods({ distances }: Stretch): number[] {
  const [surest] = distances;
  if (surest === undefined) return [];
  const divisor = Math.min(...distances.filter((other) => surest % other === 0));
  return [...new Set([divisor, Math.min(...distances.subarray(0, SURE_DISTANCES))])];
}
