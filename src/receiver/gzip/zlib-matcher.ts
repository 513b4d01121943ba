// The matchers of zlib and its forks, in docs/format/deflate-matchers.md.
import { item } from '../refusal.js';
import {
  Chains,
  crcHash,
  ofThreeBytes,
  productHash,
  rollingHash,
  type Hash,
  type Reach,
} from './chains.js';
import {
  LITERAL,
  MAX_MATCH,
  MIN_MATCH,
  Variant,
  Writer,
  matchLength,
  type Matcher,
  type Model,
  type Token,
} from './matcher.js';

interface Level {
  style: 'greedy' | 'medium' | 'lazy';
  nice: number;
  tries: number;
  indexed?: number;
  good?: number;
  enough?: number;
}

const ZLIB_LEVELS: Level[] = [
  { style: 'greedy', nice: 8, tries: 4, indexed: 4 },
  { style: 'greedy', nice: 16, tries: 8, indexed: 5 },
  { style: 'greedy', nice: 32, tries: 32, indexed: 6 },
  { style: 'lazy', nice: 16, tries: 16, good: 4, enough: 4 },
  { style: 'lazy', nice: 32, tries: 32, good: 8, enough: 16 },
  { style: 'lazy', nice: 128, tries: 128, good: 8, enough: 16 },
  { style: 'lazy', nice: 128, tries: 256, good: 8, enough: 32 },
  { style: 'lazy', nice: 258, tries: 1024, good: 32, enough: 128 },
  { style: 'lazy', nice: 258, tries: 4096, good: 32, enough: 258 },
];
const NG_LEVELS: Level[] = [
  { style: 'greedy', nice: 258, tries: 1, indexed: 1 },
  { style: 'greedy', nice: 8, tries: 4, indexed: 4 },
  { style: 'greedy', nice: 16, tries: 6, indexed: 96 },
  { style: 'greedy', nice: 32, tries: 24, indexed: 192 },
  { style: 'medium', nice: 32, tries: 32, indexed: 256 },
  { style: 'medium', nice: 128, tries: 128, indexed: 256 },
  ...ZLIB_LEVELS.slice(6),
];
const [LOOKAHEAD, FAR_FOR_SHORTEST, MAX_GROWN] = [262, 4096, 256];

function hashOf({ writer, level, hashBits, variant }: Model): Hash {
  const crc = variant & Variant.crcHash ? crcHash(hashBits) : undefined;
  if (writer === Writer.chromium) {
    if (!crc) return productHash(hashBits, 66_521, 16, 66_521);
    return level < 6 ? crc : ofThreeBytes(crc);
  }
  if (writer === Writer.zlib || level === 9) return rollingHash(hashBits);
  return crc ?? productHash(hashBits, 2_654_435_761, 16);
}

export class ZlibMatcher implements Matcher {
  private readonly level: Level;
  private readonly isNg: boolean;
  private readonly shortest: number;
  private readonly chains: Chains;
  private readonly reach: Reach;
  private deferred?: Token;

  constructor(
    private readonly window: Buffer,
    private readonly model: Model,
  ) {
    this.isNg = model.writer === Writer.zlibNg;
    this.level = item(this.isNg ? NG_LEVELS : ZLIB_LEVELS, model.level - 1);
    if (this.level.style !== 'lazy') this.shortest = this.isNg ? 4 : MIN_MATCH;
    else this.shortest = model.variant & Variant.filtered ? 6 : MIN_MATCH;
    const maxDistance = 2 ** model.windowBits - LOOKAHEAD;
    this.reach = { nice: this.level.nice, maxDistance, hasEdge: true };
    this.chains = new Chains(window, hashOf(model));
    if (!this.isNg || model.level > 1) this.chains.leaveOut(0, 1);
  }

  predict(position: number): Token {
    const here = this.deferred ?? this.search(position);
    this.forget();
    if (!here || this.level.style === 'greedy') return here ?? LITERAL;
    return this.level.style === 'lazy' ? this.lazy(position, here) : this.medium(position, here);
  }

  skip(): void {
    this.forget();
  }

  forget(): void {
    this.deferred = undefined;
  }

  accept(position: number, { length }: Token): void {
    const { level, variant } = this.model;
    if (length <= (this.level.indexed ?? MAX_MATCH)) return;
    if (this.isNg && level >= 3 && variant & Variant.indexesAll) return;
    this.chains.leaveOut(position + 1, position + length - (this.isNg && level > 1 ? 1 : 0));
  }

  private search(position: number): Token | undefined {
    const found = this.chains.search(position, this.shortest - 1, this.level.tries, this.reach);
    const dropsFar = this.level.style === 'lazy' && !this.isNg && found?.length === MIN_MATCH;
    return dropsFar && found.distance > FAR_FOR_SHORTEST ? undefined : found;
  }

  private lazy(position: number, here: Token): Token {
    const { tries, good = 0, enough = 0 } = this.level;
    if (here.length >= enough) return here;
    const fewer = here.length >= good ? tries / 4 : tries;
    this.deferred = this.chains.search(position + 1, here.length, fewer, this.reach);
    return this.deferred ? LITERAL : here;
  }

  private medium(position: number, here: Token): Token {
    const { window } = this;
    while (position + Math.max(here.length, LOOKAHEAD) < window.length) {
      this.accept(position, here);
      const end = position + here.length;
      const next = this.search(end);
      if (!next) break;
      const most = Math.min(here.length, MAX_GROWN - next.length, end - next.distance - 1);
      let grown = 0;
      while (grown < most && window[end - 1 - grown] === window[end - 1 - grown - next.distance])
        grown++;
      if (grown < here.length - 1) break;
      const longer = { length: next.length + grown, distance: next.distance };
      if (grown < here.length) {
        this.deferred = longer;
        return LITERAL;
      }
      here = longer;
    }
    return here;
  }
}

/** For the strategies that match only the byte before, or nothing. */
export function runMatcher(window: Buffer, { variant }: Model): Matcher {
  return {
    predict(position) {
      const length = variant & Variant.filtered ? 0 : matchLength(window, position, 1);
      return length >= MIN_MATCH ? { length, distance: 1 } : LITERAL;
    },
  };
}
