// The codes and contexts of JPEG-LS, with the names of ITU-T T.87, annex A.
import { bitLength } from '../../readers.js';
import { item, must } from '../../refusal.js';
import type { IntervalWriter } from './interval.js';
import type { Scan } from './outline.js';

interface Context {
  a: number;
  b: number;
  c: number;
  n: number;
  nn: number;
}

function thresholdsOf(presets: number[], maxValue: number, dialect: number): number[] {
  let least = 1;
  return [3, 7, 21].map((basic, index) => {
    const floor = index + 2;
    const usual =
      maxValue >= 128 || dialect & 1
        ? ((Math.min(maxValue, 4095) + 128) >> 8) * (basic - floor) + floor
        : Math.max(floor, Math.floor(basic / Math.floor(256 / (maxValue + 1))));
    const threshold =
      item(presets, index + 1) || (usual < least || usual > maxValue ? least : usual);
    must(threshold >= least, 'thresholds are out of order');
    least = threshold;
    return threshold;
  });
}

function orderOf(n: number, a: number): number {
  let k = 0;
  while (n * 2 ** k < a) k++;
  return k;
}

export class LsModel {
  readonly maxValue: number;
  private readonly thresholds: number[];
  private readonly reset: number;
  private readonly limit: number;
  private readonly contexts: Context[] = [];

  constructor(
    { frame, presets }: Scan,
    dialect: number,
    private readonly out: IntervalWriter,
  ) {
    const full = 2 ** frame.precision - 1;
    this.maxValue = dialect & 2 ? full : item(presets, 0) || full;
    this.reset = item(presets, 4) || 64;
    must(this.maxValue <= full && this.reset >= 3, 'a preset is out of range');
    this.thresholds = thresholdsOf(presets, this.maxValue, dialect);
    const bpp = Math.max(2, bitLength(this.maxValue));
    this.limit = 2 * (bpp + Math.max(8, bpp));
  }

  /** The context's number, negated if its sign is. It is 0 where a run starts. */
  shapeOf(ra: number, rb: number, rc: number, rd: number): number {
    return 81 * this.regionOf(rd - rb) + 9 * this.regionOf(rb - rc) + this.regionOf(rc - ra);
  }

  regular(shape: number, ra: number, rb: number, rc: number, value: number): void {
    const context = this.contextAt(Math.abs(shape));
    const sign = shape < 0 ? -1 : 1;
    const median = Math.min(Math.max(ra + rb - rc, Math.min(ra, rb)), Math.max(ra, rb));
    const predicted = Math.min(Math.max(median + sign * context.c, 0), this.maxValue);
    const error = this.reduced(sign * (value - predicted));
    const k = orderOf(context.n, context.a);
    const flipped = k === 0 && 2 * context.b <= -context.n ? -error - 1 : error;
    this.golomb(flipped >= 0 ? 2 * flipped : -2 * flipped - 1, k, this.limit);
    context.a += Math.abs(error);
    context.b += error;
    this.age(context);
    if (context.b <= -context.n) {
      context.b = Math.max(context.b + context.n, 1 - context.n);
      context.c = Math.max(context.c - 1, -128);
    } else if (context.b > 0) {
      context.b = Math.min(context.b - context.n, 0);
      context.c = Math.min(context.c + 1, 127);
    }
  }

  /** `j` is the order of the run that `value` ends. */
  interruption(type: number, j: number, ra: number, rb: number, value: number): void {
    const context = this.contextAt(365 + type);
    const error = this.reduced(ra > rb ? rb - value : value - rb);
    const k = orderOf(context.n, context.a + type * (context.n >> 1));
    const map = k === 0 && 2 * context.nn < context.n ? error > 0 : error < 0;
    const mapped = 2 * Math.abs(error) - type - Number(map);
    this.golomb(mapped, k, this.limit - j - 1);
    if (error < 0) context.nn++;
    context.a += (mapped + 1 - type) >> 1;
    this.age(context);
  }

  private regionOf(gradient: number): number {
    const size = Math.abs(gradient);
    return Math.sign(gradient) * (1 + this.thresholds.filter((each) => size >= each).length);
  }

  private contextAt(index: number): Context {
    const a = Math.max(2, (this.maxValue + 33) >> 6);
    return (this.contexts[index] ??= { a, b: 0, c: 0, n: 1, nn: 0 });
  }

  private reduced(error: number): number {
    const range = this.maxValue + 1;
    const positive = error < 0 ? error + range : error;
    return positive >= (range + 1) >> 1 ? positive - range : positive;
  }

  private golomb(value: number, k: number, limit: number): void {
    const qbpp = bitLength(this.maxValue);
    const isEscaped = value >> k >= limit - qbpp - 1;
    this.out.put(1, isEscaped ? limit - qbpp : (value >> k) + 1);
    this.out.put(isEscaped ? value - 1 : value, isEscaped ? qbpp : k);
  }

  private age(context: Context): void {
    if (context.n === this.reset) {
      for (const name of ['a', 'b', 'n', 'nn'] as const)
        context[name] = Math.floor(context[name] / 2);
    }
    context.n++;
  }
}
