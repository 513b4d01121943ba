import { samplesOf, sampleValues } from '../codecs/sample-values.js';
import { zstdCompress } from '../codecs/zstd.js';
import type { ByteSource } from '../layout/byte-source.js';
import { unitBytes, type SampleType, type VolumeShape } from '../layout/shape.js';
import { readBuffer, sampleType, Unreadable } from './reading.js';
import { evenChannels } from './recording.js';
import type { SampleLayout } from './stated-layout.js';
import { MAX_SIDE, volumeShape } from './volume.js';

/** The least that shows a layout, and the most that is looked at. */
export const MIN_INFERRED_BYTES = 4096;
const WINDOW_BYTES = 64 * 1024;
/** Where to look, as shares of the file. The later ones serve where the first is blank. */
const WINDOW_PLACES = [0.5, 0.37, 0.71];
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

/** A period's cost must lie this share below that of half the period. */
const MIN_DIP = 0.04;
/** A period whose dip is within this share of the deepest is as good: the shortest one wins. */
const DIP_TOLERANCE = 0.15;
const MIN_COLUMNS = 32;
const MIN_ROWS = 16;
const MAX_ROWS = 4096;
/** A picture is rarely this many times higher than wide; a recording always is. */
const MAX_ASPECT = 16;
/** The slice before predicts a row better than rows this far from it, by this many bits. */
const NEARBY_ROWS = 6;
const MIN_SLICE_GAIN = 0.15;
const COMPARED_ROWS = 8;

interface Window {
  offset: number;
  bytes: Buffer;
  /** What Zstandard spends on each of its bytes. */
  plainBits: number;
  /** How unlike its bytes are to those a lag before them, by lag. */
  costs: Uint32Array;
}

interface Period {
  steps: number;
  /** Whether lags beside it are nearly as good, as in a picture and not among channels. */
  isBroad: boolean;
}

function windowOf(source: ByteSource): Window | undefined {
  if (source.size < MIN_INFERRED_BYTES) return undefined;
  for (const place of WINDOW_PLACES) {
    const start = Math.max(0, source.size - WINDOW_BYTES) * place;
    const offset = Math.floor(start / ALIGNMENT) * ALIGNMENT;
    const bytes = readBuffer(source, offset, WINDOW_BYTES);
    if (bytes.length < MIN_INFERRED_BYTES) return undefined;
    const share = zstdCompress(bytes, 1).length / bytes.length;
    if (share < BLANK && source.size > WINDOW_BYTES) continue;
    if (share < BLANK || share > NOISE) return undefined;
    const longest = Math.min(MAX_PERIOD_BYTES, Math.floor(bytes.length / MIN_PERIODS_IN_WINDOW));
    const costs = new Uint32Array(longest + 2 * ALIGNMENT);
    sampleValues().measureLags(bytes, costs);
    return { offset, bytes, plainBits: share * 8, costs };
  }
  return undefined;
}

/** The record or row length, in steps of some bytes: where the cost of a lag dips. */
function findPeriod({ costs }: Window, stepBytes: number): Period | undefined {
  const cost = (steps: number): number => costs[steps * stepBytes] ?? NaN;
  const rim = (steps: number): number => cost(steps >> 1);
  const dips: number[] = [];
  for (let steps = 2; (steps + 1) * stepBytes < costs.length; steps++) {
    const isLowest = cost(steps) < cost(steps - 1) && cost(steps) <= cost(steps + 1);
    if (isLowest && cost(steps) < rim(steps) * (1 - MIN_DIP)) dips.push(steps);
  }
  const deepest = Math.min(...dips.map(cost));
  const steps = dips.find((dip) => cost(dip) - deepest <= (rim(dip) - deepest) * DIP_TOLERANCE);
  // A single smooth signal may repeat itself, but its last sample still predicts it far better.
  if (steps === undefined || cost(1) * 2 < cost(steps)) return undefined;
  const shoulders = (cost(steps - 1) + cost(steps + 1)) / 2;
  return { steps, isBroad: shoulders < (cost(steps) + rim(steps)) / 2 };
}

/** The bits that a byte costs, when samples of this type are predicted from their best neighbour. */
function bitsPerByte(window: Window, type: SampleType): number {
  const width = type.bits / 8;
  const { costs } = window;
  let bestLag = width;
  for (let lag = width; lag < costs.length; lag += width) {
    if ((costs[lag] ?? 0) < (costs[bestLag] ?? 0)) bestLag = lag;
  }
  const samples = samplesOf(window.bytes, type);
  const bits = [1, bestLag / width].map((lag) => sampleValues().predictionBits(samples, lag));
  return Math.min(...bits) / width;
}

/** The rows in a slice: the distance at which rows come to resemble each other again. */
function findSliceRows(source: ByteSource, window: Window, row: VolumeShape): number | undefined {
  const rowBytes = unitBytes(row);
  const allRows = Math.floor(source.size / rowBytes);
  const anchor = Math.floor((window.offset + window.bytes.length / 2) / rowBytes);
  const rowsAt = (first: number): Buffer =>
    readBuffer(source, first * rowBytes, COMPARED_ROWS * rowBytes);
  const bitsAt = (distance: number): number => {
    const first = Math.max(0, Math.min(anchor, allRows - distance - COMPARED_ROWS));
    const pair = Buffer.concat([rowsAt(first), rowsAt(first + distance)]);
    const lag = COMPARED_ROWS * row.columns * row.components;
    return sampleValues().predictionBits(samplesOf(pair, row.sample), lag);
  };
  let best: { rows: number; bits: number } | undefined;
  for (let rows = MIN_ROWS; rows <= Math.min(MAX_ROWS, allRows / 2); rows++) {
    if (allRows % rows !== 0) continue;
    const bits = bitsAt(rows);
    if (best && bits >= best.bits) continue;
    const nearby = Math.min(bitsAt(rows - NEARBY_ROWS), bitsAt(rows + NEARBY_ROWS));
    if (bits < nearby - MIN_SLICE_GAIN) best = { rows, bits };
  }
  if (best) return best.rows;
  return allRows <= Math.min(MAX_SIDE, row.columns * MAX_ASPECT) ? allRows : undefined;
}

function inferImage(
  source: ByteSource,
  window: Window,
  sample: SampleType,
  components: number,
): VolumeShape | undefined {
  const period = findPeriod(window, (components * sample.bits) / 8);
  if (!period?.isBroad || period.steps < MIN_COLUMNS) return undefined;
  const row = volumeShape(sample, period.steps, 1, components);
  const rows = findSliceRows(source, window, row);
  return rows === undefined ? undefined : { ...row, rows };
}

/** The layout under which a file's bytes are most like a signal, if that beats Zstandard. */
export function inferLayout(source: ByteSource): SampleLayout | undefined {
  const window = windowOf(source);
  if (!window) return undefined;
  const costs = TYPES.map((type) => bitsPerByte(window, type));
  const least = Math.min(...costs);
  const sample = TYPES[costs.indexOf(least)];
  if (!sample || least >= window.plainBits) return undefined;

  const channels = findPeriod(window, sample.bits / 8)?.steps ?? 1;
  const mayBeColour = channels === 3 || channels === 4;
  const image = inferImage(source, window, sample, mayBeColour ? channels : 1);
  return { shape: image ?? evenChannels(sample, channels), offset: 0 };
}

/** The channels of multiplexed samples whose type is known. */
export function inferChannels(source: ByteSource, sample: SampleType): number {
  const window = windowOf(source);
  if (!window) throw new Unreadable('its channel count is not stated and does not show');
  return findPeriod(window, sample.bits / 8)?.steps ?? 1;
}
