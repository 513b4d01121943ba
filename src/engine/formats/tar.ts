// The ustar, GNU, pax and old forms of tar.
import type { ByteSource } from '../layout/byte-source.js';
import { readBuffer, startsWith, type Member, type Recogniser } from './reading.js';

const BLOCK_BYTES = 512;
const Field = {
  name: [0, 100],
  size: [124, 136],
  checksum: [148, 156],
  prefix: [345, 500],
} as const;
const TYPE_AT = 156;
const MAGIC_AT = 257;
const POSIX_MAGIC = 'ustar\0';
const MAX_NOTE_BYTES = 64 * 1024;

const Type = { longName: 'L', attributes: 'x', sparse: 'S' } as const;
const FILE_TYPES = ['0', '\0', '7'];
/** Links, devices and folders have no data, whatever size they state. */
const EMPTY_TYPES = '123456';
/** A sparse file's header, and each block of its map, says whether another such block follows. */
const MORE_SPARSE_AT = { header: 482, map: 504 };

function textOf(bytes: Buffer): string {
  return bytes.toString().split('\0')[0] ?? '';
}

/** Octal digits or, for a large number, bytes behind a set high bit. */
function numberOf(field: Buffer): number {
  if ((field[0] ?? 0) < 0x80) return parseInt(textOf(field), 8);
  return field.subarray(1).reduce((value, byte) => value * 256 + byte, 0);
}

function isHeader(block: Buffer): boolean {
  if (block.length < BLOCK_BYTES) return false;
  const [from, to] = Field.checksum;
  const stated = numberOf(block.subarray(from, to));
  if (!(stated > 0)) return false;
  // The checksum's own bytes count as spaces. Some old writers added signed bytes.
  const bytes = Buffer.from(block.subarray(0, BLOCK_BYTES)).fill(' ', from, to);
  const sumOf = (values: Iterable<number>): number => [...values].reduce((a, b) => a + b, 0);
  return stated === sumOf(bytes) || stated === sumOf(new Int8Array(bytes));
}

function nameIn(header: Buffer): string {
  const name = textOf(header.subarray(...Field.name));
  const prefix =
    startsWith(header, POSIX_MAGIC, MAGIC_AT) && textOf(header.subarray(...Field.prefix));
  return prefix ? `${prefix}/${name}` : name;
}

function* membersOf(source: ByteSource): Generator<Member> {
  /** What the entries before a file say of it. */
  let stated: { name?: string; size?: string } = {};
  for (let offset = 0; ;) {
    const header = readBuffer(source, offset, BLOCK_BYTES);
    if (!isHeader(header)) return;
    offset += BLOCK_BYTES;
    const type = header.toString('latin1', TYPE_AT, TYPE_AT + 1);
    for (
      let more = type === Type.sparse && header[MORE_SPARSE_AT.header];
      more;
      offset += BLOCK_BYTES
    )
      more = readBuffer(source, offset, BLOCK_BYTES)[MORE_SPARSE_AT.map];

    const isNote = type === Type.longName || type === Type.attributes;
    const ownSize = EMPTY_TYPES.includes(type) ? 0 : numberOf(header.subarray(...Field.size));
    const size = isNote ? ownSize : Number(stated.size ?? ownSize);
    if (!Number.isSafeInteger(size) || size < 0) return;
    if (isNote) {
      const text = textOf(readBuffer(source, offset, Math.min(size, MAX_NOTE_BYTES)));
      const attribute = (key: string): string | undefined =>
        new RegExp(`^\\d+ ${key}=(.*)$`, 'm').exec(text)?.[1];
      const name = type === Type.longName ? text : attribute('path');
      stated = { name: name ?? stated.name, size: attribute('size') ?? stated.size };
    } else {
      const length = Math.min(size, source.size - offset);
      if (FILE_TYPES.includes(type)) yield { name: stated.name ?? nameIn(header), offset, length };
      stated = {};
    }
    offset += Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
  }
}

export const recogniseTar: Recogniser = (head, probe) =>
  isHeader(head)
    ? { kind: 'other', format: 'tar', read: () => ({ members: () => membersOf(probe) }) }
    : undefined;
