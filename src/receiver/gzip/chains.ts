// The hashes and chains of docs/format/deflate-matchers.md.
import { MAX_MATCH, matchLength, type Token } from './matcher.js';

/** Of four bytes, as a little-endian number. */
export type Hash = (word: number) => number;

export function wordAt(window: Buffer, position: number): number {
  let word = 0;
  for (let at = position + 3; at >= position; at--) word = word * 256 + (window[at] ?? 0);
  return word;
}

export function ofThreeBytes(hash: Hash): Hash {
  return (word) => hash(word % 2 ** 24);
}

export function rollingHash(bits: number): Hash {
  const shift = Math.ceil(bits / 3);
  return (word) =>
    (((word & 255) << (2 * shift)) ^ (((word >> 8) & 255) << shift) ^ ((word >> 16) & 255)) %
    2 ** bits;
}

export function productHash(bits: number, factor: number, shift: number, addend = 0): Hash {
  return (word) => ((Math.imul(word, factor) + addend) >>> shift) % 2 ** bits;
}

export function crcHash(bits: number): Hash {
  return (word) => {
    for (let bit = 0; bit < 32; bit++) word = (word >>> 1) ^ (word & 1 ? 0x82f63b78 : 0);
    return (word >>> 0) % 2 ** bits;
  };
}

export function pairedHash(bits: number): Hash {
  const mix = (word: number): number => -6069 * ((word << 16) >> 16) - 26_703 * (word >> 16);
  return (word) => (mix(mix(word)) >>> 0) % 2 ** bits;
}

export interface Reach {
  nice: number;
  maxDistance: number;
  /** Only the first of a chain may lie at `maxDistance`. */
  hasEdge: boolean;
}

export class Chains {
  /** The nearest position of each hash, and each position's next in its chain; -1 for none. */
  private readonly nearest = new Int32Array(2 ** 16).fill(-1);
  private readonly earlier: Int32Array;
  private readonly isLeftOut: Uint8Array;
  private linked = 0;

  constructor(
    private readonly window: Buffer,
    private readonly hash: Hash,
  ) {
    this.earlier = new Int32Array(window.length);
    this.isLeftOut = new Uint8Array(window.length);
  }

  leaveOut(from: number, to: number): void {
    this.isLeftOut.fill(1, from, to);
  }

  /** Shows `wants` the distances of a position's chain, nearest first, until it agrees. */
  find(position: number, maxDistance: number, wants: (distance: number) => boolean): number {
    if (this.isLeftOut[position]) return 0;
    for (; this.linked <= position; this.linked++) {
      if (this.isLeftOut[this.linked]) continue;
      const hash = this.hash(wordAt(this.window, this.linked));
      this.earlier[this.linked] = this.nearest[hash] ?? -1;
      this.nearest[hash] = this.linked;
    }
    let at = this.earlier[position] ?? -1;
    for (; at >= 0 && position - at <= maxDistance; at = this.earlier[at] ?? -1)
      if (!this.isLeftOut[at] && wants(position - at)) return position - at;
    return 0;
  }

  search(position: number, toBeat: number, tries: number, reach: Reach): Token | undefined {
    if (Math.min(MAX_MATCH, this.window.length - position) <= toBeat) return undefined;
    let best: Token | undefined;
    let tried = 0;
    this.find(position, reach.maxDistance, (distance) => {
      if (reach.hasEdge && distance === reach.maxDistance && tried > 0) return true;
      const length = matchLength(this.window, position, distance);
      if (length > (best?.length ?? toBeat)) best = { length, distance };
      return ++tried === tries || (best?.length ?? 0) >= reach.nice;
    });
    return best;
  }
}
