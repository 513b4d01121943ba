// The matcher of docs/format/gzip.md.
import { item } from '../refusal.js';

export interface Token {
  length: number;
  /** 0 for a literal. */
  distance: number;
}

export const LITERAL: Token = { length: 1, distance: 0 };
export const [MIN_MATCH, MAX_MATCH] = [3, 258];
const MAX_DISTANCE = 32_506;
const FAR_FOR_SHORTEST = 4096;

const LEVELS = [
  { lazy: false, good: 4, enough: 4, nice: 8, candidates: 4 },
  { lazy: false, good: 4, enough: 5, nice: 16, candidates: 8 },
  { lazy: false, good: 4, enough: 6, nice: 32, candidates: 32 },
  { lazy: true, good: 4, enough: 4, nice: 16, candidates: 16 },
  { lazy: true, good: 8, enough: 16, nice: 32, candidates: 32 },
  { lazy: true, good: 8, enough: 16, nice: 128, candidates: 128 },
  { lazy: true, good: 8, enough: 32, nice: 128, candidates: 256 },
  { lazy: true, good: 32, enough: 128, nice: 258, candidates: 1024 },
  { lazy: true, good: 32, enough: 258, nice: 258, candidates: 4096 },
];

export class Matcher {
  deferred?: Token;
  private readonly level: (typeof LEVELS)[number];
  /** The nearest indexed position of each hash, and each position's next in its chain; 0 for none. */
  private readonly nearest: Int32Array;
  private readonly earlier: Int32Array;
  private nextToIndex = 1;

  constructor(
    private readonly window: Buffer,
    level: number,
    private readonly hashBits: number,
  ) {
    this.level = item(LEVELS, level - 1);
    this.nearest = new Int32Array(1 << hashBits);
    this.earlier = new Int32Array(window.length);
  }

  predict(position: number): Token {
    const here = this.deferred ?? this.search(position, MIN_MATCH - 1);
    this.deferred = undefined;
    if (!here) return LITERAL;
    if (!this.level.lazy || here.length >= this.level.enough) return here;
    this.deferred = this.search(position + 1, here.length);
    return this.deferred ? LITERAL : here;
  }

  /** Is told of every token, predicted or corrected. */
  pass(position: number, { length }: Token): void {
    if (this.level.lazy || length <= this.level.enough) return;
    this.indexUpTo(position + 1);
    this.nextToIndex = position + length;
  }

  matchLength(from: number, position: number, maxLength: number): number {
    const { window } = this;
    let length = 0;
    while (length < maxLength && window[from + length] === window[position + length]) length++;
    return length;
  }

  private search(position: number, toBeat: number): Token | undefined {
    const { lazy, good, nice, candidates } = this.level;
    const maxLength = Math.min(MAX_MATCH, this.window.length - position);
    if (maxLength <= toBeat) return undefined;
    this.indexUpTo(position);
    const tries = toBeat >= good ? candidates / 4 : candidates;
    let best: Token | undefined;
    let candidate = this.nearest[this.hash(position)] ?? 0;
    for (let tried = 0; tried < tries && candidate > 0; tried++) {
      const distance = position - candidate;
      if (distance > MAX_DISTANCE || (distance === MAX_DISTANCE && tried > 0)) break;
      const length = this.matchLength(candidate, position, maxLength);
      if (length > (best?.length ?? toBeat)) {
        best = { length, distance };
        if (length >= nice) break;
      }
      candidate = this.earlier[candidate] ?? 0;
    }
    const tooFar = lazy && best?.length === MIN_MATCH && best.distance > FAR_FOR_SHORTEST;
    return tooFar ? undefined : best;
  }

  private indexUpTo(end: number): void {
    for (; this.nextToIndex < end; this.nextToIndex++) {
      const hash = this.hash(this.nextToIndex);
      this.earlier[this.nextToIndex] = this.nearest[hash] ?? 0;
      this.nearest[hash] = this.nextToIndex;
    }
  }

  private hash(position: number): number {
    const shift = Math.ceil(this.hashBits / MIN_MATCH);
    let hash = 0;
    for (let at = position; at < position + MIN_MATCH; at++) {
      hash = (hash << shift) ^ (this.window[at] ?? 0);
    }
    return hash & (this.nearest.length - 1);
  }
}
