// A Blosc 1 chunk. docs/format/lz4.md gives its recipe.
import { asBuffer } from '../../base/bytes.js';
import { roomFor, type Filter } from '../filter.js';
import {
  decodeStreams,
  joinWithin,
  rebuildStreams,
  take,
  unwrapStreams,
  word,
  type Stream,
} from '../lz4/streams.js';
import { FieldReader, numberField, sizedField } from '../recipe-fields.js';
import { Layout } from './layout.js';

const WORD_BYTES = 4;
const HEADER_BYTES = 16;

interface Framing {
  layout: Layout;
  /** What follows the length that the header gives. */
  tail: Uint8Array;
  /** Each block's place among the stored ones, less its number. Threads store them as they finish. */
  shifts: number[];
}

interface Opened extends Framing {
  /** Unless the chunk is plain, decoding the streams fills this. */
  shuffled: Uint8Array;
  streams: Stream[];
}

const wordAt = (bytes: Uint8Array, at: number): number =>
  asBuffer(take(bytes, at, WORD_BYTES)).readUInt32LE();

function open(stored: Uint8Array, mostBytes: number): Opened {
  const layout = new Layout(take(stored, 0, WORD_BYTES), wordAt(stored, 8));
  const contentBytes = wordAt(stored, 4);
  const chunk = take(stored, 0, wordAt(stored, 12));
  const tail = stored.subarray(chunk.length);
  if (contentBytes > mostBytes) throw new Error('it holds more than it should');
  if (layout.isPlain) {
    if (chunk.length !== HEADER_BYTES + contentBytes) throw new Error('its sizes do not agree');
    return { layout, tail, shifts: [], shuffled: chunk.subarray(HEADER_BYTES), streams: [] };
  }

  const shuffled = roomFor(contentBytes, mostBytes);
  const blocks = layout.blocksOf(shuffled).map((contents, index) => {
    const start = wordAt(chunk, HEADER_BYTES + WORD_BYTES * index);
    let end = start;
    const streams = contents.map((content) => {
      const stream = { content, stored: take(chunk, end + WORD_BYTES, wordAt(chunk, end)) };
      end += WORD_BYTES + stream.stored.length;
      return stream;
    });
    return { index, start, end, streams };
  });
  const shifts = blocks.map(() => 0);
  let at = HEADER_BYTES + WORD_BYTES * blocks.length;
  for (const [place, block] of blocks.toSorted((a, b) => a.start - b.start).entries()) {
    if (block.start !== at) throw new Error('its blocks overlap or leave gaps');
    shifts[block.index] = place - block.index;
    at = block.end;
  }
  if (at !== chunk.length) throw new Error('its sizes do not agree');
  return { layout, tail, shifts, shuffled, streams: blocks.flatMap(({ streams }) => streams) };
}

function writeFraming({ layout, tail, shifts }: Framing): Uint8Array[] {
  const listed = shifts.slice(0, shifts.findLastIndex((shift) => shift !== 0) + 1);
  const zigzags = listed.map((shift) => numberField(shift < 0 ? -2 * shift - 1 : 2 * shift));
  const order = sizedField(Buffer.concat(zigzags));
  return [layout.lead, numberField(layout.blockBytes), ...sizedField(tail), ...order];
}

function readRecipe(recipe: Uint8Array): Record<'tail' | 'order' | 'recipes', Uint8Array> & {
  layout: Layout;
} {
  const fields = new FieldReader(recipe);
  const layout = new Layout(fields.bytes(WORD_BYTES), fields.number());
  return { layout, tail: fields.sized(), order: fields.sized(), recipes: fields.rest() };
}

/** Returns the blocks' numbers in the order in which they are stored. */
function readOrder(order: Uint8Array, count: number): number[] {
  const fields = new FieldReader(order);
  const indexes = new Array<number>(count).fill(-1);
  for (let index = 0; index < count; index++) {
    const zigzag = fields.isAtEnd ? 0 : fields.number();
    const place = index + (zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2);
    if (indexes[place] !== -1) throw new Error('its recipe puts a block out of place');
    indexes[place] = index;
  }
  if (!fields.isAtEnd) throw new Error('its recipe has bytes left over');
  return indexes;
}

/** Returns all that follows the header of a chunk that is not plain. */
function rebuildBlocks(
  content: Uint8Array,
  { layout, order, recipes }: ReturnType<typeof readRecipe>,
  mostBytes: number,
): Uint8Array[] {
  const contents = layout.blocksOf(layout.shuffle(content));
  const streams = rebuildStreams(layout.codec, contents.flat(), recipes, mostBytes);
  let taken = 0;
  const blocks = contents.map(({ length }) => streams.slice(taken, (taken += length)));
  const starts = Buffer.alloc(WORD_BYTES * blocks.length);
  const parts: Uint8Array[] = [starts];
  let at = HEADER_BYTES + starts.length;
  for (const index of readOrder(order, blocks.length)) {
    starts.writeUInt32LE(at, WORD_BYTES * index);
    for (const stream of blocks[index] ?? []) {
      parts.push(word(stream.length), stream);
      at += WORD_BYTES + stream.length;
    }
  }
  return parts;
}

export const bloscFilter: Filter = {
  name: 'blosc',
  title: 'Blosc',
  decode(stored, _, mostBytes) {
    const { layout, shuffled, streams } = open(stored, mostBytes);
    if (layout.isPlain) return shuffled;
    decodeStreams(layout.codec, streams);
    return layout.unshuffle(shuffled);
  },
  unwrap(stored, _, mostBytes, earlier) {
    const opened = open(stored, mostBytes);
    const { layout, shuffled, streams } = opened;
    const framing = writeFraming(opened);
    if (layout.isPlain) return { content: shuffled, recipe: Buffer.concat(framing) };
    const other = earlier?.length ? readRecipe(earlier) : undefined;
    const guesses = other?.layout.codecName === layout.codecName ? other.recipes : undefined;
    const recipe = Buffer.concat([...framing, unwrapStreams(layout.codec, streams, guesses)]);
    return { content: layout.unshuffle(shuffled), recipe };
  },
  rebuild(content, _, recipe, mostBytes) {
    const fields = readRecipe(recipe);
    const { layout, tail, order, recipes } = fields;
    if (layout.isPlain && order.length + recipes.length > 0)
      throw new Error('its recipe has bytes left over');
    const body = layout.isPlain ? [content] : rebuildBlocks(content, fields, mostBytes);
    const chunkBytes = body.reduce((sum, part) => sum + part.length, HEADER_BYTES);
    const sizes = [content.length, layout.blockBytes, chunkBytes].map((size) => word(size));
    return joinWithin([layout.lead, ...sizes, ...body, tail], mostBytes);
  },
};
