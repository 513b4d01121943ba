// Cuts the chunks of a file into regions, so that neighbours in an array come to share a block.
import { sum } from '../base/collections.js';
import { MIB } from '../base/units.js';
import { MAX_CHUNK_BYTES, type Chunk, type ChunkedArray } from './array.js';
import { evenShare } from './blocks.js';
import { gridOf, paired, placeOf, product } from './box.js';
import {
  ChunkLoad,
  ChunkTableBuilder,
  MAX_BLOCK_SHAPES,
  chunkAt,
  chunkBytesOf,
  keyOf,
  rowsByOffset,
  type ListedChunk,
} from './chunk-table.js';
import { BLOCK_BYTES, type Region } from './shape.js';

/** A chunk that stays as it is must still fit a frame. */
const MAX_STORED_BYTES = MAX_CHUNK_BYTES - MIB;
/** A file is unwrapped to at most this many times its size, so that a bomb costs bounded time. */
export const MOST_EXPANSION = 256;
/** Any file may hold this much more, so that a blank slice stays in its volume. */
const FREE_BYTES = MIB;
const MAX_FILE_CHUNKS = 2 ** 23;
/** A longer gap is likely to be part of the file's index, which is read without the samples. */
const LEAST_OWN_GAP_BYTES = 128;
/** Each such gap costs two extents in the catalog. */
const MAX_OWN_GAPS = 2 ** 16;

/** Each lane keeps a block open. */
const LANES = 4;

export interface ArrayChunks {
  array: ChunkedArray;
  chunks: Iterable<Chunk>;
}

/**
 * The chunks along each axis of a box that fills a block. It takes the fastest axes whole, but a
 * recording's channels before its time where the chunks are files and so can come in any order.
 */
export function blockBoxOf(array: ChunkedArray): number[] {
  let room = Math.max(1, Math.floor(BLOCK_BYTES / chunkBytesOf(array)));
  const box = gridOf(array.sizes, array.chunking.sizes);
  const axes = [...box.keys()].reverse();
  if (array.role === 'time-last' && array.id !== undefined)
    axes.unshift(...axes.splice(0, 2).reverse());
  for (const axis of axes) {
    const count = box[axis] ?? 1;
    box[axis] = evenShare(count, room);
    room = Math.max(1, Math.floor(room / count));
  }
  return box;
}

class Geometry {
  readonly chunkBytes: number;
  private readonly grid: number[];
  private readonly box: number[];
  readonly count: number;

  constructor(
    readonly array: ChunkedArray,
    readonly lane?: string,
  ) {
    this.chunkBytes = chunkBytesOf(array);
    this.grid = gridOf(array.sizes, array.chunking.sizes);
    this.box = blockBoxOf(array);
    this.count = product(this.grid);
  }

  /** What the box holds whose first chunk this is; zero for any other chunk. */
  boxBytesFrom(index: number): number {
    const place = placeOf(index, this.grid);
    if (place.some((at, axis) => at % (this.box[axis] ?? 1) !== 0)) return 0;
    const left = paired(this.grid, place, (count, at) => count - at);
    return product(paired(this.box, left, Math.min)) * this.chunkBytes;
  }
}

class RegionBuilder {
  end: number;
  private readonly table = new ChunkTableBuilder();
  private readonly load = new ChunkLoad();
  private readonly numbers = new Map<ChunkedArray, number>();
  private wantedBytes = 0;

  constructor(
    private readonly offset: number,
    private readonly startsBox: boolean,
    private readonly lane?: string,
  ) {
    this.end = offset;
  }

  admits(
    { offset, length }: Chunk,
    { array, chunkBytes, lane }: Geometry,
    boxBytes: number,
  ): boolean {
    return (
      lane === this.lane &&
      // The rest of a box must be free to join the block of its start.
      (this.startsBox || boxBytes === 0) &&
      offset + length - this.offset <= BLOCK_BYTES &&
      this.load.admits(this.numbers.has(array) ? [] : [array], 1, boxBytes || chunkBytes)
    );
  }

  add(chunk: Chunk, { array, chunkBytes }: Geometry, boxBytes: number): void {
    const isNew = !this.numbers.has(array);
    if (isNew) this.numbers.set(array, this.numbers.size);
    const wanted = this.load.contentBytes + (boxBytes || chunkBytes);
    this.wantedBytes = Math.max(this.wantedBytes, wanted);
    this.load.add(isNew ? [array] : [], 1, chunkBytes);
    this.table.add(chunk, this.numbers.get(array) ?? NaN, -this.offset);
    this.end = chunk.offset + chunk.length;
  }

  finish(): Region {
    const { offset, end, wantedBytes, load, lane } = this;
    const [arrays, table] = [[...this.numbers.keys()], this.table.finish()];
    const shape = { arrays, table, contentBytes: load.contentBytes, wantedBytes, lane };
    return { offset, length: end - offset, shape: { kind: 'chunks', ...shape } };
  }
}

/** Arrays that grew in turn may have more shapes than one block takes, so they get several lanes. */
function geometriesOf(all: ArrayChunks[]): Geometry[] {
  const numbers = new Map<string, number>();
  return all.map(({ array }) => {
    const key = keyOf(array);
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    const lane = Math.floor((numbers.get(key) ?? 0) / MAX_BLOCK_SHAPES) % LANES;
    return new Geometry(array, lane > 0 ? String(lane) : undefined);
  });
}

function isWithin(value: number, least: number, most: number): boolean {
  return Number.isSafeInteger(value) && value >= least && value <= most;
}

function listChunks(all: ArrayChunks[], geometries: Geometry[], fileBytes: number): Float64Array {
  const table = new ChunkTableBuilder();
  let seen = 0;
  for (const [number, { count }] of geometries.entries()) {
    for (const chunk of all[number]?.chunks ?? []) {
      if (++seen > MAX_FILE_CHUNKS) return table.finish();
      const { offset, length, index } = chunk;
      const isSound =
        isWithin(length, 1, MAX_STORED_BYTES) &&
        isWithin(offset, 0, fileBytes - length) &&
        isWithin(index, 0, count - 1);
      if (isSound) table.add(chunk, number);
    }
  }
  return table.finish();
}

/** The chunks in the order of the file, less those that overlap an earlier one. */
function* apart(table: Float64Array, rows: Uint32Array): Generator<[ListedChunk, gap: number]> {
  let end = 0;
  for (const row of rows) {
    const chunk = chunkAt(table, row);
    if (chunk.offset < end) continue;
    yield [chunk, chunk.offset - end];
    end = chunk.offset + chunk.length;
  }
}

function leastOwnGap(table: Float64Array, rows: Uint32Array): number {
  const gaps: number[] = [];
  if (rows.length > MAX_OWN_GAPS)
    for (const [, gap] of apart(table, rows)) if (gap >= LEAST_OWN_GAP_BYTES) gaps.push(gap);
  const longestShared = Float64Array.from(gaps)
    .sort()
    .at(-MAX_OWN_GAPS - 1);
  return longestShared === undefined ? LEAST_OWN_GAP_BYTES : longestShared + 1;
}

/** Whether its sizes make sense, and a frame can hold one of its chunks. */
export function fitsFrames(array: ChunkedArray): boolean {
  const { sizes, chunking } = array;
  return (
    sizes.length > 0 &&
    sizes.length === chunking.sizes.length &&
    [...sizes, ...chunking.sizes, array.elementBytes].every((size) =>
      isWithin(size, 1, Infinity),
    ) &&
    Number.isSafeInteger(product(sizes) * array.elementBytes) &&
    chunkBytesOf(array) <= MAX_CHUNK_BYTES
  );
}

/** The regions that hold some arrays' chunks. A chunk that cannot be as it is listed is left out. */
export function chunkRegions(listed: ArrayChunks[], fileBytes: number): Region[] {
  const all = listed.filter(({ array }) => fitsFrames(array));
  const geometries = geometriesOf(all);
  const table = listChunks(all, geometries, fileBytes);
  const rows = rowsByOffset(table);
  const ownGap = leastOwnGap(table, rows);
  const regions: Region[] = [];
  let open: RegionBuilder | undefined;
  for (const [chunk, gap] of apart(table, rows)) {
    const geometry = geometries[chunk.array] as Geometry;
    const boxBytes = geometry.boxBytesFrom(chunk.index);
    if (!open || gap >= ownGap || !open.admits(chunk, geometry, boxBytes)) {
      if (open) regions.push(open.finish());
      open = new RegionBuilder(chunk.offset, boxBytes > 0, geometry.lane);
    }
    open.add(chunk, geometry, boxBytes);
  }
  return open ? [...regions, open.finish()] : regions;
}

/** The regions, less the most compressed of them if they hold too much for a file of this size. */
export function withoutBombs(regions: Region[], fileBytes: number): Region[] {
  const contentOf = ({ shape }: Region): number =>
    shape.kind === 'chunks' ? shape.contentBytes : 0;
  const allowed = FREE_BYTES + MOST_EXPANSION * fileBytes;
  if (sum(regions, contentOf) <= allowed) return regions;
  const mostRatio = allowed / sum(regions, ({ length }) => length);
  return regions.filter((region) => contentOf(region) <= mostRatio * region.length);
}

export function isCompressed({ shape }: Region): boolean {
  return (
    shape.kind === 'chunks' && shape.arrays.some(({ chunking }) => chunking.filters.length > 0)
  );
}
