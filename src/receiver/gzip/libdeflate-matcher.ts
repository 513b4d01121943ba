// The matcher of libdeflate, in docs/format/deflate-matchers.md.
import { bitLength, sum, times } from '../readers.js';
import { item } from '../refusal.js';
import { Chains, ofThreeBytes, productHash, wordAt, type Hash } from './chains.js';
import {
  LITERAL,
  MIN_MATCH,
  Variant,
  matchLength,
  type Matcher,
  type Model,
  type Token,
} from './matcher.js';

const LEVELS = [
  { lookahead: 0, tries: 2, nice: 32, low: 4, high: 4 },
  { lookahead: 0, tries: 6, nice: 10, low: 3, high: 5 },
  { lookahead: 0, tries: 12, nice: 14, low: 3, high: 7 },
  { lookahead: 0, tries: 16, nice: 30, low: 3, high: 9 },
  { lookahead: 1, tries: 16, nice: 30, low: 3, high: 9 },
  { lookahead: 1, tries: 35, nice: 65, low: 3, high: 9 },
  { lookahead: 1, tries: 100, nice: 130, low: 3, high: 9 },
  { lookahead: 2, tries: 300, nice: 258, low: 3, high: 9 },
  { lookahead: 2, tries: 600, nice: 258, low: 3, high: 9 },
];
const FEW_VALUES = [80, 45, 16, 10, 8, 6];
const [FACTOR, MAX_DISTANCE, BYTES_NEEDED] = [0x1e35a7bd, 32_767, 5];
const [SAMPLE_BYTES, TINY_BYTES, FIRST_REVIEW] = [4096, 512, 10_000];

function chainsOf(window: Buffer, hash: Hash): Chains {
  const chains = new Chains(window, hash);
  if (hash(wordAt(window, 0)) !== 0) chains.leaveOut(0, 1);
  return chains;
}

export class LibdeflateMatcher implements Matcher {
  private readonly level: (typeof LEVELS)[number];
  private readonly fours: Chains;
  private readonly threes: Chains;
  private shortest = MIN_MATCH;
  private literals: number[] = [];
  private blockStart = 0;
  private nextReview = 0;
  private deferred?: { match: Token; position: number };

  constructor(
    private readonly window: Buffer,
    private readonly model: Model,
  ) {
    this.level = item(LEVELS, model.level - 1);
    this.fours = chainsOf(window, productHash(model.hashBits, FACTOR, 32 - model.hashBits));
    this.threes = chainsOf(window, ofThreeBytes(productHash(15, FACTOR, 17)));
  }

  startBlock(position: number): void {
    this.forget();
    const sample = this.window.subarray(position, position + SAMPLE_BYTES);
    const isTiny = this.model.variant & Variant.tinyInputs && sample.length < TINY_BYTES;
    this.setShortest(isTiny ? 256 : new Set(sample).size);
    this.literals = times(256, () => 0);
    [this.blockStart, this.nextReview] = [position, position + FIRST_REVIEW];
  }

  forget(): void {
    this.deferred = undefined;
  }

  accept(position: number, token: Token): void {
    const byte = item(this.window, position);
    if (token === LITERAL) this.literals[byte] = item(this.literals, byte) + 1;
  }

  predict(position: number): Token {
    const { lookahead, tries, nice } = this.level;
    if (this.deferred && position < this.deferred.position) return LITERAL;
    const here = this.deferred?.match ?? this.firstMatch(position);
    this.forget();
    if (!here) return LITERAL;
    for (let ahead = 1; ahead <= lookahead && here.length < nice; ahead++) {
      const match = this.search(position + ahead, here.length - 1, tries >> ahead);
      if (!match) continue;
      const nearer = bitLength(here.distance) - bitLength(match.distance);
      if (4 * (match.length - here.length) + nearer <= 4 * ahead - 2) continue;
      this.deferred = { match, position: position + ahead };
      return LITERAL;
    }
    return here;
  }

  private firstMatch(position: number): Token | undefined {
    const { lookahead, tries } = this.level;
    if (lookahead > 0 && position >= this.nextReview) {
      const rare = Math.floor(sum(this.literals) / 1024);
      this.setShortest(this.literals.filter((count) => count > rare).length);
      this.nextReview += position - this.blockStart;
    }
    const match = this.search(position, this.shortest - 1, tries);
    const far = lookahead > 0 ? 8192 : 4096;
    return match?.length === MIN_MATCH && match.distance > far ? undefined : match;
  }

  private setShortest(values: number): void {
    const shortest = MIN_MATCH + FEW_VALUES.filter((limit) => values < limit).length;
    this.shortest = Math.min(Math.max(shortest, this.level.low), this.level.high);
  }

  private search(position: number, toBeat: number, tries: number): Token | undefined {
    if (position + BYTES_NEEDED > this.window.length) return undefined;
    const reach = { nice: this.level.nice, maxDistance: MAX_DISTANCE, hasEdge: false };
    const found = this.fours.search(position, Math.max(toBeat, MIN_MATCH), tries, reach);
    if (found ?? toBeat >= MIN_MATCH) return found;
    const distance = this.threes.find(position, MAX_DISTANCE, () => true);
    const length = distance && matchLength(this.window, position, distance, MIN_MATCH);
    return length === MIN_MATCH ? { length, distance } : undefined;
  }
}
