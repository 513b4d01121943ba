import { zstdCompress } from '../../codecs/zstd/encoder.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { sampleValues, samplesOf } from '../../layout/sample-values.js';
import { unitBytes, type SampleType, type VolumeShape } from '../../layout/shape.js';
import { Unreadable, readBuffer, sampleType } from '../reading.js';
import { evenChannels } from '../recording.js';
import { MAX_SIDE, volumeShape } from '../volume.js';
import type { SampleLayout } from './stated-layout.js';

/** The least that shows a layout, and the most that is looked at. */
export const MIN_INFERRED_BYTES = 4096;
const WINDOW_BYTES = 64 * 1024;
const MAX_HELD_BYTES = 256 * 1024;
/** Where to look, as shares of the file. The later ones serve where the first is blank. */
const WINDOW_PLACES = [0.5, 0.37, 0.71];
/** Where a layout must hold as well: a table inside a program is no recording. */
const CHECK_PLACES = [0.1, 0.9];
const CHECK_BYTES = 32 * 1024;
/** Every sample width divides this. */
const ALIGNMENT = 24;
const MAX_PERIOD_BYTES = 8192;
const MIN_PERIODS_IN_WINDOW = 8;

/** What Zstandard shrinks to less than the first share is blank, and to more than the second, noise. */
const BLANK = 0.15;
const NOISE = 0.995;

/** Of two types that cost the same, the earlier wins. */
const TYPES = [
  sampleType('unsigned', 8),
  sampleType('signed', 8),
  sampleType('signed', 16),
  sampleType('unsigned', 16),
  sampleType('signed', 16, true),
  sampleType('unsigned', 16, true),
  sampleType('signed', 24),
  sampleType('signed', 32),
  sampleType('signed', 32, true),
  sampleType('float', 32),
  sampleType('float', 32, true),
  sampleType('float', 64),
];

const MIN_COLUMNS = 32;
const COLUMN_SHIFTS = [0, 1, -1, 2, -2, 3, -3, 4, -4];
const MIN_ROWS = 16;
const MAX_ROWS = 4096;
/** A picture is rarely this many times higher than wide; a recording always is. */
const MAX_ASPECT = 16;
/** The slice before predicts a row better, by this many bits, than rows a little off it do. */
const MIN_SLICE_GAIN = 0.2;
const OFF_SHARE = 1 / 8;
const COMPARED_ROWS = 24;
/** Its multiples spread evenly, and fall in step with no slice height. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

interface Window {
  bytes: Buffer;
  /** How unlike its bytes are to those a lag before them, by lag. */
  costs: Uint32Array;
}

interface Period {
  steps: number;
  /** Whether lags beside it are nearly as good, as in a picture and not among channels. */
  isBroad: boolean;
}

function readAt(source: ByteSource, place: number, length: number): Buffer {
  const start = Math.max(0, source.size - length) * place;
  return readBuffer(source, Math.floor(start / ALIGNMENT) * ALIGNMENT, length);
}

/** One read of a small file is quicker than the many short ones that follow. */
function heldIfSmall(source: ByteSource): ByteSource {
  if (source.size > MAX_HELD_BYTES) return source;
  const bytes = source.read(0, source.size);
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

function zstdShare(bytes: Buffer): number {
  return zstdCompress(bytes, 1).length / bytes.length;
}

function windowOf(source: ByteSource): Window | undefined {
  for (const place of WINDOW_PLACES) {
    const bytes = readAt(source, place, WINDOW_BYTES);
    if (bytes.length < MIN_INFERRED_BYTES) return undefined;
    const share = zstdShare(bytes);
    if (share < BLANK && source.size > WINDOW_BYTES) continue;
    if (share < BLANK || share > NOISE) return undefined;
    const longest = Math.min(MAX_PERIOD_BYTES, Math.floor(bytes.length / MIN_PERIODS_IN_WINDOW));
    const costs = new Uint32Array(longest + 2 * ALIGNMENT);
    sampleValues().measureLags(bytes, costs);
    return { bytes, costs };
  }
  return undefined;
}

/** The record or row length, in steps of some bytes: where the cost of a lag dips. */
function findPeriod({ costs }: Window, stepBytes: number): Period | undefined {
  const cost = (steps: number): number => costs[steps * stepBytes] ?? NaN;
  const steps = sampleValues().shortestDip(costs, stepBytes);
  if (steps === 0) return undefined;
  const shoulders = (cost(steps - 1) + cost(steps + 1)) / 2;
  return { steps, isBroad: shoulders < (cost(steps) + cost(steps >> 1)) / 2 };
}

/** The bits that a byte costs, when samples of this type are predicted from their best neighbour. */
function bitsPerByte({ bytes, costs }: Window, type: SampleType): number {
  const width = type.bits / 8;
  const samples = samplesOf(bytes, type);
  const bits = [1, sampleValues().cheapestLag(costs, width)].map((lag) =>
    sampleValues().predictionBits(samples, lag),
  );
  return Math.min(...bits) / width;
}

function beatsZstd(source: ByteSource, { bytes, costs }: Window, sample: SampleType): boolean {
  const gainOn = (part: Buffer): number =>
    zstdShare(part) * 8 - bitsPerByte({ bytes: part, costs }, sample);
  const gain = gainOn(bytes);
  if (!(gain > 0)) return false;
  const elsewhere = CHECK_PLACES.map((place) => gainOn(readAt(source, place, CHECK_BYTES)));
  return elsewhere.reduce((sum, other) => sum + other, gain) > 0;
}

/** The rows in a slice: the distance at which rows come to resemble each other again. */
function findSliceRows(source: ByteSource, row: VolumeShape): number | undefined {
  const rowBytes = unitBytes(row);
  const allRows = Math.floor(source.size / rowBytes);
  const places = Array.from({ length: COMPARED_ROWS }, (_, index) => (index * GOLDEN_RATIO) % 1);
  // They lie early enough in the file for the furthest distance that is tried.
  const firsts = places.map((place) => Math.floor(place * allRows * (1 - (1 + OFF_SHARE) / 2)));
  const rowsAt = (distance: number): Buffer[] =>
    firsts.map((first) => readBuffer(source, (first + Math.floor(distance)) * rowBytes, rowBytes));
  const earlier = rowsAt(0);
  const bitsAt = (distance: number): number => {
    const pairs = samplesOf(Buffer.concat([...earlier, ...rowsAt(distance)]), row.sample);
    return sampleValues().predictionBits(pairs, COMPARED_ROWS * row.columns * row.components);
  };
  for (let rows = MIN_ROWS; rows <= Math.min(MAX_ROWS, allRows / 2); rows++) {
    if (allRows % rows !== 0) continue;
    const nearby = Math.min(bitsAt(rows * (1 - OFF_SHARE)), bitsAt(rows * (1 + OFF_SHARE)));
    if (bitsAt(rows) < nearby - MIN_SLICE_GAIN) return rows;
  }
  return allRows <= Math.min(MAX_SIDE, row.columns * MAX_ASPECT) ? allRows : undefined;
}

function inferImage(
  source: ByteSource,
  window: Window,
  sample: SampleType,
  components: number,
): VolumeShape | undefined {
  const pixelBytes = (components * sample.bits) / 8;
  const period = findPeriod(window, pixelBytes);
  if (!period?.isBroad || period.steps < MIN_COLUMNS) return undefined;
  // Slanting features move the dip a little, so a near length that fills the file wins.
  const pixels = source.size / pixelBytes;
  const lengths = COLUMN_SHIFTS.map((shift) => period.steps + shift);
  const columns = lengths.find((length) => pixels % length === 0) ?? period.steps;
  const row = volumeShape(sample, columns, 1, components);
  const rows = findSliceRows(source, row);
  return rows === undefined ? undefined : { ...row, rows };
}

/** The layout under which a file's bytes are most like a signal, if that beats Zstandard. */
export function inferLayout(file: ByteSource): SampleLayout | undefined {
  const source = heldIfSmall(file);
  const window = windowOf(source);
  if (!window) return undefined;
  const costs = TYPES.map((type) => bitsPerByte(window, type));
  const sample = TYPES[costs.indexOf(Math.min(...costs))];
  if (!sample || !beatsZstd(source, window, sample)) return undefined;

  const channels = findPeriod(window, sample.bits / 8)?.steps ?? 1;
  const mayBeColour = channels === 3 || channels === 4;
  const image = inferImage(source, window, sample, mayBeColour ? channels : 1);
  return { shape: image ?? evenChannels(sample, channels), offset: 0 };
}

/** The channels of multiplexed samples whose type is known. */
export function inferChannels(source: ByteSource, sample: SampleType): number {
  const window = windowOf(source);
  if (!window) throw new Unreadable('Its channel count is not stated and does not show.');
  return findPeriod(window, sample.bits / 8)?.steps ?? 1;
}
