// What the matchers of docs/format/deflate-matchers.md share.

export interface Token {
  length: number;
  /** 0 for a literal. */
  distance: number;
}

export const LITERAL: Token = { length: 1, distance: 0 };
export const [MIN_MATCH, MAX_MATCH, MAX_DISTANCE] = [3, 258, 32_768];

export const Writer = { zlib: 16, chromium: 17, zlibNg: 18, libdeflate: 19, isal: 20 };
export const Variant = {
  filtered: 1,
  runs: 2,
  crcHash: 4,
  indexesAll: 8,
  tinyInputs: 16,
  wideVectors: 32,
};

export interface Model {
  writer: number;
  level: number;
  hashBits: number;
  windowBits: number;
  variant: number;
}

export interface Matcher {
  predict(position: number): Token;
  startBlock?(position: number): void;
  /** Is told of every stored block. */
  skip?(position: number, count: number): void;
  /** Is told of every correction, before `accept`. */
  forget?(): void;
  /** Is told of every token, predicted or corrected. */
  accept?(position: number, token: Token): void;
}

export function matchLength(
  window: Buffer,
  position: number,
  distance: number,
  most = MAX_MATCH,
): number {
  const limit = Math.min(most, window.length - position);
  let length = 0;
  while (length < limit && window[position + length] === window[position + length - distance])
    length++;
  return length;
}
