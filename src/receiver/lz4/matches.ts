// What the finders of docs/format/lz4.md share.

/** It covers the bytes from `start` up to `end`. */
export interface Match {
  start: number;
  end: number;
  distance: number;
}

export const MAX_DISTANCE = 65_535;

export const lengthOf = ({ start, end }: Match): number => end - start;
export const lastStartOf = (content: Buffer): number => content.length - 12;
export const limitOf = (content: Buffer): number => content.length - 5;

export function hashOfFour(content: Buffer, at: number, bits: number): number {
  return Math.imul(content.readInt32LE(at), 2_654_435_761) >>> (32 - bits);
}

export function agree(content: Buffer, one: number, other: number): boolean {
  return content.readInt32LE(one) === content.readInt32LE(other);
}

export function grow(content: Buffer, source: number, position: number, floor: number): Match {
  const distance = position - source;
  const repeats = (at: number): boolean => content[at] === content[at - distance];
  let [start, end] = [position, position + 4];
  while (end < limitOf(content) && repeats(end)) end++;
  while (start > floor && start > distance && repeats(start - 1)) start--;
  return { start, end, distance };
}
