// LZ4 as numcodecs and HDF5's filter 32004 frame it. docs/format/lz4.md gives their recipes.
import { asBuffer } from '../../base/bytes.js';
import { NO_RECIPE, roomFor, type Filter } from '../filter.js';
import { FieldReader, numberField, sizedField } from '../recipe-fields.js';
import {
  cut,
  decodeStreams,
  joinWithin,
  lz4Blocks,
  rebuildStreams,
  take,
  unwrapStreams,
  word,
  type Stream,
} from './streams.js';

function sizedBlock(stored: Uint8Array, mostBytes: number): Stream {
  const contentBytes = asBuffer(take(stored, 0, 4)).readUInt32LE();
  return { stored: stored.subarray(4), content: roomFor(contentBytes, mostBytes) };
}

export const lz4Filter: Filter = {
  name: 'lz4',
  title: 'LZ4',
  decode(chunk, _, mostBytes) {
    const { stored, content } = sizedBlock(chunk, mostBytes);
    lz4Blocks.decode(stored, content);
    return content;
  },
  unwrap(chunk, _, mostBytes, earlier = NO_RECIPE) {
    const { stored, content } = sizedBlock(chunk, mostBytes);
    return { content, recipe: lz4Blocks.unwrap(stored, content, earlier) };
  },
  rebuild: (content, _, recipe, mostBytes) =>
    joinWithin([word(content.length), lz4Blocks.rebuild(content, recipe, mostBytes)], mostBytes),
};

interface Hdf5Framing {
  blockBytes: number;
  tail: Uint8Array;
}

const HDF5_HEADER_BYTES = 12;

function openHdf5(
  chunk: Uint8Array,
  mostBytes: number,
): Hdf5Framing & { content: Uint8Array; streams: Stream[] } {
  const header = asBuffer(take(chunk, 0, HDF5_HEADER_BYTES));
  const content = roomFor(Number(header.readBigUInt64BE()), mostBytes);
  const blockBytes = header.readUInt32BE(8);
  let at = HDF5_HEADER_BYTES;
  const streams = cut(content, blockBytes).map((block) => {
    const stored = take(chunk, at + 4, asBuffer(take(chunk, at, 4)).readUInt32BE());
    at += 4 + stored.length;
    return { stored, content: block };
  });
  return { blockBytes, tail: chunk.subarray(at), content, streams };
}

function readHdf5Recipe(recipe: Uint8Array): Hdf5Framing & { recipes: Uint8Array } {
  const fields = new FieldReader(recipe);
  return { blockBytes: fields.number(), tail: fields.sized(), recipes: fields.rest() };
}

export const hdf5Lz4Filter: Filter = {
  name: 'hdf5-lz4',
  title: 'LZ4',
  decode(chunk, _, mostBytes) {
    const { content, streams } = openHdf5(chunk, mostBytes);
    decodeStreams(lz4Blocks, streams);
    return content;
  },
  unwrap(chunk, _, mostBytes, earlier) {
    const { blockBytes, tail, content, streams } = openHdf5(chunk, mostBytes);
    const guesses = earlier?.length ? readHdf5Recipe(earlier).recipes : undefined;
    const recipes = unwrapStreams(lz4Blocks, streams, guesses);
    const recipe = Buffer.concat([numberField(blockBytes), ...sizedField(tail), recipes]);
    return { content, recipe };
  },
  rebuild(content, _, recipe, mostBytes) {
    const { blockBytes, tail, recipes } = readHdf5Recipe(recipe);
    const header = [0, content.length, blockBytes].map((value) => word(value, 'BE'));
    const blocks = rebuildStreams(lz4Blocks, cut(content, blockBytes), recipes, mostBytes);
    const body = blocks.flatMap((block) => [word(block.length, 'BE'), block]);
    return joinWithin([...header, ...body, tail], mostBytes);
  },
};
