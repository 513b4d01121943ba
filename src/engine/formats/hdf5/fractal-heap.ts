import { Btree2 } from './btree2.js';
import { bytesToHold, check, present, type Cursor } from './cursor.js';
import { MAX_STRUCTURE_BYTES, sizeOf, type Reader } from './reader.js';

const [MANAGED, HUGE, TINY] = [0, 1, 2];
const MAX_OFFSET_BITS = 64;

const isPowerOfTwo = (value: number): boolean => Number.isInteger(Math.log2(value));

/**
 * Where dense links, dense attributes and shared messages are kept. Its space is a table of blocks
 * whose rows double in size from the third on. A block past a certain size is such a table itself.
 */
export class FractalHeap {
  readonly #reader: Reader;
  readonly #hugeTree: number;
  readonly #width: number;
  readonly #firstBlockBytes: number;
  readonly #mostDirectBytes: number;
  readonly #offsetBytes: number;
  readonly #lengthBytes: number;
  readonly #root: number;
  readonly #hasTable: boolean;
  /** Objects are asked for in the order of their names' hashes, so each block is needed many times. */
  readonly #blocks = new Map<number, Cursor>();
  #blockBytes = 0;

  constructor(reader: Reader, address: number) {
    const header = reader
      .read(address, sizeOf(reader, 22, 3, 12))
      .signature('FRHP')
      .skip(3);
    const isFiltered = header.uint(2) > 0;
    const mostManagedBytes = header.skip(1).uint(4);
    this.#reader = reader;
    this.#hugeTree = header.skip(sizeOf(reader, 0, 0, 1)).address();
    this.#width = header.skip(sizeOf(reader, 0, 1, 9)).uint(2);
    this.#firstBlockBytes = header.length();
    this.#mostDirectBytes = header.length();
    const offsetBits = header.uint(2);
    this.#root = header.skip(2).address();
    this.#hasTable = header.uint(2) > 0;
    check(!isFiltered && offsetBits <= MAX_OFFSET_BITS);
    check([this.#width, this.#firstBlockBytes, this.#mostDirectBytes].every(isPowerOfTwo));
    this.#offsetBytes = Math.ceil(offsetBits / 8);
    this.#lengthBytes = bytesToHold(Math.min(this.#mostDirectBytes - 1, mostManagedBytes));
  }

  object(id: Buffer): Buffer {
    const fields = this.#reader.over(id);
    const first = fields.uint(1);
    const kind = first >> 4;
    if (kind === TINY) return fields.take((first & 15) + 1);
    if (kind === HUGE) return this.#huge(fields);
    check(kind === MANAGED);
    const [offset, length] = [fields.uint(this.#offsetBytes), fields.uint(this.#lengthBytes)];
    this.#reader.spend(length);
    return this.#managed(offset).take(length);
  }

  /** Its identifier holds its place where that fits, and otherwise a key to look up. */
  #huge(id: Cursor): Buffer {
    const reader = this.#reader;
    if (id.left >= sizeOf(reader, 0, 1, 1)) return reader.read(id.address(), id.length()).bytes;
    const key = id.uint(id.left);
    let found: Buffer | undefined;
    for (const record of new Btree2(reader, this.#hugeTree).records()) {
      const [address, length] = [record.address(), record.length()];
      if (record.length() !== key) continue;
      found = reader.read(address, length).bytes;
      break;
    }
    return present(found);
  }

  #managed(offset: number): Cursor {
    const reader = this.#reader;
    const firstRowBytes = this.#width * this.#firstBlockBytes;
    const tableHeadBytes = sizeOf(reader, 5 + this.#offsetBytes, 1);
    let [address, blockBytes, isTable] = [this.#root, this.#firstBlockBytes, this.#hasTable];
    while (isTable) {
      let [row, rowStart] = [0, 0];
      for (let next = firstRowBytes; next <= offset; next *= 2) [row, rowStart] = [row + 1, next];
      blockBytes = (rowStart || firstRowBytes) / this.#width;
      const column = Math.floor((offset - rowStart) / blockBytes);
      const rowAt = address + sizeOf(reader, tableHeadBytes, row * this.#width);
      const entries = this.#block(rowAt, sizeOf(reader, 0, this.#width));
      address = entries.skip(sizeOf(reader, 0, column)).address();
      offset -= rowStart + column * blockBytes;
      isTable = row > 0 && blockBytes > this.#mostDirectBytes;
    }
    const block = this.#block(address, blockBytes).signature('FHDB');
    return block.skip(offset - block.at);
  }

  #block(address: number, length: number): Cursor {
    let block = this.#blocks.get(address);
    if (!block) {
      block = this.#reader.read(address, length);
      this.#blockBytes += length;
      if (this.#blockBytes > MAX_STRUCTURE_BYTES) {
        this.#blocks.clear();
        this.#blockBytes = length;
      }
      this.#blocks.set(address, block);
    }
    block.at = 0;
    return block;
  }
}
