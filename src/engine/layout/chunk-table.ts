// Lists of chunks. They are rows of numbers and no objects, as a file may have millions.
import type { Chunk, ChunkedArray } from './array.js';
import { shapeKey } from './array-shape.js';
import { product } from './box.js';
import { BLOCK_BYTES, BYTES, type ChunksShape, type Shape } from './shape.js';

const ROW = 5;

/** A block has at most this many chunks, as each takes a thread some kilobytes, and arrays of about this many shapes. */
const MAX_BLOCK_CHUNKS = 16_384;
export const MAX_BLOCK_SHAPES = 12;

export interface ListedChunk extends Required<Chunk> {
  /** Its array's place in the list beside the table. */
  array: number;
}

export function chunkBytesOf({ chunking, elementBytes }: ChunkedArray): number {
  return product(chunking.sizes) * elementBytes;
}

export function chunkCount(table: Float64Array): number {
  return table.length / ROW;
}

export function chunkAt(table: Float64Array, row: number): ListedChunk {
  const at = row * ROW;
  return {
    offset: table[at] ?? NaN,
    length: table[at + 1] ?? NaN,
    array: table[at + 2] ?? NaN,
    index: table[at + 3] ?? NaN,
    skipped: table[at + 4] ?? NaN,
  };
}

export function* chunksIn(table: Float64Array): Generator<ListedChunk> {
  for (let row = 0; row < chunkCount(table); row++) yield chunkAt(table, row);
}

export class ChunkTableBuilder {
  count = 0;
  private numbers = new Float64Array(ROW);

  add({ offset, length, index, skipped = 0 }: Chunk, array: number, shift = 0): void {
    const at = this.count++ * ROW;
    if (at === this.numbers.length) {
      const before = this.numbers;
      (this.numbers = new Float64Array(2 * at)).set(before);
    }
    const { numbers } = this;
    numbers[at] = offset + shift;
    numbers[at + 1] = length;
    numbers[at + 2] = array;
    numbers[at + 3] = index;
    numbers[at + 4] = skipped;
  }

  finish(): Float64Array {
    return this.numbers.slice(0, this.count * ROW);
  }
}

/** The rows of a table, in the order in which their chunks are stored. */
export function rowsByOffset(table: Float64Array): Uint32Array {
  const rows = new Uint32Array(chunkCount(table)).map((_, row) => row);
  const offsetOf = (row: number): number => table[row * ROW] ?? NaN;
  const isSorted = rows.every((row) => row === 0 || offsetOf(row - 1) <= offsetOf(row));
  return isSorted ? rows : rows.sort((a, b) => offsetOf(a) - offsetOf(b));
}

/** How full a block of chunks is. One chunk always fits an empty one. */
export class ChunkLoad {
  contentBytes = 0;
  private chunks = 0;
  private readonly shapes = new Set<string>();

  admits(arrays: ChunkedArray[], chunks: number, wantedBytes: number): boolean {
    if (this.chunks === 0) return true;
    return (
      this.contentBytes + wantedBytes <= BLOCK_BYTES &&
      this.chunks + chunks <= MAX_BLOCK_CHUNKS &&
      (this.shapes.size + arrays.length <= MAX_BLOCK_SHAPES ||
        new Set([...this.shapes, ...arrays.map(keyOf)]).size <= MAX_BLOCK_SHAPES)
    );
  }

  add(arrays: ChunkedArray[], chunks: number, contentBytes: number): void {
    this.contentBytes += contentBytes;
    this.chunks += chunks;
    for (const array of arrays) this.shapes.add(keyOf(array));
  }
}

export function keyOf(array: ChunkedArray): string {
  return shapeKey(array, array.sizes);
}

interface BlockPiece<OfShape> {
  at: number;
  length: number;
  shape: OfShape;
}

/** A piece that was cut short keeps its whole chunks. */
function joinChunks(pieces: BlockPiece<ChunksShape>[]): ChunksShape {
  const arrays: ChunkedArray[] = [];
  const numbers = new Map<unknown, number>();
  const table = new ChunkTableBuilder();
  let contentBytes = 0;
  for (const { at, length, shape } of pieces) {
    const renumbered = shape.arrays.map((array) => {
      // Two files may state different things of one array, if that changes meanwhile.
      const key = array.id === undefined ? array : JSON.stringify(array);
      if (!numbers.has(key)) numbers.set(key, arrays.push(array) - 1);
      return numbers.get(key) ?? NaN;
    });
    for (const chunk of chunksIn(shape.table))
      if (chunk.offset + chunk.length <= length)
        table.add(chunk, renumbered[chunk.array] ?? NaN, at);
    contentBytes += shape.contentBytes;
  }
  return { kind: 'chunks', arrays, table: table.finish(), contentBytes, wantedBytes: contentBytes };
}

/** The shape of a block of like pieces. */
export function shapeOfBlock(pieces: BlockPiece<Shape>[]): Shape {
  const shape = pieces[0]?.shape ?? BYTES;
  return shape.kind === 'chunks' ? joinChunks(pieces as BlockPiece<ChunksShape>[]) : shape;
}
