// Zip and Zip64, and so NumPy's `.npz`.
import type { ByteSource } from '../layout/byte-source.js';
import {
  Unreadable,
  bounded,
  readBuffer,
  readExactly,
  startsWith,
  uint64At,
  type Member,
  type Reading,
  type Recogniser,
} from './reading.js';

const Signature = {
  local: 'PK\x03\x04',
  central: 'PK\x01\x02',
  end: 'PK\x05\x06',
  locator: 'PK\x06\x07',
} as const;
const Bytes = { local: 30, central: 46, end: 22, locator: 20, end64: 56 } as const;
const MAX_COMMENT_BYTES = 65_535;
const MAX_DIRECTORY_BYTES = 128 * 1024 * 1024;
/** Stands for a number that is in the Zip64 field. */
const ELSEWHERE = 0xffff_ffff;
const ZIP64_FIELD = 1;
const Method = { stored: 0, deflated: 8 } as const;
const Flag = { encrypted: 1, sizesFollow: 8 } as const;

interface Entry {
  name: string;
  flags: number;
  method: number;
  contentBytes: number;
  length: number;
  /** Where its local header lies. */
  start: number;
}

/** Puts the Zip64 field's numbers in the places of those that did not fit. */
function widened(numbers: number[], extra: Buffer): number[] {
  let at = 0;
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== ZIP64_FIELD)
    at += 4 + extra.readUInt16LE(at + 2);
  at += 4;
  return numbers.map((value) =>
    value === ELSEWHERE && at + 8 <= extra.length ? uint64At(extra, (at += 8) - 8) : value,
  );
}

function directoryOf(source: ByteSource): Buffer | undefined {
  for (const commentBytes of [0, MAX_COMMENT_BYTES]) {
    const tailBytes = Math.min(source.size, Bytes.locator + Bytes.end + commentBytes);
    const tail = readBuffer(source, source.size - tailBytes, tailBytes);
    const end = tail.lastIndexOf(Signature.end, -Bytes.end, 'latin1');
    if (end < Bytes.locator) continue;
    let [length, offset] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
    if (startsWith(tail, Signature.locator, end - Bytes.locator)) {
      const at = bounded('directory', uint64At(tail, end - Bytes.locator + 8), 0);
      const end64 = readExactly(source, at, Bytes.end64);
      [length, offset] = [uint64At(end64, 40), uint64At(end64, 48)];
    }
    const directory = readBuffer(source, offset, Math.min(length, MAX_DIRECTORY_BYTES));
    if (startsWith(directory, Signature.central)) return directory;
  }
  return undefined;
}

/** The fields that both kinds of header have, from the flags on, and the name that follows. */
function entryIn(fields: Buffer, nameAt: number, start: number): Entry {
  const extraAt = nameAt + fields.readUInt16LE(20);
  const extra = fields.subarray(extraAt, extraAt + fields.readUInt16LE(22));
  const stated = [fields.readUInt32LE(16), fields.readUInt32LE(12), start];
  const [contentBytes = 0, length = 0, wideStart = 0] = widened(stated, extra);
  const name = fields.toString('utf8', nameAt, extraAt).replaceAll('\\', '/');
  const [flags, method] = [fields.readUInt16LE(0), fields.readUInt16LE(2)];
  return { name, flags, method, contentBytes, length, start: wideStart };
}

function listedEntries(directory: Buffer): Entry[] {
  const FLAGS_AT = 8;
  const entries: Entry[] = [];
  for (let rest = directory; rest.length >= Bytes.central && startsWith(rest, Signature.central);) {
    entries.push(entryIn(rest.subarray(FLAGS_AT), Bytes.central - FLAGS_AT, rest.readUInt32LE(42)));
    rest = rest.subarray(
      [28, 30, 32].reduce((end, at) => end + rest.readUInt16LE(at), Bytes.central),
    );
  }
  return entries.sort((a, b) => a.start - b.start);
}

function dataOffset(source: ByteSource, start: number): number | undefined {
  const header = readBuffer(source, start, Bytes.local);
  if (header.length < Bytes.local || !startsWith(header, Signature.local)) return undefined;
  return start + Bytes.local + header.readUInt16LE(26) + header.readUInt16LE(28);
}

/** A file that was cut off has lost its directory, but each member has a header of its own. */
function* walkedEntries(source: ByteSource): Generator<Entry> {
  const FLAGS_AT = 6;
  for (let start = 0, offset; (offset = dataOffset(source, start)) !== undefined;) {
    const fields = readExactly(source, start + FLAGS_AT, offset - start - FLAGS_AT);
    const entry = { ...entryIn(fields, Bytes.local - FLAGS_AT, 0), start };
    if (entry.flags & Flag.sizesFollow) return;
    yield entry;
    start = offset + entry.length;
  }
}

function canBeOpened({ flags, method }: Entry): boolean {
  return !(flags & Flag.encrypted) && (method === Method.stored || method === Method.deflated);
}

function* membersOf(source: ByteSource, entries: Iterable<Entry>): Generator<Member> {
  for (const entry of entries) {
    const { name, length, contentBytes } = entry;
    const offset = canBeOpened(entry) && !name.endsWith('/') && dataOffset(source, entry.start);
    if (!offset) continue;
    const stream = entry.method === Method.deflated ? 'deflate' : undefined;
    yield { name, offset, length: Math.min(length, source.size - offset), stream, contentBytes };
  }
}

function readZip(source: ByteSource): Reading {
  const directory = directoryOf(source);
  const entries = directory && listedEntries(directory);
  const shut = entries?.find((entry) => !canBeOpened(entry));
  const why = shut && shut.flags & Flag.encrypted ? 'encrypted' : 'not compressed with deflate';
  const reason = shut && `Some of its members stay as they are, because they are ${why}.`;
  if (shut && !entries?.some((entry) => entry.length > 0 && canBeOpened(entry)))
    throw new Unreadable(reason);
  return { reason, members: () => membersOf(source, entries ?? walkedEntries(source)) };
}

export const recogniseZip: Recogniser = (head, probe) =>
  startsWith(head, Signature.local)
    ? { kind: 'other', format: 'ZIP', read: () => readZip(probe) }
    : undefined;
