import { asBuffer } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { messageOf } from '../../base/errors.js';
import { countLeading } from '../../base/ranges.js';
import type { ChunkedArray } from '../../layout/array.js';
import { chunkBytesOf, chunksIn, type ListedChunk } from '../../layout/chunk-table.js';
import type { ChunksShape } from '../../layout/shape.js';
import { FilterChain } from '../../wrappers/filter-chain.js';
import type { Block, Remark } from '../encoder.js';
import { isDescribable } from './recipe.js';

/** A recipe that is longer than this share of its chunk, and than a header, cannot pay for itself. */
const MOST_RECIPE_SHARE = 0.5;
const USUAL_RECIPE_BYTES = 1024;

export interface OpenChunk extends ListedChunk {
  /** A whole chunk. Zeros stand for the `missing` bytes at its end. */
  content: Uint8Array;
  missing: number;
  before?: Uint8Array;
  recipes: Uint8Array[];
}

class FailedCheck extends Error {}

function requireRebuilt(rebuild: () => Uint8Array, stored: Uint8Array): void {
  try {
    if (!asBuffer(rebuild()).equals(stored)) throw new Error('it gave other bytes');
  } catch (error) {
    throw new FailedCheck(`its rebuilding FAILED the check (${messageOf(error)})`);
  }
}

function open(chunk: ListedChunk, block: Block, chain: FilterChain): OpenChunk {
  const stored = block.bytes.subarray(chunk.offset, chunk.offset + chunk.length);
  const unwrapped = chain.unwrap(stored, chunk.skipped);
  const { content, recipes } = unwrapped;
  if (sum(recipes, ({ length }) => length) > USUAL_RECIPE_BYTES + MOST_RECIPE_SHARE * stored.length)
    throw new Error('rebuilding it would cost more than it saves');
  if (block.checksEachChunk) requireRebuilt(() => chain.rebuild(unwrapped, chunk.skipped), stored);
  const missing = chain.chunkBytes - content.length;
  const whole = missing > 0 ? Buffer.concat([content], chain.chunkBytes) : content;
  return { ...chunk, content: whole, missing, recipes };
}

/** The chunks of a block that can be unwrapped, in its order, and why the others stay as they are. */
export function unwrapChunks(
  block: Block,
  { arrays, table }: ChunksShape,
): { chunks: OpenChunk[]; remarks: Remark[] } {
  // The slices of a series share a chain, which learns how their writer works.
  const chainsByForm = new Map<string, FilterChain>();
  const chainOf = (array: ChunkedArray): FilterChain => {
    const { sizes, filters } = array.chunking;
    if (!isDescribable(sizes.length, filters.length))
      throw new Error('its array has too many axes or filters');
    const form = [chunkBytesOf(array), ...filters].join(' ');
    const chain = chainsByForm.get(form) ?? new FilterChain(filters, chunkBytesOf(array));
    chainsByForm.set(form, chain);
    return chain;
  };
  const chains: FilterChain[] = [];
  const seen = arrays.map(() => new Set<number>());
  const chunks: OpenChunk[] = [];
  const remarks = new Map<number, Remark>();
  for (const chunk of chunksIn(table)) {
    try {
      const array = arrays[chunk.array] as ChunkedArray;
      const skipped = chunk.skipped % 2 ** array.chunking.filters.length;
      if (seen[chunk.array]?.has(chunk.index)) throw new Error('another has the same place');
      const opened = open({ ...chunk, skipped }, block, (chains[chunk.array] ??= chainOf(array)));
      const before = chunks.at(-1)?.content;
      chunks.push(before?.length === opened.content.length ? { ...opened, before } : opened);
      seen[chunk.array]?.add(chunk.index);
    } catch (error) {
      const part = countLeading(block.cuts, (cut) => cut <= chunk.offset);
      const text = `Some of its compressed data stays as it is, because ${messageOf(error)}.`;
      const isAlarming = error instanceof FailedCheck;
      if (isAlarming || !remarks.has(part)) remarks.set(part, { part, text, isAlarming });
    }
  }
  return { chunks, remarks: [...remarks.values()] };
}
