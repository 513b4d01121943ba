import type { Attributes } from '../../archive/catalog/entry.js';
import { sourceOf, type Probe } from '../../layout/byte-source.js';
import { InflatedSource, asContentOf } from '../../wrappers/content-source.js';
import { BrokenGzip } from '../../wrappers/gzip/member.js';
import { ChangedInput } from '../read/input-errors.js';
import { readerOf, type Input, type InputReader } from '../scan/input.js';

/** The content of a gzip file, offered for packing in the file's place. */
export class InflatedInput implements Input {
  /** All of the content, while it happens to be in memory. */
  inflated?: Uint8Array;

  constructor(
    private readonly file: Input,
    readonly size: number,
  ) {}

  get attributes(): Attributes {
    return this.file.attributes;
  }

  probe(): Probe {
    const file = this.file.probe();
    const content = this.inflated ? sourceOf(this.inflated) : new InflatedSource(file, this.size);
    return asContentOf(file, content);
  }

  open(): InputReader {
    if (this.inflated) return readerOf(sourceOf(this.inflated));
    const reader = this.file.open();
    let room = new Uint8Array();
    const read = (offset: number, length: number): Uint8Array => {
      if (room.length < length) room = Buffer.allocUnsafeSlow(length);
      return room.subarray(0, reader.readInto(room.subarray(0, length), offset));
    };
    const content = new InflatedSource({ size: this.file.size, read }, this.size);
    return {
      readInto(target, offset) {
        try {
          return content.readInto(target, offset);
        } catch (error) {
          // It was whole when it was examined.
          throw error instanceof BrokenGzip ? new ChangedInput() : error;
        }
      },
      close: () => reader.close(),
    };
  }

  changed(): boolean {
    return this.file.changed();
  }
}
