// Chunks that are one zlib stream or one gzip member. docs/format/gzip.md gives their recipe.
import { crc32 } from 'node:zlib';
import { sourceOf } from '../../layout/byte-source.js';
import { MAX_CHUNK_BYTES, type Filter } from '../filter.js';
import { headerLength, hintedLevel, startsAsGzip, trailerOf } from '../gzip/member.js';
import { InflateStop, deflate } from '../gzip/native.js';
import { FieldReader, sizedField } from '../recipe-fields.js';

/** What surrounds the deflate blocks. */
interface Envelope {
  /** Throws if the bytes do not start with a header. */
  headerBytes(stored: Uint8Array): number;
  hintedLevel(header: Uint8Array): number;
  trailer(content: Uint8Array): Buffer;
}

interface Parts {
  header: Uint8Array;
  blocks: Uint8Array;
  tail: Uint8Array;
  content: Uint8Array;
}

/** The inflater wants room for a whole match beyond the content. */
const SLACK_BYTES = 1024;
const MAX_COPIED_BYTES = 4 * 1024 * 1024;
let room: Buffer | undefined;

/** Sizes are not known beforehand, so results are made in memory of which few pages are touched. */
function inRoom(mostBytes: number, fill: (room: Buffer) => number): Uint8Array {
  const used = room ?? Buffer.allocUnsafeSlow(MAX_CHUNK_BYTES + SLACK_BYTES);
  room = undefined;
  const result = used.subarray(0, fill(used.subarray(0, mostBytes + SLACK_BYTES)));
  if (result.length > mostBytes) throw new Error('it holds more than it should');
  if (result.length > MAX_COPIED_BYTES) return result;
  room = used;
  return Buffer.from(result);
}

function open(envelope: Envelope, stored: Uint8Array, mostBytes: number): Parts {
  const header = stored.subarray(0, envelope.headerBytes(stored));
  const rest = stored.subarray(header.length);
  const state = new Uint8Array(deflate().inflateStateBytes());
  let step = { stop: InflateStop.blockEnd as InflateStop, inputBit: 0, outputAt: 0 };
  const content = inRoom(mostBytes, (output) => {
    while (step.stop === InflateStop.blockEnd)
      step = deflate().inflateBlock(state, rest, step.inputBit, true, output, step.outputAt);
    return step.stop === InflateStop.streamEnd ? step.outputAt : output.length;
  });
  const blocks = rest.subarray(0, Math.ceil(step.inputBit / 8));
  const trailer = envelope.trailer(content);
  const end = blocks.length + trailer.length;
  if (end > rest.length) throw new Error('it ends too soon');
  if (!trailer.equals(rest.subarray(blocks.length, end)))
    throw new Error('its content does not match its own checksum');
  return { header, blocks, tail: rest.subarray(end), content };
}

function readRecipe(recipe: Uint8Array): Record<'header' | 'tail' | 'script', Uint8Array> {
  const fields = new FieldReader(recipe);
  return { header: fields.sized(), tail: fields.sized(), script: fields.rest() };
}

function deflateFilter(name: string, title: string, envelope: Envelope): Filter {
  return {
    name,
    title,
    decode: (stored, _, mostBytes) => open(envelope, stored, mostBytes).content,
    unwrap(stored, _, mostBytes, earlier) {
      const { header, blocks, tail, content } = open(envelope, stored, mostBytes);
      const script = deflate().writeDeflateScript(
        { blocks, startBit: 0, endBit: 8 * blocks.length, window: content, historyBytes: 0 },
        earlier?.length ? readRecipe(earlier).script : Uint8Array.of(envelope.hintedLevel(header)),
      );
      return {
        content,
        recipe: Buffer.concat([...sizedField(header), ...sizedField(tail), script]),
      };
    },
    rebuild(content, _, recipe, mostBytes) {
      const { header, tail, script } = readRecipe(recipe);
      const run = { window: content, historyBytes: 0 };
      return inRoom(mostBytes, (stored) => {
        stored.set(header);
        const end = Buffer.concat([envelope.trailer(content), tail]);
        const blocks = stored.subarray(header.length);
        const blockBytes = deflate().rebuildDeflateRun(script, run, blocks);
        blocks.set(end, blockBytes);
        return header.length + blockBytes + end.length;
      });
    },
  };
}

const [DEFLATE_METHOD, PRESET_DICTIONARY, HEADER_DIVISOR] = [8, 0x20, 31];
/** The likeliest level for each of the four that a zlib header tells apart. */
const HINTED_LEVELS = [1, 4, 6, 9];

export const zlibFilter = deflateFilter('zlib', 'deflate', {
  headerBytes([method = 0, flags = 0]) {
    if (method % 16 !== DEFLATE_METHOD || (256 * method + flags) % HEADER_DIVISOR !== 0)
      throw new Error('it is not a zlib stream');
    if (flags & PRESET_DICTIONARY) throw new Error('it needs a preset dictionary');
    return 2;
  },
  hintedLevel: ([, flags = 0]) => HINTED_LEVELS[flags >> 6] ?? 0,
  trailer(content) {
    const trailer = Buffer.alloc(4);
    trailer.writeUInt32BE(deflate().adler32(content));
    return trailer;
  },
});

export const gzipFilter = deflateFilter('gzip', 'gzip', {
  headerBytes(stored) {
    const length = startsAsGzip(stored) ? headerLength(stored) : undefined;
    if (length === undefined) throw new Error('it has no gzip header');
    return length;
  },
  hintedLevel: (header) => hintedLevel(sourceOf(header)),
  trailer: (content) => trailerOf(crc32(content), content.length),
});
