import { bytesToHold, check, UNSET, type Cursor } from './cursor.js';
import { CHECKSUM_BYTES, sizeOf, type Reader } from './reader.js';

const NODE_HEAD_BYTES = 6;
const MAX_DEPTH = 32;

/** A version 2 B-tree, which keeps records in its inner nodes too. */
export class Btree2 {
  readonly recordBytes: number;
  readonly #reader: Reader;
  readonly #root: [address: number, count: number, depth: number];
  /** The size of a pointer's count of its child's records. */
  readonly #countBytes: number;
  /** The size of a whole pointer, by the depth of the node that holds it. */
  readonly #pointerBytes = [0];

  constructor(reader: Reader, address: number) {
    const header = reader
      .read(address, sizeOf(reader, 18, 1))
      .signature('BTHD')
      .skip(2);
    const room = header.uint(4) - NODE_HEAD_BYTES - CHECKSUM_BYTES;
    this.recordBytes = header.uint(2);
    const depth = header.uint(2);
    check(this.recordBytes > 0 && room >= this.recordBytes && depth <= MAX_DEPTH);
    this.#reader = reader;
    this.#root = [header.skip(2).address(), header.uint(2), depth];

    // The counts in a pointer are just wide enough for what full nodes would hold.
    let mostBelow = Math.floor(room / this.recordBytes);
    this.#countBytes = bytesToHold(mostBelow);
    for (let level = 1; level <= depth; level++) {
      const totalBytes = level > 1 ? bytesToHold(mostBelow) : 0;
      const pointerBytes = sizeOf(reader, this.#countBytes + totalBytes, 1);
      const most = Math.floor((room - pointerBytes) / (this.recordBytes + pointerBytes));
      mostBelow = (most + 1) * mostBelow + most;
      this.#pointerBytes.push(pointerBytes);
    }
  }

  /** In order. Each is a cursor at the record's start, good until the next is asked for. */
  *records(): Generator<Cursor> {
    if (this.#root[0] !== UNSET) yield* this.#below(...this.#root, new Set());
  }

  *#below(address: number, count: number, depth: number, seen: Set<number>): Generator<Cursor> {
    const pointerBytes = this.#pointerBytes[depth] ?? 0;
    const pointersAt = NODE_HEAD_BYTES + count * this.recordBytes;
    const node = this.#reader.attempt(() => {
      check(!seen.has(address));
      const length = pointersAt + (count + 1) * pointerBytes;
      return this.#reader.read(address, length).signature(depth > 0 ? 'BTIN' : 'BTLF');
    });
    if (!node) return;
    seen.add(address);
    for (let entry = 0; entry <= count; entry++) {
      if (depth > 0) {
        node.at = pointersAt + entry * pointerBytes;
        yield* this.#below(node.address(), node.uint(this.#countBytes), depth - 1, seen);
      }
      node.at = NODE_HEAD_BYTES + entry * this.recordBytes;
      if (entry < count) yield node;
    }
  }
}
