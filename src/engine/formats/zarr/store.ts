// The files of one Zarr array.
import { LRUCache } from 'lru-cache';
import type { Chunk } from '../../layout/array.js';
import {
  gridOf,
  indexOf,
  paired,
  placeOf,
  placesIn,
  product,
  type Axes,
} from '../../layout/box.js';
import type { ByteSource, Probe } from '../../layout/byte-source.js';
import { chunksOfFile, type ChunkFinder } from '../arrays/array-source.js';
import type { StoredArray } from '../arrays/stored-array.js';
import { Unreadable, readBuffer, uint64At } from '../reading.js';
import type { ZarrArray } from './metadata.js';

const INDEX_ROW_BYTES = 16;
const MAX_SHARD_CHUNKS = 2 ** 22;
const OPEN_FILES = 64;

export class ZarrStore {
  /** With its axes in the order in which a chunk holds them. Its chunks are found, and not listed. */
  readonly stored: StoredArray;
  readonly fileGrid: number[];
  private readonly grid: number[];
  private readonly perFile: number[];

  constructor(
    private readonly array: ZarrArray,
    /** A file by its path from the array's folder. */
    private readonly open: (path: string) => Probe | undefined,
    private readonly separator: string,
  ) {
    const { sizes, chunk, file, filters, type } = array;
    this.perFile = paired(file, chunk, (size, step) => size / step);
    const fits = chunk.length === sizes.length && file.length === sizes.length;
    if (!fits || !this.perFile.every(Number.isInteger) || product(this.perFile) > MAX_SHARD_CHUNKS)
      throw new Unreadable('Its chunks do not fit its array.');
    this.grid = gridOf(sizes, chunk);
    this.fileGrid = gridOf(sizes, file);
    const storage = { sizes: this.inChunkOrder(chunk), filters, chunks: () => [] };
    this.stored = { name: '', ...type, sizes: this.inChunkOrder(sizes), storage };
  }

  pathOf(filePlace: Axes): string {
    const { prefix } = this.array;
    return [...(prefix ? [prefix] : []), ...filePlace].join(this.separator);
  }

  /** The chunks that the file at a place in the grid of files holds. */
  *chunksIn(file: ByteSource, filePlace: Axes): Generator<Chunk> {
    const { index } = this.array;
    const corner = paired(filePlace, this.perFile, (at, count) => at * count);
    if (!index) return yield { offset: 0, length: file.size, index: this.indexAt(corner) };
    const indexBytes = product(this.perFile) * INDEX_ROW_BYTES;
    const start = index.isFirst ? 0 : file.size - indexBytes - index.checksumBytes;
    const rows = start < 0 ? Buffer.alloc(0) : readBuffer(file, start, indexBytes);
    let at = 0;
    for (const place of rows.length === indexBytes ? placesIn(corner, this.perFile) : []) {
      const [offset, length] = [uint64At(rows, at), uint64At(rows, at + INDEX_ROW_BYTES / 2)];
      at += INDEX_ROW_BYTES;
      const isInside = place.every((step, axis) => step < (this.grid[axis] ?? 0));
      if (isInside && offset + length <= file.size)
        yield { offset, length, index: this.indexAt(place) };
    }
  }

  finder(): ChunkFinder {
    const files = new LRUCache<string, ChunkFinder>({ max: OPEN_FILES });
    return (index) => {
      const filePlace = paired(this.placeAt(index), this.perFile, (at, count) =>
        Math.floor(at / count),
      );
      const path = this.pathOf(filePlace);
      let find = files.get(path);
      if (!find) {
        const file = this.open(path);
        find = file ? chunksOfFile(file, () => this.chunksIn(file, filePlace)) : () => undefined;
        files.set(path, find);
      }
      return find(index);
    };
  }

  private inChunkOrder(list: Axes): number[] {
    return this.array.order.map((axis) => list[axis] ?? NaN);
  }

  private indexAt(place: Axes): number {
    return indexOf(this.inChunkOrder(place), this.inChunkOrder(this.grid));
  }

  private placeAt(index: number): number[] {
    const place = placeOf(index, this.inChunkOrder(this.grid));
    return place.map((_, axis) => place[this.array.order.indexOf(axis)] ?? NaN);
  }
}
