// What the header of a Blosc 1 chunk says about its blocks and streams.
import { copyBytes } from '../../base/bytes.js';
import { zlibFilter } from '../deflate/filters.js';
import { MAX_STREAMS, cut, lz4Blocks, type StreamCodec } from '../lz4/streams.js';
import { reorderings } from '../reorder/native.js';

const Flag = { byteShuffle: 1, plain: 2, bitShuffle: 4, unsplit: 16 };
const CODEC_SHIFT = 5;
const CODEC_NAMES = ['BloscLZ', 'LZ4', 'Snappy', 'zlib', 'Zstandard'];
const NEWEST_VERSION = 2;
const MAX_SPLITS = 16;
const MIN_SPLIT_BYTES = 128;

function fill(content: Uint8Array, decoded: Uint8Array): void {
  if (decoded.length !== content.length) throw new Error('it does not hold as much as it says');
  copyBytes(decoded, content);
}

const zlibStreams: StreamCodec = {
  decode: (stored, content) => fill(content, zlibFilter.decode(stored, [], content.length)),
  unwrap(stored, content, earlier) {
    const unwrapped = zlibFilter.unwrap(stored, [], content.length, earlier);
    fill(content, unwrapped.content);
    return unwrapped.recipe;
  },
  rebuild: (content, recipe, mostBytes) => zlibFilter.rebuild(content, [], recipe, mostBytes),
};

const CODECS: Partial<Record<string, StreamCodec>> = { LZ4: lz4Blocks, zlib: zlibStreams };

export class Layout {
  private readonly flags: number;
  private readonly elementBytes: number;

  /** `lead` is the header's first four bytes. */
  constructor(
    readonly lead: Uint8Array,
    readonly blockBytes: number,
  ) {
    const [version = 0, , flags = 0, elementBytes = 0] = lead;
    if (version > NEWEST_VERSION) throw new Error('it is not in the format of Blosc 1');
    if (elementBytes === 0) throw new Error('its elements have no size');
    this.flags = flags;
    this.elementBytes = elementBytes;
  }

  /** The content follows the header as it is, whatever else the flags say. */
  get isPlain(): boolean {
    return this.has(Flag.plain);
  }

  get codecName(): string {
    return CODEC_NAMES[this.flags >> CODEC_SHIFT] ?? 'an unknown codec';
  }

  get codec(): StreamCodec {
    const codec = CODECS[this.codecName];
    if (!codec) throw new Error(`it is compressed with ${this.codecName}`);
    return codec;
  }

  /** Cuts shuffled content into blocks, and those into streams. */
  blocksOf(shuffled: Uint8Array): Uint8Array[][] {
    const { blockBytes, elementBytes } = this;
    const isSplit =
      !this.has(Flag.unsplit) &&
      elementBytes <= MAX_SPLITS &&
      blockBytes >= MIN_SPLIT_BYTES * elementBytes;
    const splits = isSplit ? elementBytes : 1;
    if (blockBytes % splits !== 0) throw new Error('its blocks do not hold whole elements');
    return cut(shuffled, blockBytes, MAX_STREAMS / splits).map((block) =>
      block.length < blockBytes ? [block] : cut(block, blockBytes / splits),
    );
  }

  shuffle(content: Uint8Array): Uint8Array {
    return this.reorder(false, content);
  }

  unshuffle(shuffled: Uint8Array): Uint8Array {
    return this.reorder(true, shuffled);
  }

  private has(flag: number): boolean {
    return (this.flags & flag) !== 0;
  }

  private reorder(undoes: boolean, input: Uint8Array): Uint8Array {
    const movesBytes = this.has(Flag.byteShuffle) && this.elementBytes > 1;
    if (!movesBytes && !this.has(Flag.bitShuffle)) return input;
    const reordering = reorderings()[movesBytes ? 'shuffleBytes' : 'shuffleBits'];
    const output = Buffer.allocUnsafeSlow(input.length);
    cut(input, this.blockBytes).forEach((block, index) => {
      const start = index * this.blockBytes;
      reordering(undoes, block, output.subarray(start, start + block.length), this.elementBytes);
    });
    return output;
  }
}
