// The filters `zlib` and `gzip` of docs/format/gzip.md.
import { gzipTrailer } from '../gzip/recipe.js';
import { rebuildBlocks } from '../gzip/script.js';
import { Reader } from '../readers.js';
import { must } from '../refusal.js';
import type { Rebuild } from './filter.js';

const ADLER_MODULUS = 65_521;

function zlibTrailer(content: Buffer): Buffer {
  let [low, high] = [1, 0];
  for (const byte of content) {
    low = (low + byte) % ADLER_MODULUS;
    high = (high + low) % ADLER_MODULUS;
  }
  const trailer = Buffer.alloc(4);
  trailer.writeUInt16BE(low, trailer.writeUInt16BE(high));
  return trailer;
}

function endingWith(trailer: (content: Buffer) => Buffer): Rebuild {
  return (content, _, recipe, mostBytes) => {
    const reader = new Reader(recipe);
    const [header, tail] = [reader.sized(), reader.sized()];
    const script = recipe.subarray(tail.byteOffset + tail.length - recipe.byteOffset);
    const stored = [header, rebuildBlocks(script, content, 0), trailer(content), tail];
    const chunk = Buffer.concat(stored);
    must(chunk.length <= mostBytes, 'a chunk is too long');
    return chunk;
  };
}

export const zlib = endingWith(zlibTrailer);
export const gzip = endingWith(gzipTrailer);
