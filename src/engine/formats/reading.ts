import { isDamage } from '../base/errors.js';
import type { ByteSource, Probe } from '../layout/byte-source.js';
import type { DataKind } from '../layout/data-kinds.js';
import type { SampleType } from '../layout/shape.js';
import type { StreamName } from '../wrappers/registry.js';
import type { Facts } from './facts.js';
import type { Recognition } from './recognition.js';

export const MAX_TEXT_HEADER_BYTES = 1024 * 1024;
export const MAX_EVENT_FILE_BYTES = 16 * 1024 * 1024;

/** What a format's reader finds. The facts wait until a viewer asks for them. */
export interface Reading extends Partial<Recognition> {
  facts?: () => Facts;
  /** Why samples that are modelled have no view. */
  unviewable?: string;
  /** For a viewer, in the place of `facts`: where a file has several arrays, or one that lies in chunks. */
  arrays?: () => NamedArray[];
  /** In the order of the file. The list may end in `Unreadable`. */
  members?: () => Iterable<Member>;
}

/** Samples that lie in a file in another form, as if they lay there plainly. */
export interface SampleSource extends ByteSource {
  /** Where in the file to look for one of its bytes. */
  storedAt(offset: number): number;
}

export interface NamedArray {
  name: string;
  bytes: number;
  /** Its regions lie in `samples`, if it has those. It may throw `Unreadable`. */
  view(): Reading & { samples?: SampleSource; sidecars?: string[] };
}

/** A range of a file that is a file itself, or a compressed stream. */
export interface Member {
  /** A path, for its neighbours and for a viewer. */
  name: string;
  offset: number;
  length: number;
  /** How it is compressed, if it is. */
  stream?: StreamName;
  /** What the file says that the stream holds. */
  contentBytes?: number;
  /** Where its content is no file of its own, but a part of this one's format. */
  match?(content: Probe): Match;
}

/** A file that is known to be of a format, and is yet to be parsed. */
export interface Match {
  kind: DataKind;
  format: string;
  /** The name of the file beside it that holds its header. */
  headerFile?: string;
  read(): Reading;
}

/** Looks at a file's first bytes, and says whether it is of one format. */
export type Recogniser = (head: Buffer, probe: Probe) => Match | undefined;

/** Why a file's samples cannot be modelled. The message is a sentence, and never quotes the file. */
export class Unreadable extends Error {}

/** A neighbour that cannot be read is reported under its own name, and must not fail this file. */
export function unlessUnreadable<T>(readNeighbour: () => T): T | undefined {
  try {
    return readNeighbour();
  } catch (error) {
    if (isDamage(error)) throw error;
    return undefined;
  }
}

export function readBuffer(source: ByteSource, offset: number, length: number): Buffer {
  const available = Math.min(length, source.size - offset);
  if (available <= 0) return Buffer.alloc(0);
  const bytes = source.read(offset, available);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function readExactly(source: ByteSource, offset: number, length: number): Buffer {
  const bytes = readBuffer(source, offset, length);
  if (bytes.length < length) throw new Unreadable('The file ends inside its header.');
  return bytes;
}

/** Checks a count or an offset that a header claims. */
export function bounded(
  what: string,
  value: number | undefined,
  least: number,
  most: number = Number.MAX_SAFE_INTEGER,
): number {
  if (value === undefined || !Number.isInteger(value) || value < least || value > most) {
    throw new Unreadable(`Its ${what} is missing or out of range.`);
  }
  return value;
}

export function startsWith(bytes: Buffer, text: string, offset = 0): boolean {
  for (let index = 0; index < text.length; index++) {
    if (bytes[offset + index] !== text.charCodeAt(index)) return false;
  }
  return true;
}

/** Windows editors and PowerShell save text so, and none of the text formats allows it. */
export function utf16Reason(head: Buffer): string | undefined {
  const isUtf16 = startsWith(head, '\xff\xfe') || startsWith(head, '\xfe\xff');
  return isUtf16 ? 'It is saved as UTF-16, which its format does not allow.' : undefined;
}

export function sampleType(
  encoding: SampleType['encoding'],
  bits: SampleType['bits'],
  bigEndian = false,
): SampleType {
  return { encoding, bits, bigEndian: bigEndian && bits > 8 };
}

export function inByteOrder({ encoding, bits }: SampleType, bigEndian: boolean): SampleType {
  return sampleType(encoding, bits, bigEndian);
}

export function describeSample({ encoding, bits }: SampleType): string {
  return encoding === 'float' ? `${bits}-bit float` : `${bits}-bit`;
}

/** The `name = value` lines of a text header, unquoted, by lower-case name. The first of a name counts. */
export function fieldsOf(text: string, separator: '=' | ':'): Map<string, string> {
  const fields = new Map<string, string>();
  for (const line of text.split(/[\r\n]+/)) {
    const at = line.indexOf(separator);
    const name = line.slice(0, at).trim().toLowerCase();
    const value = line.slice(at + 1).trim();
    if (at > 0 && !fields.has(name)) fields.set(name, value.replace(/^"([^"]*)"$/, '$1'));
  }
  return fields;
}

/** A header's decimal number, or NaN. Some writers use their locale's decimal comma. */
export function decimal(text: string | undefined): number {
  return text?.trim() ? Number(text.replace(',', '.')) : NaN;
}

export function decimals(text: string | undefined): number[] {
  return text?.trim().split(/\s+/).map(decimal) ?? [];
}

const ZLIB_HEADER_BYTES = 2;

/** The deflate blocks of a zlib stream, and whatever follows them. */
export function zlibStream(
  offset: number,
  length: number,
): Pick<Member, 'offset' | 'length' | 'stream'> {
  return {
    offset: offset + ZLIB_HEADER_BYTES,
    length: length - ZLIB_HEADER_BYTES,
    stream: 'deflate',
  };
}

export function uint64At(bytes: Buffer, at: number): number {
  return Number(bytes.readBigUInt64LE(at));
}
