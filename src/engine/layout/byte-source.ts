import { countLeading } from '../base/ranges.js';

/** Random access to one file's bytes, on disk or in an archive. */
export interface ByteSource {
  readonly size: number;
  /** Returns fewer bytes than asked for only at the end of the file. */
  read(offset: number, length: number): Uint8Array;
  /** @internal What the chunk or stream in just this range holds, where an archive has that at hand. */
  contentAt?(offset: number, length: number): ByteSource | undefined;
}

/** A file among its neighbours, for formats that keep their header in a sidecar. */
export interface Probe extends ByteSource {
  /** The last component of its path. */
  readonly name: string;
  /** Identifies its folder. */
  readonly folder: string;
  /** The names of the files in its folder. The same array for all of them, so it can key a cache. */
  siblings(): readonly string[];
  sibling(name: string): Probe | undefined;
  /** A file by its path from this one's folder. The path is a format's own, and never one that a file states. */
  nearby(path: string): Probe | undefined;
}

export function sourceOf(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}

/** A range of a source, as a source of its own. */
export function rangeOf(source: ByteSource, start: number, size: number): ByteSource {
  return {
    size,
    read: (offset, length) =>
      offset < size
        ? source.read(start + offset, Math.min(length, size - offset))
        : new Uint8Array(),
    contentAt: (offset, length) => source.contentAt?.(start + offset, length),
  };
}

/** Sources of these sizes, one after another. Only those that a read touches are opened. */
export function joinedSource(sizes: number[], open: (index: number) => ByteSource): ByteSource {
  let size = 0;
  const ends = sizes.map((one) => (size += one));
  const indexAt = (offset: number): number => countLeading(ends, (end) => end <= offset);
  const startOf = (index: number): number => ends[index - 1] ?? 0;
  return {
    size,
    read(offset, length) {
      const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, size - offset)));
      for (let [index, done] = [indexAt(offset), 0]; done < bytes.length; index++) {
        const from = offset + done - startOf(index);
        const count = Math.min(bytes.length - done, (sizes[index] ?? 0) - from);
        const part = count > 0 ? open(index).read(from, count) : new Uint8Array();
        bytes.set(part, done);
        done += part.length;
        // A file on disk has been cut short meanwhile.
        if (part.length < count) return bytes.subarray(0, done);
      }
      return bytes;
    },
    contentAt(offset, length) {
      const index = indexAt(offset);
      if (offset + length > (ends[index] ?? -1)) return undefined;
      return open(index).contentAt?.(offset - startOf(index), length);
    },
  };
}

/** Other bytes in a file's place among its neighbours. */
export function inPlaceOf(file: Probe, source: ByteSource): Probe {
  const { size, read, contentAt } = source;
  return { ...file, size, read, contentAt };
}
