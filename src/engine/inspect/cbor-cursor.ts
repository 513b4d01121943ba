import { damage } from '../base/errors.js';

const Major = { count: 0, bytes: 2, text: 3, array: 4, map: 5, tag: 6 } as const;
const NULL = 0xf6;
/** From this value of the head's low five bits on, the argument follows in 1, 2, 4 or 8 bytes. */
const FOLLOWS = 24;

/** Steps through CBOR without building its values. It throws at anything but what it is asked for. */
export class CborCursor {
  #at = 0;

  constructor(private readonly bytes: Buffer) {}

  count(): number {
    return this.#head(Major.count);
  }

  /** The number of items that follow. */
  array(): number {
    return this.#head(Major.array);
  }

  /** The number of pairs that follow. */
  map(): number {
    return this.#head(Major.map);
  }

  /** Steps over a null, if that is next. */
  isNull(): boolean {
    if (this.bytes[this.#at] !== NULL) return false;
    this.#at++;
    return true;
  }

  /** Steps over the next text if it is this one, which must be short and ASCII. */
  isText(text: string): boolean {
    const { bytes } = this;
    const start = this.#at + 1;
    if (text.length >= FOLLOWS || bytes[this.#at] !== ((Major.text << 5) | text.length))
      return false;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code > 0x7f || bytes[start + at] !== code) return false;
    }
    this.#at = start + text.length;
    return true;
  }

  oneOf<Name extends string>(names: readonly Name[]): Name {
    for (const name of names) if (this.isText(name)) return name;
    throw damage('a name in the catalog is unknown');
  }

  text(): string {
    const start = this.#string(Major.text);
    return this.bytes.toString('utf8', start, this.#at);
  }

  /** A byte string, as `decode` reads it unless it is valid UTF-8. */
  bytesAsText(decode: (bytes: Uint8Array) => string): string {
    const start = this.#string(Major.bytes);
    const text = this.bytes.toString('utf8', start, this.#at);
    return text.includes('\ufffd') ? decode(this.bytes.subarray(start, this.#at)) : text;
  }

  /** Steps over whole items, with all that they hold. */
  skip(items: number): void {
    for (let left = items; left > 0; left--) {
      const major = (this.bytes[this.#at] ?? 0) >> 5;
      const argument = this.#head(major);
      if (major === Major.bytes || major === Major.text) this.#at += argument;
      else if (major === Major.array) left += argument;
      else if (major === Major.map) left += 2 * argument;
      else if (major === Major.tag) left++;
    }
  }

  /** Steps over a string, and returns where it began. */
  #string(major: number): number {
    const length = this.#head(major);
    this.#at += length;
    return this.#at - length;
  }

  /** Past the end, this throws. So no length can make a loop outlast the bytes. */
  #head(major: number): number {
    const { bytes } = this;
    const first = bytes[this.#at++];
    if (first === undefined || first >> 5 !== major || (first & 31) > FOLLOWS + 3) {
      throw damage('the catalog is malformed');
    }
    const low = first & 31;
    if (low < FOLLOWS) return low;
    if (low === FOLLOWS) return bytes[this.#at++] ?? 0;
    let argument = 0;
    for (const end = this.#at + (1 << (low - FOLLOWS)); this.#at < end;) {
      argument = argument * 256 + (bytes[this.#at++] ?? 0);
    }
    return argument;
  }
}
