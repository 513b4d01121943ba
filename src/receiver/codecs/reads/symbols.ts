// The symbol decoder and the predictor of docs/format/reads.md.
import { bitLength } from '../../readers.js';
import { must } from '../../refusal.js';

export const SYMBOLS = 16;
const FREQUENCY_TOTAL = 2 ** 15;
const SHARED = FREQUENCY_TOTAL - SYMBOLS - 1;
const WORD = 2 ** 16;

export class SymbolDecoder {
  private offset = 0;
  private range = 2 ** 48;
  private position = 0;

  constructor(private readonly body: Buffer) {
    for (let word = 0; word < 3; word++) this.shiftIn();
  }

  finish(): void {
    must(this.position === this.body.length, 'a stream of symbols has words left over');
  }

  /** Each symbol's frequency is its share plus one. */
  decode(shares: number[]): number {
    const unit = Math.floor(this.range / FREQUENCY_TOTAL);
    for (let symbol = 0; symbol < shares.length; symbol++) {
      this.range = unit * ((shares[symbol] ?? 0) + 1);
      if (this.offset < this.range) {
        if (this.range < 2 ** 32) {
          this.range *= WORD;
          this.shiftIn();
        }
        return symbol;
      }
      this.offset -= this.range;
    }
    throw new Error('a symbol is out of range');
  }

  private shiftIn(): void {
    must(this.position + 2 <= this.body.length, 'a stream of symbols runs out');
    this.offset = this.offset * WORD + this.body.readUInt16LE(this.position);
    this.position += 2;
  }
}

/** How far weights move at each step. */
export class Pace {
  private steps = 0;
  private shift = 0;
  private dither = 0;

  constructor(private readonly leastShift: number) {}

  advance(): void {
    this.steps++;
    this.shift = Math.min(Math.max(4 + Math.floor(bitLength(this.steps) / 3), this.leastShift), 11);
    this.dither = (Math.imul(this.steps, 40503) & 0xffff) >> (16 - this.shift);
  }

  scaled(share: number): number {
    return (share + this.dither) >> this.shift;
  }
}

function decay(distance: number): number {
  let power = Math.max(WORD - 1 - 2 * distance, 0);
  for (let squaring = 0; squaring < 4; squaring++) power = Math.imul(power, power) >>> 16;
  return power >> 4;
}

/** Rows of a weight for each symbol. */
export class Weights {
  private readonly weights: Int16Array;

  constructor(rows: number) {
    this.weights = new Int16Array(rows * SYMBOLS);
  }

  shares(rows: number[]): number[] {
    const values: number[] = [];
    let [top, total] = [-WORD, 0];
    for (let symbol = 0; symbol < SYMBOLS; symbol++) {
      let score = 0;
      for (const row of rows) score += this.weights[row * SYMBOLS + symbol] ?? 0;
      values.push((score = (score << 16) >> 16));
      top = Math.max(top, score);
    }
    for (let symbol = 0; symbol < SYMBOLS; symbol++)
      total += values[symbol] = decay(top - (values[symbol] ?? 0));
    const scale = Math.floor((SHARED * 4096) / total);
    return values.map((power) => (power * scale) >> 12);
  }

  learn(rows: number[], shares: number[], decoded: number, pace: Pace): void {
    let passed = 0;
    for (let symbol = 0; symbol < SYMBOLS; symbol++) {
      const before = pace.scaled(passed);
      passed += shares[symbol] ?? 0;
      this.add(rows, symbol, before - pace.scaled(passed));
    }
    this.add(rows, decoded, pace.scaled(passed));
  }

  private add(rows: number[], symbol: number, change: number): void {
    if (change === 0) return;
    for (const row of rows) {
      const at = row * SYMBOLS + symbol;
      this.weights[at] = (this.weights[at] ?? 0) + change;
    }
  }
}
