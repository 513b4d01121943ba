import type { Attributes } from '../../archive/catalog/entry.js';
import { inPlaceOf, type Probe } from '../../layout/byte-source.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { ExpandedSource, expansionsFor, type Expansion } from '../../wrappers/expanded-source.js';
import { BrokenWrapping, type Wrapper } from '../../wrappers/wrapper.js';
import { ChangedInput } from '../read/input-errors.js';
import type { Input, InputHandle, InputReader, Readable } from '../scan/input.js';

/** A file with some of its streams expanded, as something to read. */
export function expandedFile(file: Readable, streams: Expansion[], size: number): Readable {
  const open = (): InputReader => {
    const reader = file.open();
    let buffer = new Uint8Array();
    const read = (offset: number, length: number): Uint8Array => {
      if (buffer.length < length) buffer = Buffer.allocUnsafeSlow(length);
      return buffer.subarray(0, reader.readInto(buffer.subarray(0, length), offset));
    };
    const content = new ExpandedSource({ size: file.size, read }, streams, size);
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

/** A file with the contents of its streams in their places, offered for packing in the file's stead. */
export class ExpandedInput implements Input {
  constructor(
    readonly file: Input,
    private readonly streams: Expansion[],
    readonly size: number,
  ) {}

  get attributes(): Attributes {
    return this.file.attributes;
  }

  probe(): Probe {
    const file = this.file.probe();
    return inPlaceOf(file, new ExpandedSource(file, this.streams, this.size));
  }

  open(): InputReader {
    return expandedFile(this.file, this.streams, this.size).open();
  }

  changed(): boolean {
    return this.file.changed();
  }

  /** A long stream can only be read from its start, so one reader must do all of it. */
  handle([start, end] = [0, this.size]): InputHandle | undefined {
    const file = this.file.handle?.();
    const streams = expansionsFor(this.streams, start, end);
    const isEntered = ({ expandedOffset, expandedBytes }: Expansion): boolean =>
      expandedBytes > BLOCK_BYTES && expandedOffset + expandedBytes > start;
    if (!file || streams.some(isEntered)) return undefined;
    return { ...file, content: { streams, size: this.size } };
  }
}

/** The content of a file that is one stream. */
export class ContentInput extends ExpandedInput {
  constructor(
    file: Input,
    readonly wrapper: Wrapper,
    size: number,
  ) {
    const stream = { wrapper: wrapper.name, offset: 0, length: file.size, contentBytes: size };
    super(file, [{ ...stream, inner: [], expandedOffset: 0, expandedBytes: size }], size);
  }

  override probe(): Probe {
    const content = super.probe();
    return { ...content, name: this.wrapper.contentName(content.name) };
  }
}

/** The file on disk that an input's bytes come from. */
export function fileBehind(input: Input): Input {
  return input instanceof ExpandedInput ? input.file : input;
}
