// A file's recipe is those of its segments, each after its sizes. See docs/format/gzip.md.
import { encode } from 'cborg';
import { damage, isDamage, messageOf } from '../base/errors.js';
import type { ByteSource } from '../layout/byte-source.js';
import {
  MAX_SEGMENT_BYTES,
  newContent,
  type RecipeWriter,
  type Segment,
  type SegmentRecipe,
  type Wrapper,
} from './wrapper.js';

export const MAX_RECIPE_BYTES = 64 * 1024 * 1024;
const MAX_REBUILT_BYTES = 2 * MAX_SEGMENT_BYTES;
/** Four sizes, each a 32-bit number. */
const SIZES_BYTES = 16;

/** Copying this much takes about as long as handing it to a thread. */
const PLAIN_SEGMENT_BYTES = 4 * 1024 * 1024;

function withSizes(
  historyBytes: number,
  contentBytes: number,
  rebuiltBytes: number,
  instructions: Uint8Array,
): Buffer {
  const sizes = Buffer.alloc(SIZES_BYTES);
  [historyBytes, contentBytes, rebuiltBytes, instructions.length].reduce(
    (at, size) => sizes.writeUInt32LE(size, at),
    0,
  );
  return Buffer.concat([sizes, instructions]);
}

/** One segment's part of a recipe, as it is stored. */
export function storedRecipe(writer: RecipeWriter, segment: Segment): Uint8Array {
  const { historyBytes, source } = segment;
  return withSizes(
    historyBytes,
    newContent(segment).length,
    source.length,
    writer.describe(segment),
  );
}

/** Those of a segment that yields its content as it is. */
export function plainInstructions(bytes: number): Uint8Array {
  return encode([bytes]);
}

/** The segments for bytes that lie between streams. */
export function plainRecipe(bytes: number): Uint8Array {
  const segments: Buffer[] = [];
  for (let left = bytes; left > 0; left -= PLAIN_SEGMENT_BYTES) {
    const length = Math.min(left, PLAIN_SEGMENT_BYTES);
    segments.push(withSizes(0, length, length, plainInstructions(length)));
  }
  return Buffer.concat(segments);
}

export function* segmentRecipes(
  wrapper: Wrapper,
  recipe: ByteSource,
): Generator<SegmentRecipe, void> {
  for (let at = 0; at < recipe.size;) {
    const sizes = Buffer.from(recipe.read(at, SIZES_BYTES));
    const sizeAt = (index: number, limit: number): number => {
      const size = sizes.length < SIZES_BYTES ? Infinity : sizes.readUInt32LE(4 * index);
      if (size > limit) throw damage(`a ${wrapper.name} recipe's sizes are out of bounds`);
      return size;
    };
    at += SIZES_BYTES;
    const length = sizeAt(3, Math.min(MAX_RECIPE_BYTES, recipe.size - at));
    yield {
      historyBytes: sizeAt(0, wrapper.historyBytes),
      contentBytes: sizeAt(1, MAX_SEGMENT_BYTES),
      rebuiltBytes: sizeAt(2, MAX_REBUILT_BYTES),
      instructions: recipe.read(at, length),
    };
    at += length;
  }
}

/** `window` is the segment's history and content. Any failure counts as damage. */
export function rebuildSegment(
  wrapper: Wrapper,
  recipe: SegmentRecipe,
  window: Uint8Array,
): Uint8Array {
  try {
    return wrapper.rebuild(recipe, window);
  } catch (error) {
    if (isDamage(error)) throw error;
    throw damage(`a ${wrapper.name} recipe cannot be followed: ${messageOf(error)}`, error);
  }
}
