// The start of a script of docs/format/deflate.md.
import type { Reader } from '../readers.js';
import { asCount, must } from '../refusal.js';
import { IsalMapMatcher, IsalPairMatcher } from './isal-matcher.js';
import { LibdeflateMatcher } from './libdeflate-matcher.js';
import { MAX_DISTANCE, Variant, Writer, type Matcher, type Model } from './matcher.js';
import { ZlibMatcher, runMatcher } from './zlib-matcher.js';

const [MIN_PERIOD, MAX_PERIOD] = [2 ** 14, 2 ** 26];

export interface Header {
  isFirstForm: boolean;
  model: Model;
  restarts?: { period: number; first: number; carried: number };
}

export function readHeader(script: Reader): Header {
  const within = (least: number, most: number): number => {
    const value = asCount(script.varint(), most);
    must(value >= least, 'a script starts badly');
    return value;
  };
  const writer = within(1, Writer.isal);
  if (writer <= 9) {
    const hashBits = within(15, 16);
    const model = { writer: Writer.zlib, level: writer, hashBits, windowBits: 15, variant: 0 };
    return { isFirstForm: true, model };
  }
  const level = writer === Writer.isal ? within(0, 3) : within(1, 9);
  must(writer >= Writer.zlib && (writer !== Writer.isal || level !== 2), 'a script starts badly');
  const [hashBits, windowBits, variant] = [within(1, 16), within(9, 15), within(0, 63)];
  const model = { writer, level, hashBits, windowBits, variant };
  within(0, 8);
  const period = within(0, MAX_PERIOD);
  if (period === 0) return { isFirstForm: false, model };
  must(period >= MIN_PERIOD, 'a script restarts too often');
  const restarts = { period, first: within(0, period - 1) + 1, carried: within(0, MAX_DISTANCE) };
  return { isFirstForm: false, model, restarts };
}

/** Its first token is at `start`. */
export function matcherOf(model: Model, window: Buffer, start: number): Matcher {
  if (model.writer === Writer.libdeflate) return new LibdeflateMatcher(window, model);
  if (model.writer === Writer.isal)
    return new (model.level === 3 ? IsalMapMatcher : IsalPairMatcher)(window, model, start);
  return model.variant & Variant.runs ? runMatcher(window, model) : new ZlibMatcher(window, model);
}
