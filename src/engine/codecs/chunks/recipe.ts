// The first input of a `chunks` step. docs/format/chunks.md gives its layout.
import { decode, encode } from 'cborg';
import * as z from 'zod/mini';
import { LIMITS } from '../../frames/limits.js';
import { byteString, count, parseStored } from '../../frames/schema.js';
import { STALE_KINDS } from './slot.js';

const MAX_CHUNKS = 65_536;
const MAX_AXES = 32;
const MAX_FILTERS = 16;

const axes = z
  .array(count(LIMITS.nodeBytes).check(z.gte(1)))
  .check(z.minLength(1), z.maxLength(MAX_AXES));
const filterUse = z.tuple([z.string()], count(2 ** 32 - 1));
const listOf = <T extends z.ZodMiniType>(item: T): z.ZodMiniArray<T> =>
  z.array(item).check(z.maxLength(MAX_CHUNKS));

/** The chunks' fields lie in lists of their own, which compress better than rows. */
const schema = z.object({
  /** A chunk's sizes, the last in bytes, and its filters. */
  forms: listOf(z.tuple([axes, z.array(filterUse).check(z.maxLength(MAX_FILTERS))])),
  /** A form and an extent. */
  boxes: listOf(z.tuple([count(), axes])),
  gaps: listOf(count(LIMITS.nodeBytes)),
  lengths: listOf(count(LIMITS.nodeBytes)),
  /** From the slot after that of the chunk before. */
  jumps: listOf(z.int()),
  skipped: listOf(count(2 ** MAX_FILTERS - 1)),
  missing: listOf(count(LIMITS.nodeBytes)),
  stale: listOf(z.literal(STALE_KINDS)),
  recipes: z.array(byteString()),
});
export type ChunksRecipe = z.infer<typeof schema>;

const FIELDS = Object.keys(schema.shape) as (keyof ChunksRecipe)[];

export function encodeRecipe(recipe: ChunksRecipe): Uint8Array {
  return encode(FIELDS.map((field) => recipe[field]));
}

export function parseRecipe(bytes: Uint8Array): ChunksRecipe {
  return parseStored('a recipe of chunks', schema, () => {
    const lists = z.array(z.unknown()).check(z.length(FIELDS.length)).parse(decode(bytes));
    return Object.fromEntries(FIELDS.map((field, index) => [field, lists[index]]));
  });
}

/** Whether a recipe can name chunks of this many axes and filters. */
export function isDescribable(axisCount: number, filterCount: number): boolean {
  return axisCount <= MAX_AXES && filterCount <= MAX_FILTERS;
}
