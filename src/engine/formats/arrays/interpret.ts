// From an array as a file states it to one that can be coded and shown.
import type { ArrayRole, ArrayType, ChunkedArray, Chunking } from '../../layout/array.js';
import { gridOf, product } from '../../layout/box.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { fitsFrames } from '../../layout/chunk-regions.js';
import { chunkBytesOf } from '../../layout/chunk-table.js';
import { FilterChain } from '../../wrappers/filter-chain.js';
import { readBuffer } from '../reading.js';
import { colourOf } from '../volume-facts.js';
import { MAX_COMPONENTS } from '../volume.js';
import { decodeChunk, type ChunkFinder } from './array-source.js';
import { SURE_ASPECT, inferRole, suitsRole, type Excerpt } from './role.js';
import type { StoredArray } from './stored-array.js';

const EXCERPT_BYTES = 128 * 1024;
/** A compressed stream is read from its start, so an excerpt lies no deeper than this. */
const EXCERPT_DEPTH_BYTES = 4 * 1024 * 1024;

export interface Interpreted extends ArrayType {
  role?: ArrayRole;
  /** Absent for an array that lies in one piece. */
  chunking?: Chunking;
  /** Which of the stated axes are left. */
  axes: number[];
  unviewable?: string;
}

export function isChunked(array: Interpreted): array is Interpreted & ChunkedArray {
  return array.chunking !== undefined;
}

function withAxes(array: Interpreted, isKept: (axis: number) => boolean): Interpreted {
  const kept = (list: number[]): number[] => list.filter((_, axis) => isKept(axis));
  const { sizes, chunking, axes } = array;
  return {
    ...array,
    sizes: kept(sizes),
    axes: kept(axes),
    chunking: chunking && { ...chunking, sizes: kept(chunking.sizes) },
  };
}

/** Without its axes of one element. The chunks keep their numbers. */
function squeezed(array: Interpreted): Interpreted {
  const steps = array.chunking?.sizes ?? array.sizes;
  const isFlat = (axis: number): boolean => array.sizes[axis] === 1 && steps[axis] === 1;
  const isOneElement = array.sizes.every((_, axis) => isFlat(axis));
  return withAxes(array, (axis) => (isOneElement ? axis === 0 : !isFlat(axis)));
}

/** A last axis of three or four, after those of a picture, is a pixel's colours. */
function withColours(array: Interpreted): Interpreted {
  const { sizes, chunking, elementBytes, role } = array;
  const last = sizes.at(-1) ?? 1;
  const isWhole = !chunking || chunking.sizes.at(-1) === last;
  const isEpochs = !role && (sizes.at(-2) ?? 0) >= SURE_ASPECT * (sizes.at(-3) ?? 0);
  if (
    sizes.length < 3 ||
    array.fields ||
    isEpochs ||
    colourOf(last) !== 'rgb' ||
    !isWhole ||
    (role && role !== 'volume')
  )
    return array;
  const pixels = withAxes(array, (axis) => axis < sizes.length - 1);
  return { ...pixels, elementBytes: elementBytes * last, role: 'volume' };
}

function excerptOfPiece(source: ByteSource, offset: number, array: Interpreted): Excerpt {
  const columns = array.sizes.at(-1) ?? 1;
  const rowBytes = columns * array.elementBytes;
  const bytes = product(array.sizes) * array.elementBytes;
  const start = Math.floor(Math.min(bytes / 3, EXCERPT_DEPTH_BYTES) / rowBytes) * rowBytes;
  return {
    bytes: readBuffer(source, offset + start, Math.min(EXCERPT_BYTES, bytes - start)),
    columns,
  };
}

/** It is taken from a fixed chunk, so that every chunk file of an array gets the same. */
function excerptOfChunks(array: ChunkedArray, find: ChunkFinder): Excerpt | undefined {
  if (!fitsFrames(array)) return undefined;
  const { sizes, chunking } = array;
  const grid = gridOf(sizes, chunking.sizes);
  const middle = grid.reduce((index, count) => index * count + Math.floor((count - 1) / 2), 0);
  const stored = find(middle) ?? find(0);
  const chain = new FilterChain(chunking.filters, chunkBytesOf(array));
  const bytes = stored && decodeChunk(chain, stored, Math.min(chain.chunkBytes, EXCERPT_BYTES));
  return bytes && { bytes, columns: chunking.sizes.at(-1) ?? 1 };
}

/** `find` is for an array in chunks, and `source` for one in one piece. */
export function interpret(stored: StoredArray, source: ByteSource, find: ChunkFinder): Interpreted {
  const { sizes, elementBytes, sample, fields, storage, role, unviewable } = stored;
  const chunking =
    'filters' in storage ? { sizes: storage.sizes, filters: storage.filters } : undefined;

  const array = withColours(
    squeezed({
      ...{ sizes, elementBytes, sample, fields, chunking, role },
      axes: [...sizes.keys()],
      unviewable,
    }),
  );
  const components = sample ? (array.elementBytes * 8) / sample.bits : NaN;
  if (!sample || !(components <= MAX_COMPONENTS)) return { ...array, role: undefined };

  const excerpt = (): Excerpt | undefined => {
    if (components > 1) return undefined;
    if (isChunked(array)) return excerptOfChunks(array, find);
    return 'offset' in storage ? excerptOfPiece(source, storage.offset, array) : undefined;
  };
  const suits = (one: ArrayRole): boolean => suitsRole(one, array.sizes, components);
  if (array.role && suits(array.role)) return array;
  const likely = [inferRole(array.sizes, sample, excerpt), 'volume', 'time-last'] as const;
  return { ...array, role: likely.find(suits) };
}
