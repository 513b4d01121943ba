// The matchers of ISA-L, in docs/format/deflate-matchers.md.
import { item } from '../refusal.js';
import { Chains, crcHash, pairedHash, wordAt, type Hash } from './chains.js';
import {
  LITERAL,
  MAX_DISTANCE,
  MAX_MATCH,
  MIN_MATCH,
  Variant,
  matchLength,
  type Matcher,
  type Model,
  type Token,
} from './matcher.js';

const [SHORTEST, COMPARED, TAIL_BYTES, PATIENCE] = [4, 8, 16, 2048];
const [MIN_REPEAT, MAX_REPEAT, MAX_COVER] = [264, 4128, 4096];

/** For levels 0 and 1. */
export class IsalPairMatcher implements Matcher {
  private readonly hash: Hash;
  private readonly table = new Uint16Array(2 ** 16);
  private step: 'first' | 'second' | 'single' = 'single';
  private second = 0;
  private repeat = { length: 0, distance: 0 };
  private noise = 0;
  private skipAfter = 0;
  private skipped = { from: 0, to: 0 };

  constructor(
    private readonly window: Buffer,
    private readonly model: Model,
    start: number,
  ) {
    this.hash = crcHash(model.hashBits);
    this.skip(0, start);
  }

  startBlock(position: number): void {
    this.forget();
    [this.second, this.noise, this.skipAfter] = [0, 0, position + PATIENCE];
  }

  skip(position: number, count: number): void {
    const end = position + count;
    for (let at = Math.max(position, end - MAX_DISTANCE); at < end; at++) this.enter(at);
  }

  forget(): void {
    this.repeat.length = this.skipped.to = 0;
  }

  predict(position: number): Token {
    const { second, repeat, skipped, window, model } = this;
    [this.second, this.step] = [0, second ? 'second' : 'single'];
    if (second) return this.match(position, second);
    if (position === 0 || position < skipped.to) return LITERAL;
    if (repeat.length > 0) return { ...repeat, length: Math.min(repeat.length, MAX_MATCH) };
    if (position >= window.length - TAIL_BYTES + model.level)
      return this.match(position, this.swap(position, position));

    const hashed = position === skipped.to ? skipped.from : position;
    const first = this.swap(hashed, position);
    [this.second, this.step] = [this.swap(hashed + 1, position + 1), 'first'];
    if (position === 1 && model.level === 1) this.enter(2, 2 - this.second);
    const isLong = (at: number, distance: number): boolean =>
      matchLength(window, at, distance, COMPARED) === COMPARED;
    if (isLong(position + 1, this.second) && !isLong(position, first)) return LITERAL;
    return this.match(position, first);
  }

  accept(position: number, token: Token): void {
    const { repeat, step } = this;
    const end = position + token.length;
    if (token === LITERAL) {
      if (step === 'second' && this.model.level === 1 && end > this.skipAfter) this.startSkip(end);
      return;
    }
    this.second = 0;
    if (repeat.length > 0) {
      repeat.length = repeat.length >= MIN_REPEAT ? repeat.length - MAX_MATCH : 0;
      if (repeat.length === 0) this.skip(end - 4, 4);
      return;
    }
    if (step !== 'first') this.enter(position + 1);
    const whole =
      token.length === MAX_MATCH
        ? matchLength(this.window, position, token.distance, MAX_REPEAT)
        : 0;
    if (whole >= MIN_REPEAT) {
      for (const at of [position + 2, position + 3])
        this.enter(step === 'second' ? at - 1 : at, at);
      this.repeat = { length: whole - MAX_MATCH, distance: token.distance };
      return;
    }
    this.enter(position + 2);
    if (step !== 'single') this.enter(position + 3);
    [this.skipAfter, this.noise] = [end + PATIENCE, Math.max(this.noise - token.length, -1)];
  }

  private startSkip(from: number): void {
    this.noise = Math.min(this.noise + 1, 560);
    this.skipped = { from, to: from + 32 * (1 + (Math.max(this.noise - 512, 0) >> 4)) };
    this.skipAfter = this.skipped.to + Math.floor(PATIENCE / 2 ** this.noise);
  }

  private enter(hashed: number, position = hashed): void {
    this.table[this.hash(wordAt(this.window, hashed))] = position;
  }

  private swap(hashed: number, position: number): number {
    const earlier = item(this.table, this.hash(wordAt(this.window, hashed)));
    this.enter(hashed, position);
    return Math.min(((position - earlier - 1) & (2 ** this.model.windowBits - 1)) + 1, position);
  }

  private match(position: number, distance: number): Token {
    const length = matchLength(this.window, position, distance);
    return length >= SHORTEST ? { length, distance } : LITERAL;
  }
}

/** For level 3. */
export class IsalMapMatcher implements Matcher {
  private readonly chains: Chains;
  private readonly lanes: number;
  private cover = { end: 0, distance: 0 };

  constructor(
    private readonly window: Buffer,
    model: Model,
    private scanned: number,
  ) {
    this.chains = new Chains(window, pairedHash(model.hashBits));
    this.lanes = model.variant & Variant.wideVectors ? 16 : 8;
  }

  skip(position: number, count: number): void {
    this.scanned = Math.max(this.scanned, position + count);
  }

  predict(position: number): Token {
    while (this.scanned <= position) {
      const { length, distance } = this.own(this.scanned);
      const isLong = length === this.lanes;
      this.scanned += isLong ? matchLength(this.window, this.scanned, distance, MAX_COVER) : 1;
      if (isLong) this.cover = { end: this.scanned, distance };
    }
    const own = this.own(position);
    const length = Math.min(this.cover.end - position, MAX_MATCH);
    return length >= MIN_MATCH && length > own.length
      ? { length, distance: this.cover.distance }
      : own;
  }

  private candidate(position: number): Token {
    const distance = this.chains.find(position, MAX_DISTANCE, (far) => far >= this.lanes / 2);
    return {
      length: distance && matchLength(this.window, position, distance, this.lanes),
      distance,
    };
  }

  private own(position: number): Token {
    const here = this.candidate(position);
    if (here.length < SHORTEST) return LITERAL;
    return here.length < COMPARED && this.candidate(position + 1).length > here.length
      ? LITERAL
      : here;
  }
}
