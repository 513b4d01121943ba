import { product } from '../../layout/box.js';
import type { ArrayType, Chunk } from '../../layout/array.js';
import { extensibleArrayRuns, fixedArrayRuns, type Run } from './array-indexes.js';
import { CHUNK_TREE, leavesOf } from './btree1.js';
import { Btree2 } from './btree2.js';
import { UNSET, type Cursor } from './cursor.js';
import type { Dataspace } from './dataspace.js';
import type { ChunkedLayout } from './layout.js';
import { onlyBroken, sizeOf, type Reader } from './reader.js';

const MASK_BYTES = 4;
const COORDINATE_BYTES = 8;
/** What a chunk costs the budget where no index is read for it. */
const IMPLICIT_COST = 8;

export interface ChunkedDataset extends ArrayType, Dataspace {
  layout: ChunkedLayout;
  filterCount: number;
}

/** The chunks that lie in both the dataset and the file, each once, as far as their index is sound. */
export function* chunksOf(reader: Reader, dataset: ChunkedDataset): Generator<Chunk> {
  try {
    yield* new Listing(reader, dataset).chunks();
  } catch (error) {
    onlyBroken(error);
  }
}

interface Axis {
  chunkSize: number;
  /** Counts of chunks: now, now and wholly within the dataset, and at its largest. */
  count: number;
  whole: number;
  most: number;
  /** The coordinate of the chunk at hand, counted in chunks. */
  at: number;
}

class Listing {
  readonly #axes: Axis[];
  readonly #chunkBytes: number;
  #lastIndex = -1;

  constructor(
    private readonly reader: Reader,
    private readonly dataset: ChunkedDataset,
  ) {
    const { sizes, limits, layout, elementBytes } = dataset;
    this.#chunkBytes = product(layout.sizes) * elementBytes;
    this.#axes = layout.sizes.map((chunkSize, axis) => {
      const inChunks = (sizes[axis] ?? 0) / chunkSize;
      const most = Math.ceil(Math.max(inChunks, (limits[axis] ?? 0) / chunkSize));
      return { chunkSize, count: Math.ceil(inChunks), whole: Math.floor(inChunks), most, at: 0 };
    });
  }

  chunks(): Iterable<Chunk> {
    const { index, address, single } = this.dataset.layout;
    switch (index) {
      case 'B-tree 1':
        return this.#underOldTree(address);
      case 'B-tree 2':
        return this.#underNewTree(address);
      case 'fixed array':
        return this.#inArray(fixedArrayRuns(this.reader, address));
      case 'extensible array':
        return this.#inArray(extensibleArrayRuns(this.reader, address));
      case 'implicit':
        return this.#inOneRange(address);
      case 'single chunk': {
        const chunk = this.#chunk(address, single?.length ?? this.#chunkBytes, single?.skipped);
        return chunk ? [chunk] : [];
      }
    }
  }

  /** The chunk at the axes' coordinates, unless it lies outside the dataset or the file. */
  #chunk(offset: number, length: number, mask = 0): Chunk | undefined {
    if (!(length > 0 && offset + length <= this.reader.source.size)) return undefined;
    let [index, isPartial] = [0, false];
    for (const { at, count, whole } of this.#axes) {
      if (!(Number.isInteger(at) && at < count)) return undefined;
      index = index * count + at;
      isPartial ||= at >= whole;
    }
    const { layout, filterCount } = this.dataset;
    const all = 2 ** filterCount - 1;
    const skipped = isPartial && layout.edgesUnfiltered ? all : (mask & all) >>> 0;
    return skipped ? { offset, length, index, skipped } : { offset, length, index };
  }

  /** A sound tree is sorted, so one that repeats a chunk is found out without a list of them. */
  #isNext(chunk: Chunk | undefined): chunk is Chunk {
    if (!chunk || chunk.index <= this.#lastIndex) return false;
    this.#lastIndex = chunk.index;
    return true;
  }

  *#underOldTree(root: number): Generator<Chunk> {
    const keyBytes = 4 + MASK_BYTES + (this.#axes.length + 1) * COORDINATE_BYTES;
    for (const leaf of leavesOf(this.reader, root, CHUNK_TREE, keyBytes)) {
      while (leaf.left > 0) {
        const length = leaf.uint(4);
        const mask = leaf.uint(MASK_BYTES);
        for (const axis of this.#axes) axis.at = leaf.uint(COORDINATE_BYTES) / axis.chunkSize;
        const chunk = this.#chunk(leaf.skip(COORDINATE_BYTES).address(), length, mask);
        if (this.#isNext(chunk)) yield chunk;
      }
    }
  }

  *#underNewTree(header: number): Generator<Chunk> {
    const tree = new Btree2(this.reader, header);
    const entryBytes = tree.recordBytes - this.#axes.length * COORDINATE_BYTES;
    for (const record of tree.records()) {
      const start = record.at;
      record.skip(entryBytes);
      for (const axis of this.#axes) axis.at = record.uint(COORDINATE_BYTES);
      record.at = start;
      const chunk = this.#entry(record, entryBytes);
      if (this.#isNext(chunk)) yield chunk;
    }
  }

  /** An address, and where there are filters a length and a mask. */
  #entry(fields: Cursor, entryBytes: number): Chunk | undefined {
    const offset = fields.address();
    const filteredBytes = entryBytes - sizeOf(this.reader, 0, 1);
    if (filteredBytes === 0) return this.#chunk(offset, this.#chunkBytes);
    return this.#chunk(offset, fields.uint(filteredBytes - MASK_BYTES), fields.uint(MASK_BYTES));
  }

  /** Places count through the largest grid, and an axis with no limit is the slowest. */
  *#inArray(runs: Iterable<Run>): Generator<Chunk> {
    const slowest = this.#axes.find(({ most }) => most === UNSET) ?? this.#axes[0];
    const others = this.#axes.filter((axis) => axis !== slowest).reverse();
    for (const { first, entries, entryBytes } of runs) {
      for (let place = first; entries.left > 0; place++) {
        let rest = place;
        for (const axis of others) {
          axis.at = rest % axis.most;
          rest = Math.floor(rest / axis.most);
        }
        if (slowest) slowest.at = rest;
        const chunk = this.#entry(entries, entryBytes);
        if (chunk) yield chunk;
      }
    }
  }

  /** Room for every chunk of the largest grid was set aside, in order. */
  *#inOneRange(start: number): Generator<Chunk> {
    const fastestFirst = this.#axes.toReversed();
    for (let isDone = false; !isDone;) {
      this.reader.spend(IMPLICIT_COST);
      const place = this.#axes.reduce((before, { most, at }) => before * most + at, 0);
      const chunk = this.#chunk(start + place * this.#chunkBytes, this.#chunkBytes);
      if (!chunk) return;
      yield chunk;
      isDone = fastestFirst.every((axis) => (axis.at = (axis.at + 1) % axis.count) === 0);
    }
  }
}
