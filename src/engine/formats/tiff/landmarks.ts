// What a file's directories say of places, for where they say nothing true of lengths.
import { countLeading } from '../../base/ranges.js';
import { Tag, type Directory, type TiffVariant } from './directory.js';

const CLASSIC_BYTES = 2 ** 32;

/** The places where a directory, a strip or a tile starts. */
export class Landmarks {
  private readonly places: number[] = [];
  private isSorted = true;

  constructor(private readonly fileBytes: number) {}

  get isEmpty(): boolean {
    return this.places.length === 0;
  }

  add(directoryOffset: number, directory: Directory): void {
    this.places.push(directoryOffset);
    for (const tag of [Tag.stripOffsets, Tag.tileOffsets])
      for (const offset of directory(tag)) this.places.push(offset);
    this.isSorted = false;
  }

  /** The next one, or the end of the file. */
  after(offset: number): number {
    if (!this.isSorted) this.places.sort((a, b) => a - b);
    this.isSorted = true;
    const next = this.places[countLeading(this.places, (place) => place <= offset)];
    return Math.min(next ?? Infinity, this.fileBytes);
  }
}

/** LSM files grow past 4 GiB, and their offsets wrap round. It is called for each directory in turn. */
export function offsetUnwrapper(
  { offsetBytes }: TiffVariant,
  fileBytes: number,
): (directory: Directory) => Directory {
  if (offsetBytes > 4 || fileBytes <= CLASSIC_BYTES) return (directory) => directory;
  let last = 0;
  return (directory) => {
    const offsets = directory(Tag.stripOffsets).map(
      (offset) =>
        (last = offset + CLASSIC_BYTES * Math.max(0, Math.round((last - offset) / CLASSIC_BYTES))),
    );
    return (tag, most) =>
      tag === Tag.stripOffsets ? offsets.slice(0, most) : directory(tag, most);
  };
}
