// Tells a recording from a volume, where a file says only that it holds an array.
import type { ArrayRole } from '../../layout/array.js';
import type { Axes } from '../../layout/box.js';
import { sampleValues, samplesOf } from '../../layout/sample-values.js';
import type { SampleType } from '../../layout/shape.js';
import { MAX_CHANNELS } from '../recording.js';
import { MAX_SIDE } from '../volume.js';

/** A table this many times longer than wide is a recording, whatever it holds. */
export const SURE_ASPECT = 16;
/** With a smaller aspect than this it is a picture. Between the two, its data tells. */
const LEAST_ASPECT = 2;
/** No picture is narrower than this. */
const LEAST_SIDE = 8;
/** A picture's pixels are as like their neighbours one way as the other, to within this many bits. */
const EVEN_BITS = 0.75;

/** Some of an array's samples, in whole rows of `columns`. */
export interface Excerpt {
  bytes: Uint8Array;
  columns: number;
}

/** By how many bits a sample is better predicted from the row before than from the column before. */
function gainDownwards({ bytes, columns }: Excerpt, sample: SampleType): number {
  const bitsAt = (lag: number): number =>
    sampleValues().predictionBits(samplesOf(bytes, sample), lag);
  const hasNeighbours = columns > 1 && bytes.length * 8 >= 2 * columns * sample.bits;
  return hasNeighbours ? bitsAt(1) - bitsAt(columns) : NaN;
}

/** Whether the codecs can take an array in this role. */
export function suitsRole(role: ArrayRole, sizes: Axes, components: number): boolean {
  const [columns = 1, rows] = sizes.toReversed();
  if (role === 'volume') return rows !== undefined && Math.max(rows, columns) <= MAX_SIDE;
  if (rows === undefined) return components <= MAX_CHANNELS;
  return (role === 'time-first' ? columns * components : rows) <= MAX_CHANNELS;
}

export function inferRole(
  sizes: Axes,
  sample: SampleType,
  excerpt: () => Excerpt | undefined,
): ArrayRole {
  const [columns = 1, rows, slices] = sizes.toReversed();
  if (rows === undefined) return 'time-first';
  const recording = rows >= columns ? 'time-first' : 'time-last';
  const [short, long] = [Math.min(rows, columns), Math.max(rows, columns)];
  // Square slices may be stacked along the last axis.
  if (long < LEAST_ASPECT * short || slices === rows) return 'volume';
  if (short < LEAST_SIDE || (slices === undefined && long >= SURE_ASPECT * short)) return recording;
  const some = excerpt();
  const gain = some ? gainDownwards(some, sample) : NaN;
  const gainAlongTime = recording === 'time-first' ? gain : -gain;
  return gainAlongTime > EVEN_BITS || long >= SURE_ASPECT * short ? recording : 'volume';
}
