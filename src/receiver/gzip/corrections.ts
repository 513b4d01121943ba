// The corrections of docs/format/deflate.md.
import { RangeDecoder, type Models } from '../codecs/range-decoder.js';
import { must } from '../refusal.js';
import { Chains, ofThreeBytes, productHash } from './chains.js';
import { LITERAL, MAX_DISTANCE, MAX_MATCH, MIN_MATCH, matchLength, type Token } from './matcher.js';

const MAX_PLACES = 1024;

export class Corrections {
  private readonly decoder: RangeDecoder;
  private readonly models: Record<'gap' | 'change' | 'same' | 'rank' | 'distance', Models>;
  private readonly chains: Chains;
  private lastGap = 0;

  constructor(
    private left: number,
    coded: Buffer,
    private readonly window: Buffer,
  ) {
    const decoder = (this.decoder = new RangeDecoder(coded));
    this.models = {
      gap: decoder.numbers(2),
      change: decoder.numbers(3),
      same: decoder.bits(),
      rank: decoder.numbers(2),
      distance: decoder.numbers(2),
    };
    this.chains = new Chains(window, ofThreeBytes(productHash(16, 2_654_435_761, 16)));
  }

  /** How many tokens are as predicted before the next correction. */
  gap(): number {
    return this.left > 0 ? (this.lastGap = this.models.gap(Math.min(this.lastGap, 2))) : Infinity;
  }

  token(position: number, predicted: Token): Token {
    const { models } = this;
    this.left--;
    const change = models.change(Math.min(predicted.length, 12));
    if (change === 0) return LITERAL;
    const step = change % 2 === 1 ? (change - 1) / 2 : -change / 2;
    const length = Math.max(predicted.length, MIN_MATCH) + step;
    must(length >= MIN_MATCH && length <= MAX_MATCH, 'a corrected match has no such length');
    if (predicted !== LITERAL && models.same(1 + Math.sign(length - predicted.length)))
      return { length, distance: predicted.distance };

    let rank = models.rank(Math.min(length, 6));
    if (rank === 0) return { length, distance: models.distance() + 1 };
    let places = 0;
    const distance = this.chains.find(position, MAX_DISTANCE, (candidate) => {
      const matched = matchLength(this.window, position, candidate, length);
      if (matched === length) rank--;
      return rank === 0 || (matched >= MIN_MATCH && ++places === MAX_PLACES);
    });
    must(rank === 0, 'a corrected match has no such rank');
    return { length, distance };
  }

  finish(): void {
    must(this.left === 0, 'a script has corrections left over');
    this.decoder.finish();
  }
}
