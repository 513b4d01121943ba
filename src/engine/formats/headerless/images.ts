// Finds the width of a picture's rows, the height of its slices, and the header before them.
import type { ByteSource } from '../../layout/byte-source.js';
import { sampleValues, samplesOf } from '../../layout/sample-values.js';
import { unitBytes, type VolumeShape } from '../../layout/shape.js';
import { readBuffer } from '../reading.js';
import { MAX_SIDE, volumeShape } from '../volume.js';
import type { Typing, Window } from './first-look.js';
import { plainLayout, widthOf, type SampleLayout } from './sample-layout.js';

const MIN_COLUMNS = 32;
const COLUMN_SHIFTS = [0, 1, -1, 2, -2, 3, -3, 4, -4];
/** A picture whose rows fill the file may code this much worse: slanting features favour a wrong width. */
const FILLING_BONUS = 0.03;
const MIN_ROWS = 16;
const MAX_ROWS = 4096;
/** A picture is rarely this many times higher than wide; a recording always is. */
const MAX_ASPECT = 16;
/** Slices are looked for behind a header of up to this length. A single square one may have this share before it. */
const HEADER_BYTES = 4096;
const HEADER_SHARE = 0.25;
/** The slice before predicts a row better, by this many bits, than rows a little off it do. */
const MIN_SLICE_GAIN = 0.2;
const OFF_SHARE = 1 / 8;
const COMPARED_ROWS = 24;
/** Its multiples spread evenly, and fall in step with no slice height. */
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** The row length in pixels: a dip whose shoulders are nearly as good, as they are not among channels. */
function findColumns({ costs }: Window, pixelBytes: number): number | undefined {
  const cost = (steps: number): number => costs[steps * pixelBytes] ?? NaN;
  const steps = sampleValues().shortestDip(costs, pixelBytes);
  const shoulders = (cost(steps - 1) + cost(steps + 1)) / 2;
  const isBroad = shoulders < (cost(steps) + cost(steps >> 1)) / 2;
  return steps >= MIN_COLUMNS && isBroad ? steps : undefined;
}

/** Pictures of one row that the window suggests. Those that fit the file's size come last. */
export function imageLayouts(
  { size }: ByteSource,
  window: Window,
  { sample, phase }: Typing,
  components: number,
): { layout: SampleLayout; bonus: number }[] {
  const pixelBytes = components * widthOf(sample);
  const found = findColumns(window, pixelBytes);
  if (found === undefined) return [];
  const near = COLUMN_SHIFTS.map((shift) => found + shift);
  const filling = near.find((columns) => size % (columns * pixelBytes) === 0);
  const round = near.find((columns) => columns % 16 === 0);
  const fitting = filling ?? round;
  // Pictures usually end with their file.
  const offset = (size - phase) % widthOf(sample) === 0 ? size % pixelBytes : phase;
  return [...new Set([found, fitting ?? found])].map((columns) => ({
    layout: plainLayout(volumeShape(sample, columns, 1, components), offset),
    bonus: columns === filling ? FILLING_BONUS : 0,
  }));
}

/** The rows in a slice: the distance at which rows come to resemble each other again. */
function findSliceRows(source: ByteSource, row: VolumeShape, offset: number): number | undefined {
  const rowBytes = unitBytes(row);
  const allRows = Math.floor((source.size - offset) / rowBytes);
  const places = Array.from({ length: COMPARED_ROWS }, (_, index) => (index * GOLDEN_RATIO) % 1);
  // They lie early enough in the file for the furthest distance that is tried.
  const firsts = places.map((place) => Math.floor(place * allRows * (1 - (1 + OFF_SHARE) / 2)));
  const rowsAt = (distance: number): Buffer[] =>
    firsts.map((first) =>
      readBuffer(source, offset + (first + Math.floor(distance)) * rowBytes, rowBytes),
    );
  const earlier = rowsAt(0);
  const bitsAt = (distance: number): number => {
    const pairs = samplesOf(Buffer.concat([...earlier, ...rowsAt(distance)]), row.sample);
    const lag = COMPARED_ROWS * row.columns * row.components;
    return sampleValues().predictionBits(pairs, lag);
  };
  const isSlice = (rows: number): boolean =>
    bitsAt(rows) + MIN_SLICE_GAIN <
    Math.min(bitsAt(rows * (1 - OFF_SHARE)), bitsAt(rows * (1 + OFF_SHARE)));

  const heights: number[] = [];
  for (let rows = MIN_ROWS; rows <= Math.min(MAX_ROWS, allRows / 2); rows++) {
    if ((allRows % rows) * rowBytes <= HEADER_BYTES || rows === row.columns) heights.push(rows);
  }
  const first = heights.find(isSlice);
  if (first === undefined) return undefined;
  // Heights a little short of the true one pass too.
  const rivals = heights.filter((rows) => rows >= first && rows <= first * (1 + OFF_SHARE));
  const costs = rivals.map(
    (rows) => bitsAt(rows) - (allRows % rows === 0 ? MIN_SLICE_GAIN / 2 : 0),
  );
  return rivals[costs.indexOf(Math.min(...costs))];
}

/** Gives a picture of one row its height, and puts its slices at the end of the file. */
export function wholeImage(
  source: ByteSource,
  { offset: phase }: SampleLayout,
  row: VolumeShape,
): SampleLayout | undefined {
  const rowBytes = unitBytes(row);
  const pixelBytes = rowBytes / row.columns;
  const trailer = (source.size - phase) % pixelBytes;
  const end = source.size - trailer;
  const allRows = Math.floor(end / rowBytes);
  const hasHeader = end % rowBytes !== 0;
  const spare = allRows - row.columns;
  const isSquare = hasHeader && spare >= 0 && spare <= HEADER_SHARE * allRows;
  const isOne = allRows <= Math.min(MAX_SIDE, row.columns * MAX_ASPECT);
  const rows = isSquare
    ? row.columns
    : (findSliceRows(source, row, end % rowBytes) ?? (isOne ? allRows : row.columns));
  return rows > 0 ? plainLayout({ ...row, rows }, end % (rows * rowBytes)) : undefined;
}
