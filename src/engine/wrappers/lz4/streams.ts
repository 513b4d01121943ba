// Blosc and HDF5's LZ4 filter both cut a chunk into streams, each of which is compressed unless that
// gains nothing. See "Streams" in docs/format/lz4.md.
import { addon } from '../../base/addon.js';
import { copyBytes } from '../../base/bytes.js';
import { NO_RECIPE } from '../filter.js';
import { FieldReader, sizedField } from '../recipe-fields.js';

export const MAX_STREAMS = 131_072;

/** The size of a stream's content is known beforehand, so `decode` and `unwrap` fill `content`. */
export interface StreamCodec {
  decode(stored: Uint8Array, content: Uint8Array): void;
  /** Returns the recipe, which is never empty. `earlier` may be. */
  unwrap(stored: Uint8Array, content: Uint8Array, earlier: Uint8Array): Uint8Array;
  rebuild(content: Uint8Array, recipe: Uint8Array, mostBytes: number): Uint8Array;
}

export interface Stream {
  stored: Uint8Array;
  /** Where its content goes. */
  content: Uint8Array;
}

interface Lz4Functions {
  decodeLz4Block: StreamCodec['decode'];
  writeLz4Recipe: StreamCodec['unwrap'];
  rebuildLz4Block: StreamCodec['rebuild'];
}

const lz4 = (): Lz4Functions => addon<Lz4Functions>();

export const lz4Blocks: StreamCodec = {
  decode: (stored, content) => lz4().decodeLz4Block(stored, content),
  unwrap(stored, content, earlier) {
    lz4().decodeLz4Block(stored, content);
    return lz4().writeLz4Recipe(stored, content, earlier);
  },
  rebuild: (content, recipe, mostBytes) => lz4().rebuildLz4Block(content, recipe, mostBytes),
};

export function take(stored: Uint8Array, start: number, length: number): Uint8Array {
  if (start + length > stored.length) throw new Error('it ends too soon');
  return stored.subarray(start, start + length);
}

export function joinWithin(parts: Uint8Array[], mostBytes: number): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  if (length > mostBytes) throw new Error('it is longer than it should be');
  return Buffer.concat(parts, length);
}

/** Cuts bytes into pieces of one size, but for a shorter last one. */
export function cut(bytes: Uint8Array, size: number, mostPieces = MAX_STREAMS): Uint8Array[] {
  const count = bytes.length === 0 ? 0 : Math.ceil(bytes.length / size);
  if (count > mostPieces) throw new Error('it has too many blocks');
  return Array.from({ length: count }, (_, at) => bytes.subarray(at * size, (at + 1) * size));
}

const isPlain = ({ stored, content }: Stream): boolean => stored.length === content.length;

export function decodeStreams(codec: StreamCodec, streams: Stream[]): void {
  for (const stream of streams) {
    if (isPlain(stream)) copyBytes(stream.stored, stream.content);
    else codec.decode(stream.stored, stream.content);
  }
}

/** Decodes the streams, and returns their recipes as a list. `earlier` is another such list. */
export function unwrapStreams(
  codec: StreamCodec,
  streams: Stream[],
  earlier: Uint8Array = NO_RECIPE,
): Uint8Array {
  let guess: Uint8Array = NO_RECIPE;
  for (const list = new FieldReader(earlier); !list.isAtEnd;) {
    const recipe = list.sized();
    if (recipe.length > 0) guess = recipe;
  }
  decodeStreams(codec, streams.filter(isPlain));
  const recipes = streams.map((stream) =>
    isPlain(stream) ? NO_RECIPE : (guess = codec.unwrap(stream.stored, stream.content, guess)),
  );
  return Buffer.concat(recipes.flatMap(sizedField));
}

/** Returns each stream's stored bytes. */
export function rebuildStreams(
  codec: StreamCodec,
  contents: Uint8Array[],
  recipes: Uint8Array,
  mostBytes: number,
): Uint8Array[] {
  const list = new FieldReader(recipes);
  const streams = contents.map((content) => {
    const recipe = list.sized();
    const stored = recipe.length === 0 ? content : codec.rebuild(content, recipe, mostBytes);
    mostBytes -= stored.length;
    if (mostBytes < 0) throw new Error('it is longer than it should be');
    return stored;
  });
  if (!list.isAtEnd) throw new Error('its recipe has bytes left over');
  return streams;
}

export function word(value: number, order: 'LE' | 'BE' = 'LE'): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes[`writeUInt32${order}`](value);
  return bytes;
}
