import type { SampleType } from '../../layout/shape.js';
import { decimal } from '../reading.js';
import { check, paddedTo8, textOf, type Cursor } from './cursor.js';
import type { Datatype } from './datatype.js';
import { sizeOf, type Reader } from './reader.js';

/** More than any recording has channels. */
export const MAX_VALUES = 2 ** 15;
const MAX_TEXT_BYTES = 256;

/** The elements of an attribute, or the first of a dataset. What they are not, they give none of. */
export class Values {
  constructor(
    private readonly reader: Reader,
    private readonly type: Datatype,
    private readonly bytes: Buffer,
  ) {}

  numbers(): number[] {
    const { sample } = this.type;
    if (!sample || (sample.encoding === 'float' && sample.bits === 16)) return [];
    const size = sample.bits / 8;
    return this.#each(size, (at) =>
      numberIn(Buffer.from(this.bytes.subarray(at, at + size)), sample),
    );
  }

  /** The first, which may be written as text, or NaN. */
  number(): number {
    return this.numbers()[0] ?? decimal(this.text());
  }

  /** The first string. An array of single letters, as Imaris writes, is one. */
  text(): string | undefined {
    const { reader, bytes } = this;
    const { holds, elementBytes } = this.type;
    let text: Buffer | undefined;
    if (holds === 'text') text = elementBytes === 1 ? bytes : bytes.subarray(0, elementBytes);
    if (holds === 'variable text')
      text = reader.attempt(() => this.#inGlobalHeap(reader.over(bytes)));
    return text && textOf(text.subarray(0, MAX_TEXT_BYTES)).trim();
  }

  /** The headers of the objects that they refer to. */
  addresses(): number[] {
    const { holds, elementBytes } = this.type;
    if (holds !== 'reference' || elementBytes < sizeOf(this.reader, 0, 1)) return [];
    return this.#each(elementBytes, (at) => this.reader.over(this.bytes).skip(at).address());
  }

  #each(size: number, read: (at: number) => number): number[] {
    const length = Math.min(Math.floor(this.bytes.length / size), MAX_VALUES);
    return Array.from({ length }, (_, index) => read(index * size));
  }

  #inGlobalHeap(element: Cursor): Buffer {
    const { reader } = this;
    const [length, address, wanted] = [element.uint(4), element.address(), element.uint(4)];
    if (length === 0) return Buffer.alloc(0);
    const headBytes = sizeOf(reader, 8, 0, 1);
    const padding = paddedTo8(headBytes) - headBytes;
    const heapBytes = reader.read(address, headBytes).signature('GCOL').skip(4).length();
    const heap = reader.read(address, heapBytes).skip(headBytes + padding);
    for (;;) {
      const [index, size] = [heap.uint(2), heap.skip(6).length()];
      check(index > 0);
      if (index === wanted) return heap.skip(padding).take(Math.min(size, length));
      heap.skip(padding + paddedTo8(size));
    }
  }
}

/** It may reorder the bytes. */
function numberIn(bytes: Buffer, { encoding, bits, bigEndian }: SampleType): number {
  if (bigEndian) bytes.reverse();
  if (encoding === 'float') return bits === 32 ? bytes.readFloatLE() : bytes.readDoubleLE();
  const isSigned = encoding === 'signed';
  if (bits === 64) return Number(isSigned ? bytes.readBigInt64LE() : bytes.readBigUInt64LE());
  return isSigned ? bytes.readIntLE(0, bytes.length) : bytes.readUIntLE(0, bytes.length);
}
