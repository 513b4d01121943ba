// Puts the chunks of a block together as boxes, so that prediction crosses their edges.
import { asBuffer } from '../../base/bytes.js';
import type { ChunkedArray } from '../../layout/array.js';
import {
  gridOf,
  inBytes,
  indexOf,
  paired,
  placeOf,
  placesIn,
  product,
  type Axes,
} from '../../layout/box.js';
import { STALE_KINDS, Slot, stalePadding } from './slot.js';

interface WholeChunk {
  index: number;
  /** All of it, padding included. */
  content: Uint8Array;
  /** The content of the chunk that is stored before it, if that has the same size. */
  before?: Uint8Array;
}

export interface Box<Chunk> {
  array: ChunkedArray;
  /** In elements. */
  extent: number[];
  /** With the last axis counting fastest. */
  chunks: Chunk[];
  /** For each, where its padding comes from: see `stalePadding`. */
  stale: number[];
}

function times(a: Axes, b: Axes): number[] {
  return paired(a, b, (one, other) => one * other);
}

/** The part of some chunks that lies inside their array. */
function extentInside({ sizes, chunking }: ChunkedArray, corner: Axes, counts: Axes): number[] {
  const left = paired(sizes, times(corner, chunking.sizes), (size, start) => size - start);
  return paired(times(counts, chunking.sizes), left, Math.min);
}

/** What a chunk holds where it reaches past its array, if that need not be stored. */
function paddingOf(
  array: ChunkedArray,
  grid: Axes,
  { index, content, before }: WholeChunk,
): number | undefined {
  const { chunking, elementBytes, sample } = array;
  const inside = extentInside(
    array,
    placeOf(index, grid),
    grid.map(() => 1),
  );
  if (product(inside) === product(chunking.sizes)) return 0;
  const extent = inBytes(inside, elementBytes);
  const kept = Buffer.allocUnsafeSlow(product(extent));
  const slot = new Slot(kept, extent, inBytes(chunking.sizes, elementBytes), 0);
  slot.put(content);
  return (before ? [0, 1, (sample?.bits ?? 8) / 8] : [0])
    .filter((stale) => STALE_KINDS.includes(stale))
    .find((stale) => asBuffer(slot.get(stalePadding(stale, before))).equals(content));
}

/** The counts of the largest box that grows from a corner, along the fastest axes first. */
function grow(corner: Axes, grid: Axes, isFree: (index: number) => boolean): number[] {
  const counts = grid.map(() => 1);
  for (let axis = grid.length - 1; axis >= 0; axis--) {
    const isLayerFree = (at: number): boolean => {
      for (const place of placesIn(corner.with(axis, at), counts.with(axis, 1)))
        if (!isFree(indexOf(place, grid))) return false;
      return true;
    };
    const start = corner[axis] ?? 0;
    let end = start + 1;
    while (end < (grid[axis] ?? 0) && isLayerFree(end)) end++;
    counts[axis] = end - start;
  }
  return counts;
}

/** A channel that was removed, or stored once as a duplicate, must not part its neighbours. */
function withoutAbsentChannels<Chunk extends WholeChunk>(
  { role, chunking }: ChunkedArray,
  grid: Axes,
  chunks: Chunk[],
): [index: number, Chunk][] {
  const hasChannelRows = role === 'time-last' && grid.length === 2 && chunking.sizes[0] === 1;
  const perRow = hasChannelRows ? (grid[1] ?? 1) : product(grid);
  const rows = new Map<number, number>();
  return chunks
    .toSorted((a, b) => a.index - b.index)
    .map((chunk) => {
      const row = Math.floor(chunk.index / perRow);
      if (!rows.has(row)) rows.set(row, rows.size);
      return [(rows.get(row) ?? 0) * perRow + (chunk.index % perRow), chunk];
    });
}

/** Few boxes that hold each of an array's chunks once. No two chunks may have one index. */
export function boxesOf<Chunk extends WholeChunk>(
  array: ChunkedArray,
  chunks: Chunk[],
): Box<Chunk>[] {
  const grid = gridOf(array.sizes, array.chunking.sizes);
  const free = new Map(withoutAbsentChannels(array, grid, chunks));
  const boxes: Box<Chunk>[] = [];
  for (const first of free.keys()) {
    const corner = placeOf(first, grid);
    const counts = grow(corner, grid, (index) => free.has(index));
    const indexes = Array.from(placesIn(corner, counts), (at) => indexOf(at, grid));
    const taken = indexes.map((index) => free.get(index) as Chunk);
    for (const index of indexes) free.delete(index);
    const paddings = taken.map((chunk) => paddingOf(array, grid, chunk));
    const isCutBack = !paddings.includes(undefined);
    boxes.push({
      array,
      extent: isCutBack ? extentInside(array, corner, counts) : times(counts, array.chunking.sizes),
      chunks: taken,
      stale: paddings.map((stale = 0) => (isCutBack ? stale : 0)),
    });
  }
  return boxes;
}

export function bytesOfBox({ array, extent }: Box<unknown>): number {
  return product(extent) * array.elementBytes;
}

/** Writes a box's elements into `target`, which has just the room. */
export function fillBox({ array, extent, chunks }: Box<WholeChunk>, target: Uint8Array): void {
  const { chunking, elementBytes } = array;
  const [sizes, chunk] = [inBytes(extent, elementBytes), inBytes(chunking.sizes, elementBytes)];
  chunks.forEach(({ content }, index) => new Slot(target, sizes, chunk, index).put(content));
}
