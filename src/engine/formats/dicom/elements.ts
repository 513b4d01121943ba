// This walks elements where they lie. A parser that builds every element of a header held in
// memory took twice as long on a series, and recognition holds up all of a job's threads.
import type { ByteSource } from '../../layout/byte-source.js';
import { readBuffer, Unreadable } from '../reading.js';

export const UNDEFINED_LENGTH = 0xffffffff;

const WINDOW_BYTES = 64 * 1024;
const MAX_ELEMENTS = 2 ** 22;
const MAX_TEXT_BYTES = 256;
/** A tag and a length, with or without a value representation between them. */
export const SHORT_HEADER_BYTES = 8;
const LONG_HEADER_BYTES = 12;

/** Items and delimiters are of this group, and never name a value representation. */
const ITEM_GROUP = 0xfffe;
export const ITEM = 0xfffe_e000;
const DELIMITERS = [0xfffe_e00d, 0xfffe_e0dd];

function codeOf(representation: string): number {
  return Buffer.from(representation).readUInt16BE();
}

const UNKNOWN = codeOf('UN');
const WORDS = codeOf('OW');
const WITH_LONG_LENGTH = new Set('OB OD OF OL OV OW SQ SV UC UN UR UT UV'.split(' ').map(codeOf));

const WITH_SHORT_LENGTH = new Set(
  'AE AS AT CS DA DS DT FD FL IS LO LT PN SH SL SS ST TM UI UL US'.split(' ').map(codeOf),
);

function isKnown(representation: number): boolean {
  return WITH_SHORT_LENGTH.has(representation) || WITH_LONG_LENGTH.has(representation);
}

function isCapital(code: number): boolean {
  return code >= 0x41 && code <= 0x5a;
}

export interface Encoding {
  explicit: boolean;
  bigEndian: boolean;
}

export const IMPLICIT: Encoding = { explicit: false, bigEndian: false };

export interface Element {
  tag: number;
  /** Where its value starts. */
  offset: number;
  length: number;
  /** How the elements inside it are written. */
  inner: Encoding;
  /** Its value is stated to be 16-bit words, which follow the file's byte order. */
  isWords?: boolean;
}

/** Reads a file's elements through a window that moves, so that long values are never read. */
export class ElementReader {
  #start = 0;
  #bytes: Buffer;
  #view: DataView;
  #elements = 0;

  constructor(
    readonly source: ByteSource,
    head: Buffer,
  ) {
    this.#bytes = head;
    this.#view = new DataView(head.buffer, head.byteOffset, head.length);
  }

  /** One with its own count of elements, since a viewer reads the same ones again and again. */
  another(): ElementReader {
    const reader = new ElementReader(this.source, this.#bytes);
    reader.#start = this.#start;
    return reader;
  }

  /** Brings some bytes into the window, and returns where they lie in it. */
  #reach(offset: number, length: number): number {
    if (offset < this.#start || offset + length > this.#start + this.#bytes.length) {
      const bytes = readBuffer(this.source, offset, WINDOW_BYTES);
      if (bytes.length < length) throw new Unreadable('An element runs past the end of the file.');
      this.#start = offset;
      this.#bytes = bytes;
      this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    }
    return offset - this.#start;
  }

  uint16(offset: number, bigEndian: boolean): number {
    const at = this.#reach(offset, 2);
    return this.#view.getUint16(at, !bigEndian);
  }

  text(offset: number, length: number): string {
    const at = this.#reach(offset, length);
    return this.#bytes.toString('latin1', at, at + length);
  }

  /** Files misstate their transfer syntax or have none, so an element shows its own encoding. */
  encodingAt(offset: number): Encoding {
    const explicit = /^[A-Z]{2}$/.test(this.text(offset + 4, 2));
    const group = this.uint16(offset, true);
    // One old private syntax is both implicit and big-endian, and it starts with a low group.
    return {
      explicit,
      bigEndian: group < this.uint16(offset, false) && (explicit || group < 0x100),
    };
  }

  elementAt(offset: number, encoding: Encoding): Element {
    if (++this.#elements > MAX_ELEMENTS) throw new Unreadable('It has too many elements.');
    const little = !encoding.bigEndian;
    const at = this.#reach(offset, SHORT_HEADER_BYTES);
    const view = this.#view;
    const group = view.getUint16(at, little);
    const tag = group * 0x10000 + view.getUint16(at + 2, little);
    if (tag === ITEM) return this.#itemAt(offset, view.getUint32(at + 4, little), encoding);
    const representation = view.getUint16(at + 4);
    // Some writers put implicit elements among explicit ones.
    const isNamed = isCapital(representation >> 8) && isCapital(representation & 0xff);
    const isPlain = !encoding.explicit || !isNamed || group === ITEM_GROUP;
    if (isPlain || !WITH_LONG_LENGTH.has(representation)) {
      const length = isPlain ? view.getUint32(at + 4, little) : view.getUint16(at + 6, little);
      return { tag, offset: offset + SHORT_HEADER_BYTES, length, inner: encoding };
    }
    const lengthAt = this.#reach(offset, LONG_HEADER_BYTES) + SHORT_HEADER_BYTES;
    return {
      tag,
      offset: offset + LONG_HEADER_BYTES,
      length: this.#view.getUint32(lengthAt, little),
      inner: representation === UNKNOWN ? IMPLICIT : encoding,
      isWords: representation === WORDS,
    };
  }

  /** An item that was copied from another file may keep that file's encoding, so its first element tells. */
  #itemAt(start: number, length: number, outer: Encoding): Element {
    const offset = start + SHORT_HEADER_BYTES;
    const hasElement =
      length >= SHORT_HEADER_BYTES && offset + SHORT_HEADER_BYTES <= this.source.size;
    const explicit = hasElement ? isKnown(this.uint16(offset + 4, true)) : outer.explicit;
    return {
      tag: ITEM,
      offset,
      length,
      inner: explicit === outer.explicit ? outer : { ...outer, explicit },
    };
  }

  /** One of undefined length ends with the delimiter that closes it. */
  endOf({ offset, length, inner }: Element): number {
    if (length !== UNDEFINED_LENGTH) return offset + length;
    const open = [inner];
    let end = offset;
    for (let encoding = open.at(-1); encoding; encoding = open.at(-1)) {
      const element = this.elementAt(end, encoding);
      end = element.offset;
      if (DELIMITERS.includes(element.tag)) open.pop();
      else if (element.length === UNDEFINED_LENGTH) open.push(element.inner);
      else end += element.length;
    }
    return end;
  }
}

/** The elements of one level, up to the first whose tag stops it. */
export class DataSet {
  /** The element at which it stopped, if one did stop it. */
  next: Element | undefined;
  /** Where that element starts. */
  readonly end: number;
  readonly #elements = new Map<number, Element>();

  constructor(
    private readonly reader: ElementReader,
    readonly encoding: Encoding,
    [start, end]: [number, number],
    stopsAt: (tag: number) => boolean = () => false,
  ) {
    let at = start;
    while (at + SHORT_HEADER_BYTES <= end) {
      const element = reader.elementAt(at, encoding);
      if (stopsAt(element.tag)) {
        this.next = element;
        break;
      }
      this.#elements.set(element.tag, element);
      at = reader.endOf(element);
      if (at > reader.source.size)
        throw new Unreadable('An element runs past the end of the file.');
    }
    this.end = at;
  }

  element(tag: number): Element | undefined {
    return this.#elements.get(tag);
  }

  add(element: Element): void {
    this.#elements.set(element.tag, element);
  }

  uint16(tag: number): number | undefined {
    const element = this.#elements.get(tag);
    if (!element || element.length < 2) return undefined;
    return this.reader.uint16(element.offset, this.encoding.bigEndian);
  }

  text(tag: number): string | undefined {
    const element = this.#elements.get(tag);
    if (!element || element.length > MAX_TEXT_BYTES) return undefined;
    return this.reader.text(element.offset, element.length).replaceAll('\0', ' ').trim();
  }

  /** The items of a sequence, each read when it is called for. They end at one that is malformed. */
  items(tag: number, most = Infinity): (() => DataSet | undefined)[] {
    const sequence = this.#elements.get(tag);
    const items: (() => DataSet | undefined)[] = [];
    if (!sequence) return items;
    unlessMalformed(() => {
      const reader = this.reader.another();
      let at = sequence.offset;
      while (items.length < most && at - sequence.offset < sequence.length) {
        const item = reader.elementAt(at, sequence.inner);
        if (item.tag !== ITEM) break;
        const extent: [number, number] = [item.offset, (at = reader.endOf(item))];
        items.push(() => unlessMalformed(() => new DataSet(reader.another(), item.inner, extent)));
      }
    });
    return items;
  }

  firstItem(tag: number): DataSet | undefined {
    return this.items(tag, 1)[0]?.();
  }
}

export function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Unreadable) return undefined;
    throw error;
  }
}
