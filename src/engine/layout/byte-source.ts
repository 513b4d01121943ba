/** Random access to one file's bytes, on disk or in an archive. */
export interface ByteSource {
  readonly size: number;
  /** Returns fewer bytes than asked for only at the end of the file. */
  read(offset: number, length: number): Uint8Array;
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
}

export function sourceOf(bytes: Uint8Array): ByteSource {
  return { size: bytes.length, read: (offset, length) => bytes.subarray(offset, offset + length) };
}
