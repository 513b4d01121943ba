// Finds the numeric arrays of a MATLAB variable, in structures and cells too, without reading their data.
import { product } from '../../layout/box.js';
import type { ByteSource } from '../../layout/byte-source.js';
import type { StoredArray } from '../arrays/stored-array.js';
import { Unreadable, inByteOrder, readBuffer, sampleType } from '../reading.js';

export const HEADER_BYTES = 128;
export const TAG_BYTES = 8;
export const MATRIX = 14;
export const COMPRESSED = 15;
export const ArrayClass = {
  cell: 1,
  structure: 2,
  object: 3,
  text: 4,
  double: 6,
  uint64: 15,
} as const;

const COMPLEX_FLAG = 0x800;
const WINDOW_BYTES = 16 * 1024;
const MAX_NAMES_BYTES = 1024 * 1024;
const MAX_DEPTH = 16;
const MAX_ELEMENTS = 2 ** 20;
/** What is shorter holds nothing to model or to show. */
const LEAST_NESTED_BYTES = 1024;

/** MATLAB stores whole numbers in the narrowest type that holds them, whatever their class. */
const SAMPLES = new Map([
  [1, sampleType('signed', 8)],
  [2, sampleType('unsigned', 8)],
  [3, sampleType('signed', 16)],
  [4, sampleType('unsigned', 16)],
  [5, sampleType('signed', 32)],
  [6, sampleType('unsigned', 32)],
  [7, sampleType('float', 32)],
  [9, sampleType('float', 64)],
  [12, sampleType('signed', 64)],
  [13, sampleType('unsigned', 64)],
]);

interface Element {
  type: number;
  /** Of its data. */
  offset: number;
  length: number;
  next: number;
}

interface Outline {
  name: string;
  flags: number;
  /** The slowest first. */
  sizes: number[];
  /** With its tag. */
  bytes: number;
  contents: number;
}

export class MatrixReader {
  private window: { start: number; bytes: Buffer } = { start: 0, bytes: Buffer.alloc(0) };
  private elements = 0;

  constructor(
    private readonly source: ByteSource,
    private readonly bigEndian: boolean,
    /** How far it reads ahead. An archive would have to rebuild the compressed bytes beside a tag. */
    private readonly windowBytes = WINDOW_BYTES,
  ) {}

  elementAt(start: number): Element {
    if (++this.elements > MAX_ELEMENTS) throw new Unreadable('It has too many elements.');
    const [first = 0, second = 0] = this.numbers(start, 2);
    // An element of up to four bytes has its length, and its data, inside its tag.
    const [type, shortLength] = [first & 0xffff, first >>> 16];
    if (shortLength > 0)
      return { type, offset: start + TAG_BYTES / 2, length: shortLength, next: start + TAG_BYTES };
    const padded = type === COMPRESSED ? second : Math.ceil(second / TAG_BYTES) * TAG_BYTES;
    return { type, offset: start + TAG_BYTES, length: second, next: start + TAG_BYTES + padded };
  }

  outline(start: number): Outline {
    const whole = this.elementAt(start);
    if (whole.type !== MATRIX) throw new Unreadable('One of its variables is no array.');
    const flags = this.elementAt(whole.offset);
    const sizes = this.elementAt(flags.next);
    const name = this.elementAt(sizes.next);
    return {
      name: this.text(name),
      flags: this.numbers(flags.offset, 1)[0] ?? 0,
      sizes: this.numbers(sizes.offset, Math.min(sizes.length, WINDOW_BYTES) >> 2).reverse(),
      bytes: TAG_BYTES + whole.length,
      contents: name.next,
    };
  }

  /** Those of the variable that the source starts with, as far as it can be read. */
  arrays(): StoredArray[] {
    const arrays: StoredArray[] = [];
    try {
      this.collect(0, undefined, 0, arrays);
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
    }
    return arrays;
  }

  private collect(
    start: number,
    path: string | undefined,
    depth: number,
    found: StoredArray[],
  ): void {
    const outline = this.outline(start);
    const name = path ?? outline.name;
    const arrayClass = outline.flags & 0xff;
    if (arrayClass >= ArrayClass.double && arrayClass <= ArrayClass.uint64) {
      const real = this.elementAt(outline.contents);
      found.push(...this.numeric(name, outline.sizes, real));
      if (outline.flags & COMPLEX_FLAG)
        found.push(...this.numeric(`imag(${name})`, outline.sizes, this.elementAt(real.next)));
    } else if (arrayClass <= ArrayClass.object && depth < MAX_DEPTH) {
      const { first, nameOf } = this.innerNames(name, arrayClass, outline);
      for (let [at, index] = [first, 0]; at < start + outline.bytes; index++) {
        const { length, next } = this.elementAt(at);
        if (length >= LEAST_NESTED_BYTES) this.collect(at, nameOf(index), depth + 1, found);
        at = next;
      }
    }
  }

  private numeric(name: string, sizes: number[], { type, offset, length }: Element): StoredArray[] {
    const sample = SAMPLES.get(type);
    if (!sample || (product(sizes) * sample.bits) / 8 !== length) return [];
    const elementBytes = sample.bits / 8;
    return [
      {
        name,
        sizes,
        elementBytes,
        sample: inByteOrder(sample, this.bigEndian),
        storage: { offset },
      },
    ];
  }

  /** Where the arrays inside a cell array or a structure start, and what MATLAB calls each. */
  private innerNames(
    name: string,
    arrayClass: number,
    { contents, sizes }: Outline,
  ): { first: number; nameOf(index: number): string } {
    if (arrayClass === ArrayClass.cell)
      return { first: contents, nameOf: (at) => `${name}{${at + 1}}` };
    const width = this.elementAt(
      arrayClass === ArrayClass.object ? this.elementAt(contents).next : contents,
    );
    const names = this.elementAt(width.next);
    const [step = 1] = this.numbers(width.offset, 1);
    const [text, count] = [this.text(names), Math.floor(names.length / step)];
    return {
      first: names.next,
      nameOf(index) {
        const [field] = text.slice((index % count) * step).split('\0', 1);
        return `${name}${product(sizes) > 1 ? `(${Math.floor(index / count) + 1})` : ''}.${field}`;
      },
    };
  }

  private bytes(offset: number, length: number): Buffer {
    const { start, bytes } = this.window;
    if (offset >= start && offset + length <= start + bytes.length)
      return bytes.subarray(offset - start, offset - start + length);
    this.window = {
      start: offset,
      bytes: readBuffer(this.source, offset, Math.max(length, this.windowBytes)),
    };
    if (this.window.bytes.length < length) throw new Unreadable('It ends inside a variable.');
    return this.window.bytes.subarray(0, length);
  }

  private text({ offset, length }: Element): string {
    return this.bytes(offset, Math.min(length, MAX_NAMES_BYTES)).toString('latin1');
  }

  private numbers(offset: number, count: number): number[] {
    const bytes = this.bytes(offset, 4 * count);
    return Array.from({ length: count }, (_, index) =>
      this.bigEndian ? bytes.readUInt32BE(4 * index) : bytes.readUInt32LE(4 * index),
    );
  }
}
