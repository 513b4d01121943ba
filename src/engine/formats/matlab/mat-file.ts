// Reads the values in a small, little-endian MAT-file of level 5.
import { inflateSync } from 'node:zlib';
import type { ByteSource } from '../../layout/byte-source.js';
import { readBuffer, startsWith } from '../reading.js';
import { ArrayClass, COMPRESSED, HEADER_BYTES, MATRIX, TAG_BYTES } from './matrices.js';

const VERSION_AND_ORDER = '\x00\x01IM';
const MAX_BYTES = 128 * 1024 * 1024;

const WIDE_TEXT_TYPES = [4, 17];
const NUMBER_READERS = new Map<number, (bytes: Buffer) => number>([
  [1, (bytes) => bytes.readInt8()],
  [2, (bytes) => bytes.readUInt8()],
  [3, (bytes) => bytes.readInt16LE()],
  [4, (bytes) => bytes.readUInt16LE()],
  [5, (bytes) => bytes.readInt32LE()],
  [6, (bytes) => bytes.readUInt32LE()],
  [7, (bytes) => bytes.readFloatLE()],
  [9, (bytes) => bytes.readDoubleLE()],
  [12, (bytes) => Number(bytes.readBigInt64LE())],
  [13, (bytes) => Number(bytes.readBigUInt64LE())],
]);

interface Element {
  type: number;
  data: Buffer;
}

function* elementsIn(bytes: Buffer): Generator<Element, undefined> {
  for (let at = 0; at + TAG_BYTES <= bytes.length;) {
    const type = bytes.readUInt16LE(at);
    // An element of up to four bytes has its length, and its data, inside its tag.
    const shortLength = bytes.readUInt16LE(at + 2);
    const start = at + (shortLength ? TAG_BYTES / 2 : TAG_BYTES);
    const end = start + (shortLength || bytes.readUInt32LE(at + TAG_BYTES / 2));
    yield { type, data: bytes.subarray(start, end) };
    at = type === COMPRESSED ? end : at + Math.ceil((end - at) / TAG_BYTES) * TAG_BYTES;
  }
}

/** One MATLAB array, parsed no further than it is asked. */
class MatArray {
  readonly #bytes: Buffer;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  /** An array's elements are its flags, its dimensions and its name, then its contents. */
  #open(): { arrayClass?: number; name: string; contents: Generator<Element, undefined> } {
    const contents = elementsIn(this.#bytes);
    const [flags, , name] = [contents.next().value, contents.next().value, contents.next().value];
    return { arrayClass: flags?.data[0], name: String(name?.data), contents };
  }

  get name(): string {
    return this.#open().name;
  }

  number(): number | undefined {
    const element = this.#open().contents.next().value;
    return element?.data.length ? NUMBER_READERS.get(element.type)?.(element.data) : undefined;
  }

  /** Its characters or, of a numeric array, its first number written out. */
  text(): string | undefined {
    const { arrayClass, contents } = this.#open();
    if (arrayClass !== ArrayClass.text) return this.number()?.toString();
    const element = contents.next().value;
    return element?.data.toString(WIDE_TEXT_TYPES.includes(element.type) ? 'utf16le' : 'utf8');
  }

  /** The fields of each member of a structure array. */
  *members(): Generator<Map<string, MatArray>, undefined> {
    const { arrayClass, contents } = this.#open();
    const width =
      arrayClass === ArrayClass.structure ? contents.next().value?.data.readUInt32LE() : undefined;
    const names = contents.next().value?.data;
    if (!width || !names) return;
    let member = new Map<string, MatArray>();
    let at = 0;
    for (const { data } of contents) {
      const [name = ''] = names.toString('latin1', at, (at += width)).split('\0');
      member.set(name, new MatArray(data));
      if (at < names.length) continue;
      yield member;
      [member, at] = [new Map(), 0];
    }
  }
}

/** A file's variables by name. Other kinds of MAT-file, such as version 7.3, yield none. */
export function readMatFile(source: ByteSource): Map<string, MatArray> {
  const variables = new Map<string, MatArray>();
  const header = readBuffer(source, 0, HEADER_BYTES);
  const isLevel5 = startsWith(header, VERSION_AND_ORDER, HEADER_BYTES - VERSION_AND_ORDER.length);
  if (!isLevel5 || source.size > MAX_BYTES) return variables;
  let room = MAX_BYTES;
  for (const stored of elementsIn(readBuffer(source, HEADER_BYTES, source.size))) {
    const [element] =
      stored.type === COMPRESSED
        ? elementsIn(inflateSync(stored.data, { maxOutputLength: room }))
        : [stored];
    if (element?.type !== MATRIX) continue;
    room -= element.data.length;
    const array = new MatArray(element.data);
    variables.set(array.name, array);
  }
  return variables;
}
