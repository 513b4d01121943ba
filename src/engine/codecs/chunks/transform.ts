// Rebuilds the chunks of containers from the arrays that they hold. See docs/format/chunks.md.
import { copyBytes } from '../../base/bytes.js';
import { sum } from '../../base/collections.js';
import { ColdframeError, damage, messageOf } from '../../base/errors.js';
import { countLeading } from '../../base/ranges.js';
import { LIMITS } from '../../frames/limits.js';
import type { Transform } from '../../frames/node.js';
import { gridOf, product } from '../../layout/box.js';
import { joinedSource, sourceOf, type ByteSource } from '../../layout/byte-source.js';
import { FilterChain } from '../../wrappers/filter-chain.js';
import { parseRecipe, type ChunksRecipe } from './recipe.js';
import { Slot, stalePadding } from './slot.js';

/** A gap or a chunk. It is made when it is asked for. */
interface Part {
  length: number;
  stored(): Uint8Array;
  content?(): Uint8Array;
}

interface Box {
  bytes: Uint8Array;
  extent: number[];
  chunk: number[];
  chain: FilterChain;
  firstSlot: number;
  endSlot: number;
}

function requireSound(holds: unknown): asserts holds {
  if (!holds) throw damage('a recipe of chunks does not fit its frame');
}

function boxesOf({ forms, boxes }: ChunksRecipe, content: Uint8Array): Box[] {
  const chains = forms.map(([chunk, filters]) => new FilterChain(filters, product(chunk)));
  let [used, slots] = [0, 0];
  const all = boxes.map(([form, extent]): Box => {
    const [chunk, chain] = [forms[form]?.[0], chains[form]];
    requireSound(chain && chunk?.length === extent.length);
    const bytes = content.subarray(used, (used += product(extent)));
    const firstSlot = slots;
    slots += product(gridOf(extent, chunk));
    return { bytes, extent, chunk, chain, firstSlot, endSlot: slots };
  });
  requireSound(used === content.length);
  return all;
}

function rebuilt(rebuild: () => Uint8Array, length: number): Uint8Array {
  try {
    const stored = rebuild();
    if (stored.length !== length) throw new Error('it has another length');
    return stored;
  } catch (error) {
    if (error instanceof ColdframeError) throw error;
    throw damage(`a chunk cannot be rebuilt: ${messageOf(error)}`, error);
  }
}

function partsOf(body: Uint8Array, inputs: Uint8Array[], size: number): Part[] {
  const [recipeBytes, between, ...contents] = inputs;
  requireSound(body.length === 0 && recipeBytes && between);
  const recipe = parseRecipe(recipeBytes);
  const boxes = boxesOf(recipe, (contents.length === 1 && contents[0]) || Buffer.concat(contents));
  const { gaps, lengths, jumps, skipped, missing, stale, recipes } = recipe;
  requireSound(
    [gaps, jumps, skipped, missing, stale].every((list) => list.length === lengths.length),
  );

  const slots: { chunkBytes: number; open(): Slot }[] = [];
  let last: { row: number; content?: Uint8Array } = { row: -1 };
  // A stale padding leads back to the chunk before, which is mostly the one that was cut out last.
  const wholeChunk = (row: number): Uint8Array => {
    let first = row;
    while (stale[first] && first - 1 !== last.row) first--;
    for (let at = first; at <= row; at++)
      last = {
        row: at,
        content: slots[at]?.open().get(stalePadding(stale[at] ?? 0, last.content)),
      };
    return last.content as Uint8Array;
  };

  const parts: Part[] = [];
  let [gapBytes, slot, usedRecipes, contentBytes] = [0, -1, 0, 0];
  const addGap = (length: number): void => {
    const bytes = between.subarray(gapBytes, (gapBytes += length));
    requireSound(bytes.length === length);
    if (length > 0) parts.push({ length, stored: () => bytes });
  };
  for (const [row, length] of lengths.entries()) {
    addGap(gaps[row] ?? 0);
    slot += 1 + (jumps[row] ?? 0);
    const box = boxes[countLeading(boxes, ({ endSlot }) => endSlot <= slot)];
    requireSound(box && slot >= 0);
    const { bytes, extent, chunk, chain } = box;
    const [index, mask] = [slot - box.firstSlot, skipped[row] ?? 0];
    const present = chain.chunkBytes - (missing[row] ?? 0);
    const own = recipes.slice(usedRecipes, (usedRecipes += chain.recipeCount(mask)));
    requireSound(present >= 0 && (contentBytes += chain.chunkBytes) <= LIMITS.nodeBytes);
    requireSound(!stale[row] || slots[row - 1]?.chunkBytes === chain.chunkBytes);
    requireSound(chain.chunkBytes % (stale[row] || 1) === 0);
    slots.push({ chunkBytes: chain.chunkBytes, open: () => new Slot(bytes, extent, chunk, index) });
    const content = (): Uint8Array => wholeChunk(row).subarray(0, present);
    const rebuild = (): Uint8Array => chain.rebuild({ content: content(), recipes: own }, mask);
    parts.push({ length, content, stored: () => rebuilt(rebuild, length) });
  }
  addGap(between.length - gapBytes);
  requireSound(usedRecipes === recipes.length && sum(parts, ({ length }) => length) === size);
  return parts;
}

function sourceOfPart({ length: size, stored, content }: Part): ByteSource {
  let bytes: Uint8Array | undefined;
  return {
    size,
    read: (offset, length) => (bytes ??= stored()).subarray(offset, offset + length),
    contentAt: (_offset, length) => (content && length === size ? sourceOf(content()) : undefined),
  };
}

export const chunksTransform: Transform = {
  name: 'chunks',
  version: 1,
  decode(body, inputs, output) {
    let at = 0;
    for (const { length, stored } of partsOf(body, inputs, output.length)) {
      copyBytes(stored(), output, at);
      at += length;
    }
  },
  open(body, inputs, size) {
    const parts = partsOf(body, inputs, size);
    const sources: ByteSource[] = [];
    return joinedSource(
      parts.map(({ length }) => length),
      (index) => (sources[index] ??= sourceOfPart(parts[index] as Part)),
    );
  },
};
