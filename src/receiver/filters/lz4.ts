// The filters `lz4`, `hdf5-lz4` and `blosc` of docs/format/lz4.md.
import { rebuildBlock } from '../lz4/block.js';
import { Reader, sum, times, unzigzag } from '../readers.js';
import { item, must } from '../refusal.js';
import { zlib } from './deflate.js';
import type { Rebuild } from './filter.js';
import { shuffled } from './reorder.js';

const MAX_STREAMS = 131_072;
const BloscFlag = { byteShuffle: 1, plain: 2, bitShuffle: 4, unsplit: 16 };
const BloscCodec = { lz4: 1, zlib: 3 };

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE(value);
  return bytes;
}

const bigWord = (value: number): Buffer => word(value).reverse();

function joined(parts: Buffer[], mostBytes: number): Buffer {
  must(sum(parts.map(({ length }) => length)) <= mostBytes, 'a chunk is too long');
  return Buffer.concat(parts);
}

function cut(content: Buffer, size: number, splits = 1): Buffer[] {
  const count = content.length === 0 ? 0 : Math.ceil(content.length / size);
  must(count * splits <= MAX_STREAMS, 'a chunk has too many streams');
  return times(count, (index) => content.subarray(index * size, (index + 1) * size));
}

function stream(content: Buffer, recipe: Reader, rebuild = rebuildBlock): Buffer {
  const own = recipe.sized();
  return own.length === 0 ? content : rebuild(content, own);
}

export const lz4: Rebuild = (content, _, recipe, mostBytes) =>
  joined([word(content.length), rebuildBlock(content, recipe)], mostBytes);

export const hdf5Lz4: Rebuild = (content, _, recipeBytes, mostBytes) => {
  const recipe = new Reader(recipeBytes);
  const [blockBytes, tail] = [recipe.varint(), recipe.sized()];
  const streams = cut(content, blockBytes).map((block) => stream(block, recipe));
  recipe.finish();
  const body = streams.flatMap((stored) => [bigWord(stored.length), stored]);
  return joined([...[0, content.length, blockBytes].map(bigWord), ...body, tail], mostBytes);
};

function bitShuffled(block: Buffer, elementBytes: number): Buffer {
  const count = Math.floor(block.length / elementBytes);
  if (count % 8 !== 0) return block;
  const stored = Buffer.from(block).fill(0, 0, count * elementBytes);
  for (let element = 0; element < count; element++) {
    for (let bit = 0; bit < 8 * elementBytes; bit++) {
      const value = (item(block, element * elementBytes + (bit >> 3)) >> (bit % 8)) & 1;
      const place = bit * count + element;
      stored[place >> 3] = item(stored, place >> 3) | (value << (place % 8));
    }
  }
  return stored;
}

/** Returns each block's bytes as they are stored. */
function bloscBlocks(content: Buffer, lead: Buffer, blockBytes: number, recipe: Reader): Buffer[] {
  const [flags, size] = [item(lead, 2), item(lead, 3)];
  const codec = flags >> 5;
  must(codec === BloscCodec.lz4 || codec === BloscCodec.zlib, 'a Blosc codec is not allowed');
  const rebuild = (part: Buffer, own: Buffer): Buffer =>
    codec === BloscCodec.lz4 ? rebuildBlock(part, own) : zlib(part, [], own, Infinity);
  const splits = !(flags & BloscFlag.unsplit) && size <= 16 && blockBytes >= 128 * size ? size : 1;
  must(blockBytes % splits === 0, 'a block cannot be split');
  return cut(content, blockBytes, splits).map((block) => {
    if (flags & BloscFlag.byteShuffle && size > 1) block = shuffled(block, size);
    else if (flags & BloscFlag.bitShuffle) block = bitShuffled(block, size);
    const parts = block.length < blockBytes ? [block] : cut(block, blockBytes / splits);
    const streams = parts.map((part) => stream(part, recipe, rebuild));
    return Buffer.concat(streams.flatMap((stored) => [word(stored.length), stored]));
  });
}

/** Returns the blocks' offsets, and then the blocks in their stored order. */
function arranged(blocks: Buffer[], order: Reader): Buffer[] {
  const places = blocks.map((_, index) => index + (order.atEnd ? 0 : unzigzag(order.varint())));
  const byPlace = new Map(places.map((place, index) => [place, index]));
  const offsets = Buffer.alloc(4 * blocks.length);
  let offset = 16 + offsets.length;
  const stored = times(blocks.length, (place) => {
    const index = byPlace.get(place);
    must(index !== undefined, 'a block is misplaced');
    offsets.writeUInt32LE(offset, 4 * index);
    offset += item(blocks, index).length;
    return item(blocks, index);
  });
  return [offsets, ...stored];
}

export const blosc: Rebuild = (content, _, recipeBytes, mostBytes) => {
  const recipe = new Reader(recipeBytes);
  const [lead, blockBytes, tail] = [recipe.bytes(4), recipe.varint(), recipe.sized()];
  const order = new Reader(recipe.sized());
  must(item(lead, 0) <= 2 && item(lead, 3) > 0, 'a Blosc header is malformed');
  const body =
    item(lead, 2) & BloscFlag.plain
      ? [content]
      : arranged(bloscBlocks(content, lead, blockBytes, recipe), order);
  recipe.finish();
  order.finish();
  const chunkBytes = 16 + sum(body.map(({ length }) => length));
  const sizes = [content.length, blockBytes, chunkBytes].map(word);
  return joined([lead, ...sizes, ...body, tail], mostBytes);
};
