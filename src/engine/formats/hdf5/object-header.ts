import { startsWith } from '../reading.js';
import { check, present, type Cursor } from './cursor.js';
import { FractalHeap } from './fractal-heap.js';
import { CHECKSUM_BYTES, sizeOf, type Reader } from './reader.js';

/** The types of message that are read. */
export const Type = {
  dataspace: 0x01,
  linkInfo: 0x02,
  datatype: 0x03,
  link: 0x06,
  layout: 0x08,
  filters: 0x0b,
  attribute: 0x0c,
  sharedTable: 0x0f,
  continuation: 0x10,
  symbolTable: 0x11,
  attributeInfo: 0x15,
} as const;

const KEPT_TYPES = new Set<number>(Object.values(Type));
/** The flag of a message whose body only says where the real one is. */
export const SHARED = 0x02;
/** The most that comes before a header's first message. */
export const PREFIX_BYTES = 34;
export const HEAP_ID_BYTES = 8;
const MAX_MESSAGES = 2 ** 17;
const [TRACKS_ORDER, HAS_LIMITS, HAS_TIMES] = [0x04, 0x10, 0x20];
const IN_HEAP = 1;

export interface Message {
  type: number;
  flags: number;
  body: Buffer;
}

/** The messages of an object's header. A broken continuation costs only those that it holds. */
export function readMessages(reader: Reader, address: number): Message[] {
  const prefix = reader.readUpTo(address, PREFIX_BYTES);
  const isOld = !startsWith(prefix.bytes, 'OHDR');
  let length: number;
  let gapBytes = 3;
  if (isOld) {
    check(prefix.uint(1) === 1);
    length = prefix.skip(7).uint(4);
    prefix.skip(4);
  } else {
    check(prefix.skip(4).uint(1) === 2);
    const flags = prefix.uint(1);
    prefix.skip((flags & HAS_TIMES ? 16 : 0) + (flags & HAS_LIMITS ? 4 : 0));
    length = prefix.uint(1 << (flags & 3));
    gapBytes = flags & TRACKS_ORDER ? 2 : 0;
  }

  const messages: Message[] = [];
  const typeBytes = isOld ? 2 : 1;
  const addFrom = (block: Cursor): void => {
    while (block.left >= typeBytes + 3 + gapBytes) {
      const [type, size, flags] = [block.uint(typeBytes), block.uint(2), block.uint(1)];
      block.skip(gapBytes);
      if (KEPT_TYPES.has(type)) messages.push({ type, flags, body: block.take(size) });
      else block.skip(size);
      check(messages.length <= MAX_MESSAGES);
    }
  };
  const seen = new Set([address + prefix.at]);
  addFrom(reader.read(address + prefix.at, length));
  // This loop also meets the messages that it adds.
  for (const { type, body } of messages) {
    if (type !== Type.continuation || messages.length > MAX_MESSAGES) continue;
    reader.attempt(() => {
      const fields = reader.over(body);
      const [next, size] = [fields.address(), fields.length()];
      check(!seen.has(next));
      seen.add(next);
      addFrom(isOld ? reader.read(next, size) : continued(reader, next, size));
    });
  }
  return messages;
}

function continued(reader: Reader, address: number, length: number): Cursor {
  return reader.read(address, length - CHECKSUM_BYTES).signature('OCHK');
}

/** Messages that many objects use: committed datatypes, and those in the file's shared heaps. */
export class SharedMessages {
  readonly #bodies = new Map<string, Buffer>();
  readonly #heaps = new Map<number, FractalHeap>();

  constructor(private readonly reader: Reader) {}

  bodyOf({ type, flags, body }: Message): Buffer {
    if (!(flags & SHARED)) return body;
    const pointer = this.reader.over(body);
    const [version, place] = [pointer.uint(1), pointer.uint(1)];
    if (version === 1) pointer.skip(sizeOf(this.reader, 6, 0, 1));
    if (version === 3 && place === IN_HEAP) return this.inHeap(type, pointer.take(HEAP_ID_BYTES));
    const address = pointer.address();
    return this.#remembered(`${type} at ${address}`, () => this.#inHeader(type, address));
  }

  inHeap(type: number, id: Buffer): Buffer {
    return this.#remembered(`${type} ${id.toString('hex')}`, () => this.#heapFor(type).object(id));
  }

  /** It is copied, so as not to keep all that was read with it. */
  #remembered(key: string, read: () => Buffer): Buffer {
    const body = this.#bodies.get(key) ?? Buffer.from(read());
    this.#bodies.set(key, body);
    return body;
  }

  #inHeader(type: number, address: number): Buffer {
    const messages = readMessages(this.reader, address);
    return present(messages.find((one) => one.type === type && !(one.flags & SHARED))).body;
  }

  #heapFor(type: number): FractalHeap {
    const { reader } = this;
    let heap = this.#heaps.get(type);
    if (heap) return heap;
    const info = reader.over(this.#inHeader(Type.sharedTable, reader.superblock.extension));
    const [address, indexes] = [info.skip(1).address(), info.uint(1)];
    const table = reader.read(address, 4 + indexes * sizeOf(reader, 14, 2)).signature('SMTB');
    while (!heap) {
      const types = table.skip(2).uint(2);
      const heapAddress = table.skip(sizeOf(reader, 10, 1)).address();
      if (types & (1 << type)) heap = new FractalHeap(reader, heapAddress);
    }
    this.#heaps.set(type, heap);
    return heap;
  }
}
