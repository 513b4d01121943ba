import { copyBytes } from '../base/bytes.js';
import { countLeading } from '../base/ranges.js';
import { rangeOf, type ByteSource } from '../layout/byte-source.js';
import { ContentSource } from './content-source.js';
import { wrapperNamed } from './registry.js';

/** A stream that gives way to its content, in which other streams may give way to theirs. */
export interface Expansion {
  wrapper: string;
  offset: number;
  length: number;
  contentBytes: number;
  inner: Expansion[];
  /** Where its content lies once everything has been expanded, and how long that is then. */
  expandedOffset: number;
  expandedBytes: number;
}

/** Those of some expansions that reading from `start` up to `end` needs. */
export function expansionsFor(all: Expansion[], start: number, end: number): Expansion[] {
  const first = countLeading(all, ({ expandedOffset }) => expandedOffset <= start) - 1;
  return all.slice(
    Math.max(0, first),
    countLeading(all, ({ expandedOffset }) => expandedOffset <= end),
  );
}

/** A file with the contents of some of its streams in their places. Reading forwards is cheapest. */
export class ExpandedSource implements ByteSource {
  private open?: { stream: Expansion; content: ExpandedSource | ContentSource };

  constructor(
    private readonly file: ByteSource,
    private readonly streams: Expansion[],
    readonly size: number,
  ) {}

  readonly read = (offset: number, length: number): Uint8Array => {
    const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, this.size - offset)));
    return bytes.subarray(0, this.readInto(bytes, offset));
  };

  /** Fills `target`, or as much of it as there is. Throws `BrokenWrapping`. */
  readInto(target: Uint8Array, offset: number): number {
    let done = 0;
    for (let count = 1; count > 0 && done < target.length; done += count)
      count = this.readPart(target.subarray(done), offset + done);
    return done;
  }

  private readPart(target: Uint8Array, offset: number): number {
    const next = countLeading(this.streams, ({ expandedOffset }) => expandedOffset <= offset);
    const stream = this.streams[next - 1];
    const streamEnd = stream ? stream.expandedOffset + stream.expandedBytes : 0;
    if (stream && offset < streamEnd) {
      const part = target.subarray(0, streamEnd - offset);
      return this.contentOf(stream).readInto(part, offset - stream.expandedOffset);
    }
    const gapStart = stream ? stream.offset + stream.length : 0;
    const length = Math.min(
      target.length,
      (this.streams[next]?.expandedOffset ?? this.size) - offset,
    );
    const bytes =
      length > 0 ? this.file.read(gapStart + offset - streamEnd, length) : new Uint8Array();
    copyBytes(bytes, target);
    return bytes.length;
  }

  private contentOf(stream: Expansion): ExpandedSource | ContentSource {
    if (this.open?.stream === stream) return this.open.content;
    const { wrapper, offset, length, contentBytes, inner, expandedBytes } = stream;
    const own = new ContentSource(
      wrapperNamed(wrapper),
      rangeOf(this.file, offset, length),
      contentBytes,
    );
    this.open = {
      stream,
      content: inner.length > 0 ? new ExpandedSource(own, inner, expandedBytes) : own,
    };
    return this.open.content;
  }
}
