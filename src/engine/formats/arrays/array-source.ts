// An array that lies in chunks, read as if it lay in one piece.
import { LRUCache } from 'lru-cache';
import { ColdframeError } from '../../base/errors.js';
import { MIB } from '../../base/units.js';
import { MAX_CHUNK_BYTES, type Chunk, type ChunkedArray } from '../../layout/array.js';
import {
  copyBox,
  gridOf,
  inBytes,
  indexOf,
  paired,
  placeOf,
  placesIn,
  product,
  type Axes,
} from '../../layout/box.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { ChunkTableBuilder, chunkAt } from '../../layout/chunk-table.js';
import { FilterChain } from '../../wrappers/filter-chain.js';
import type { SampleSource } from '../reading.js';

const CACHE_BYTES = 2 * MAX_CHUNK_BYTES;
const MAX_LISTED_CHUNKS = 2 ** 23;
/** An array may state any size, and a view takes time for each chunk, written or not. */
const FREELY_SHOWN_BYTES = 64 * 1024 * MIB;
const MOST_SHOWN_EXPANSION = 4096;

/** Undefined for a chunk that was never written. */
export type ChunkFinder = (index: number) => (Chunk & { file: ByteSource }) | undefined;

/** Lists the chunks when the first is asked for. */
export function chunksOfFile(file: ByteSource, chunks: () => Iterable<Chunk>): ChunkFinder {
  const rows = new Map<number, number>();
  let table: Float64Array | undefined;
  const list = (): Float64Array => {
    const builder = new ChunkTableBuilder();
    for (const chunk of chunks()) {
      if (builder.count === MAX_LISTED_CHUNKS) break;
      rows.set(chunk.index, builder.count);
      builder.add(chunk, 0);
    }
    return builder.finish();
  };
  return (index) => {
    table ??= list();
    const row = rows.get(index);
    return row === undefined ? undefined : { ...chunkAt(table, row), file };
  };
}

/** A chunk's first `wantedBytes`, or nothing if it cannot be decoded. */
export function decodeChunk(
  chain: FilterChain,
  { file, offset, length, skipped = 0 }: Chunk & { file: ByteSource },
  wantedBytes = chain.chunkBytes,
): Uint8Array | undefined {
  const isInFile = offset >= 0 && length >= 0 && offset + length <= file.size;
  if (!isInFile || length > MAX_CHUNK_BYTES) return undefined;
  const kept = file.contentAt?.(offset, length);
  const stored = kept ? kept.read(0, chain.chunkBytes) : file.read(offset, length);
  try {
    return Buffer.concat([kept ? stored : chain.decode(stored, skipped)], wantedBytes);
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    return undefined;
  }
}

/** Boxes that make up a range of an array's bytes, in order. */
function* boxesOfRange(start: number, end: number, sizes: Axes): Generator<[Axes, Axes]> {
  while (start < end) {
    const corner = placeOf(start, sizes);
    const strideOf = (axis: number): number => product(sizes.slice(axis + 1));
    const axis = sizes.findIndex(
      (_, at) => start % strideOf(at) === 0 && strideOf(at) <= end - start,
    );
    const room = (sizes[axis] ?? 0) - (corner[axis] ?? 0);
    const count = Math.min(room, Math.floor((end - start) / strideOf(axis)));
    yield [corner, sizes.map((size, at) => (at < axis ? 1 : at === axis ? count : size))];
    start += count * strideOf(axis);
  }
}

const minus = (a: Axes, b: Axes): number[] => paired(a, b, (one, other) => one - other);
const plus = (a: Axes, b: Axes): number[] => paired(a, b, (one, other) => one + other);

const UNDECODABLE = 'Its compressed data cannot be decoded.';
const MOSTLY_UNWRITTEN = 'It states a size far beyond the data that was written to it.';

interface ArraySource extends SampleSource {
  /** `storedBytes` is the size of the files that hold it. */
  whyUnviewable(storedBytes: number): string | undefined;
}

/** A chunk that is absent or broken reads as zeros. The array must be one that `fitsFrames`. */
export function arraySource(array: ChunkedArray, find: ChunkFinder): ArraySource {
  const sizes = inBytes(array.sizes, array.elementBytes);
  const chunk = inBytes(array.chunking.sizes, array.elementBytes);
  const grid = gridOf(sizes, chunk);
  const chain = new FilterChain(array.chunking.filters, product(chunk));
  const chunkOf = (place: Axes): number[] =>
    paired(place, chunk, (at, size) => Math.floor(at / size));
  const decoded = new LRUCache<number, Uint8Array>({
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ length }) => Math.max(length, 1024),
    memoMethod(index) {
      const stored = find(index);
      return (stored && decodeChunk(chain, stored)) ?? new Uint8Array();
    },
  });

  const fill = (target: Uint8Array, corner: Axes, extent: Axes): void => {
    const end = plus(corner, extent);
    const first = chunkOf(corner);
    for (const place of placesIn(first, minus(gridOf(end, chunk), first))) {
      const bytes = decoded.memo(indexOf(place, grid));
      if (bytes.length === 0) continue;
      const origin = paired(place, chunk, (at, size) => at * size);
      const from = paired(origin, corner, Math.max);
      copyBox(
        { bytes, sizes: chunk, corner: minus(from, origin) },
        { bytes: target, sizes: extent, corner: minus(from, corner) },
        minus(paired(plus(origin, chunk), end, Math.min), from),
      );
    }
  };
  const size = product(sizes);
  return {
    size,
    read(offset, length) {
      const bytes = Buffer.alloc(Math.max(0, Math.min(length, size - offset)));
      let at = 0;
      for (const [corner, extent] of boxesOfRange(offset, offset + bytes.length, sizes))
        fill(bytes.subarray(at, (at += product(extent))), corner, extent);
      return bytes;
    },
    whyUnviewable(storedBytes) {
      const last = product(grid) - 1;
      const mostBytes = FREELY_SHOWN_BYTES + MOST_SHOWN_EXPANSION * storedBytes;
      if (size > mostBytes || last > MAX_LISTED_CHUNKS + storedBytes) return MOSTLY_UNWRITTEN;
      // All of these fail in a variant that has no filter.
      const present = [0, Math.floor(last / 2), last].filter((index) => find(index));
      const isDecoded = (index: number): boolean => decoded.memo(index).length > 0;
      return present.length === 0 || present.some(isDecoded) ? undefined : UNDECODABLE;
    },
    storedAt: (offset) => find(indexOf(chunkOf(placeOf(offset, sizes)), grid))?.offset ?? 0,
  };
}
