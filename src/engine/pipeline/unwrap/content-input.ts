import type { Attributes } from '../../archive/catalog/entry.js';
import type { Probe } from '../../layout/byte-source.js';
import { ContentSource, asContentOf } from '../../wrappers/content-source.js';
import { BrokenWrapping, type Wrapper } from '../../wrappers/wrapper.js';
import { ChangedInput } from '../read/input-errors.js';
import type { DiskInput, Input, InputHandle, InputReader, Readable } from '../scan/input.js';

/** What a wrapped file holds, as something to read. */
export function contentOfFile(file: Readable, wrapper: Wrapper, size: number): Readable {
  const open = (): InputReader => {
    const reader = file.open();
    let buffer = new Uint8Array();
    const read = (offset: number, length: number): Uint8Array => {
      if (buffer.length < length) buffer = Buffer.allocUnsafeSlow(length);
      return buffer.subarray(0, reader.readInto(buffer.subarray(0, length), offset));
    };
    const content = new ContentSource(wrapper, { size: file.size, read }, size);
    return {
      readInto(target, offset) {
        try {
          return content.readInto(target, offset);
        } catch (error) {
          // It was whole when it was examined.
          throw error instanceof BrokenWrapping ? new ChangedInput() : error;
        }
      },
      close: () => reader.close(),
    };
  };
  return { size, open, changed: () => file.changed() };
}

/** The content of a wrapped file, offered for packing in the file's place. */
export class ContentInput implements Input {
  constructor(
    readonly file: DiskInput,
    readonly wrapper: Wrapper,
    readonly size: number,
  ) {}

  get attributes(): Attributes {
    return this.file.attributes;
  }

  probe(): Probe {
    const file = this.file.probe();
    return asContentOf(this.wrapper, file, new ContentSource(this.wrapper, file, this.size));
  }

  open(): InputReader {
    return contentOfFile(this.file, this.wrapper, this.size).open();
  }

  changed(): boolean {
    return this.file.changed();
  }

  handle(): InputHandle {
    return { ...this.file.handle(), content: { wrapper: this.wrapper.name, size: this.size } };
  }
}

/** The file on disk that an input's bytes come from. */
export function fileBehind(input: Input): Input {
  return input instanceof ContentInput ? input.file : input;
}
