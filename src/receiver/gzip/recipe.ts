// The recipes of docs/format/gzip.md.
import { crc32 } from 'node:zlib';
import { decode } from 'cborg';
import { MIB } from '../limits.js';
import { Reader } from '../readers.js';
import { asBytes, asCount, asList, must } from '../refusal.js';
import { MAX_HISTORY, rebuildBlocks } from './script.js';

export const MAX_RECIPE_BYTES = 64 * MIB;
const [MAX_CONTENT_BYTES, MAX_REBUILT_BYTES] = [16 * MIB, 32 * MIB];
const Wrapping = { none: 0, trailer: 1, bgzf: 2 };
const BGZF_HEADER = Buffer.from('1f8b08040000000000ff060042430200', 'hex');

export interface Content {
  size: number;
  read(offset: number, length: number): Buffer;
}

export function gzipTrailer(content: Buffer): Buffer {
  const trailer = Buffer.alloc(8);
  trailer.writeUInt32LE(content.length, trailer.writeUInt32LE(crc32(content)));
  return trailer;
}

function wrapped(wrapping: number, blocks: Buffer, content: Buffer): Buffer {
  if (wrapping === Wrapping.none) return blocks;
  const trailer = gzipTrailer(content);
  if (wrapping === Wrapping.trailer) return Buffer.concat([blocks, trailer]);
  const member = Buffer.concat([BGZF_HEADER, Buffer.alloc(2), blocks, trailer]);
  member.writeUInt16LE(asCount(member.length - 1, 0xffff), BGZF_HEADER.length);
  return member;
}

function* rebuildSegment(parts: unknown[], window: Buffer, history: number): Generator<Buffer> {
  must(history === 0 || parts.every((part) => typeof part !== 'number'), 'history is needless');
  for (const part of parts) {
    if (typeof part === 'number') {
      yield window.subarray(0, asCount(part, window.length));
      window = window.subarray(part);
      continue;
    }
    if (part instanceof Uint8Array) {
      yield asBytes(part);
      continue;
    }
    const [wrapping, length, script] = asList(part);
    const own = window.subarray(0, history + asCount(length, window.length - history));
    const blocks = rebuildBlocks(asBytes(script), own, history);
    yield wrapped(asCount(wrapping, Wrapping.bgzf), blocks, own.subarray(history));
    [window, history] = [window.subarray(own.length), 0];
  }
  must(window.length === 0, 'a segment leaves content unused');
}

/** The bytes of a gzip file, a part at a time. */
export function* rebuildGzip(recipe: Buffer, content: Content): Generator<Buffer> {
  const reader = new Reader(recipe);
  let used = 0;
  while (!reader.atEnd) {
    const history = asCount(reader.bits(32), Math.min(MAX_HISTORY, used));
    const contentBytes = asCount(reader.bits(32), Math.min(MAX_CONTENT_BYTES, content.size - used));
    let bytesDue = asCount(reader.bits(32), MAX_REBUILT_BYTES);
    const parts = asList(decode(reader.bytes(reader.bits(32))));
    const window = content.read(used - history, history + contentBytes);
    for (const bytes of rebuildSegment(parts, window, history)) {
      bytesDue -= bytes.length;
      must(bytesDue >= 0, 'a segment yields too much');
      yield bytes;
    }
    must(bytesDue === 0, 'a segment yields too little');
    used += contentBytes;
  }
  must(used === content.size, 'a recipe leaves content unused');
}
