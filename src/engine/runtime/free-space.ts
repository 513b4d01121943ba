import { joined, type Range } from '../base/ranges.js';

/** The codecs' vector loads want this. */
const ALIGNMENT = 64;

const aligned = (bytes: number): number => Math.ceil(bytes / ALIGNMENT) * ALIGNMENT;

/** Keeps track of which parts of some memory are free. */
export class FreeSpace {
  private ranges: Range[];

  constructor(bytes: number) {
    this.ranges = [[0, bytes]];
  }

  /** Returns the lowest offset that is free, if there is one. */
  take(length: number): number | undefined {
    const range = this.ranges.find(([from, to]) => to - from >= length);
    if (!range) return undefined;
    const [offset] = range;
    range[0] += aligned(length);
    return offset;
  }

  /** Takes back all but the first `kept` bytes of what was taken. */
  shrink(offset: number, length: number, kept: number): void {
    const freed: Range = [offset + aligned(kept), offset + aligned(length)];
    this.ranges = joined([...this.ranges, freed].filter(([from, to]) => from < to));
  }
}
