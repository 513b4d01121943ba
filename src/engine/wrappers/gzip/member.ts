/** What surrounds a deflate stream in a gzip file (RFC 1952). */
import type { ByteSource } from '../../layout/byte-source.js';
import { BrokenWrapping } from '../wrapper.js';

export const GZIP_MAGIC = Buffer.from([0x1f, 0x8b, 0x08]);
export const TRAILER_BYTES = 8;

const FIXED_HEADER_BYTES = 10;
const FLAGS_AT = 3;
const EXTRA_FLAGS_AT = 8;
const Flag = { headerCrc: 2, extra: 4, name: 8, comment: 16, reserved: 0xe0 } as const;
const LEVEL_OF_EXTRA_FLAGS = new Map([
  [2, 9],
  [4, 1],
]);
const USUAL_LEVEL = 6;

/** The header that htslib gives every BGZF block, up to the block's size. */
export const BGZF_START = Buffer.from('1f8b08040000000000ff060042430200', 'hex');
export const BGZF_HEADER_BYTES = BGZF_START.length + 2;
export const MAX_BGZF_BLOCK_BYTES = 65_536;

export function startsAsGzip(head: Uint8Array): boolean {
  return GZIP_MAGIC.equals(head.subarray(0, GZIP_MAGIC.length));
}

/** The length of the header that `bytes` start with, if they hold all of it. */
export function headerLength(bytes: Uint8Array): number | undefined {
  const flags = bytes[FLAGS_AT] ?? 0;
  if (flags & Flag.reserved) throw new BrokenWrapping('its header has unknown flags');
  let length = FIXED_HEADER_BYTES;
  if (flags & Flag.extra) length += 2 + (bytes[length] ?? 0) + 256 * (bytes[length + 1] ?? 0);
  for (const text of [Flag.name, Flag.comment]) {
    if (!(flags & text)) continue;
    const end = bytes.indexOf(0, length);
    if (end < 0) return undefined;
    length = end + 1;
  }
  if (flags & Flag.headerCrc) length += 2;
  return length <= bytes.length ? length : undefined;
}

/** The compression level that a file's first header hints at. */
export function hintedLevel(file: ByteSource): number {
  return LEVEL_OF_EXTRA_FLAGS.get(file.read(EXTRA_FLAGS_AT, 1)[0] ?? 0) ?? USUAL_LEVEL;
}

export function trailerOf(crc: number, contentBytes: number): Buffer {
  const trailer = Buffer.alloc(TRAILER_BYTES);
  trailer.writeUInt32LE(contentBytes % 2 ** 32, trailer.writeUInt32LE(crc));
  return trailer;
}

export function bgzfHeader(blockBytes: number): Buffer {
  const header = Buffer.concat([BGZF_START], BGZF_HEADER_BYTES);
  header.writeUInt16LE(blockBytes - 1, BGZF_START.length);
  return header;
}
