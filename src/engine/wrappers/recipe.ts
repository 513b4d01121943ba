// A file's recipe is those of its segments, each after its sizes. See docs/format/gzip.md.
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

/** One segment's part of a recipe, as it is stored. */
export function storedRecipe(writer: RecipeWriter, segment: Segment): Uint8Array {
  const instructions = writer.describe(segment);
  const sizes = Buffer.alloc(SIZES_BYTES);
  [
    segment.historyBytes,
    newContent(segment).length,
    segment.source.length,
    instructions.length,
  ].reduce((at, size) => sizes.writeUInt32LE(size, at), 0);
  return Buffer.concat([sizes, instructions]);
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

/** A wrapped file's bytes from `start` up to `end`. Only the segments that hold them are rebuilt. */
export function* rebuildRange(
  wrapper: Wrapper,
  recipe: ByteSource,
  content: ByteSource,
  { start, end }: { start: number; end: number },
): Generator<Uint8Array, void> {
  let [fileOffset, contentOffset] = [0, 0];
  for (const segment of segmentRecipes(wrapper, recipe)) {
    const { historyBytes, contentBytes, rebuiltBytes } = segment;
    if (historyBytes > contentOffset)
      throw damage(`a ${wrapper.name} recipe looks before its start`);
    if (fileOffset + rebuiltBytes > start) {
      const window = content.read(contentOffset - historyBytes, historyBytes + contentBytes);
      const rebuilt = rebuildSegment(wrapper, segment, window);
      yield rebuilt.subarray(Math.max(0, start - fileOffset), end - fileOffset);
    }
    fileOffset += rebuiltBytes;
    contentOffset += contentBytes;
    if (fileOffset >= end) return;
  }
  throw damage(`a ${wrapper.name} recipe ends too soon`);
}
