// docs/format/lanes.md
import { bitLength, sum, times, unzigzag, type Reader } from '../readers.js';
import { item, must } from '../refusal.js';

export const LANES = 32;
const SLOT_BITS = 12;
const SLOTS = 1 << SLOT_BITS;
const MAX_LEVEL = 65_535;
const FIRST_ERROR = 12;
const LOWEST_STATE = 2 ** 15;

interface Row {
  frequencies: number[];
  starts: number[];
  /** The symbol of each slot. */
  owners: Uint8Array;
}

/** A row that is unused is undefined. */
export type Model = (Row | undefined)[];

function readLevels(reader: Reader, above: number[]): number[] {
  const levels = above.map(() => 0);
  // The errors of guessing from the row above, from the last level, and from the one before that.
  let errors = [FIRST_ERROR, FIRST_ERROR, FIRST_ERROR];
  let [last, secondLast, recentHere, recentAbove] = [0, 0, 0, 0];
  for (let symbol = 0; symbol < levels.length;) {
    const scaled = item(above, symbol) * (2 * recentHere + 2) + recentAbove + 1;
    const fromAbove = Math.min(Math.floor(scaled / (2 * recentAbove + 2)), MAX_LEVEL);
    const guesses = [fromAbove, last, secondLast];
    const error = Math.min(...errors);
    const guess = Math.max(item(guesses, errors.indexOf(error)), 1);
    const level = guess + unzigzag(reader.golomb(bitLength(Math.floor(error / FIRST_ERROR))));
    must(level >= 0 && level <= MAX_LEVEL, "a model's level is out of range");
    levels[symbol] = level;

    errors = errors.map((old, which) => (old >> 1) + 4 * Math.abs(level - item(guesses, which)));
    recentHere = (recentHere >> 1) + 4 * level;
    recentAbove = (recentAbove >> 1) + 4 * item(above, symbol);
    [secondLast, last] = [last, level];

    const code = level === 0 ? reader.golomb(0) : 0;
    if (code === 1) break;
    must(symbol + code < levels.length, 'a model jumps past its row');
    symbol += Math.max(code, 1);
  }
  return levels;
}

function frequenciesOf(levels: number[]): number[] {
  const weights = levels.map((level) => level ** 2);
  const total = sum(weights);
  must(total > 0, 'a used row of a model is empty');
  const frequencies = weights.map((weight): number =>
    weight > 0 && weight * SLOTS < total ? 1 : 0,
  );
  const sharing = [...weights.keys()].filter((symbol) => item(weights, symbol) * SLOTS >= total);
  const setAside = levels.indexOf(Math.max(...levels));

  let slots = SLOTS - sum(frequencies);
  let weightLeft = sum(sharing.map((symbol) => item(weights, symbol)));
  let waiting = sharing.length;
  for (const symbol of sharing.filter((one) => one !== setAside)) {
    const weight = item(weights, symbol);
    const share = Math.floor((weight * slots + Math.floor(weightLeft / 2)) / weightLeft);
    const frequency = Math.min(Math.max(share, 1), slots - --waiting);
    frequencies[symbol] = frequency;
    slots -= frequency;
    weightLeft -= weight;
  }
  frequencies[setAside] = slots;
  return frequencies;
}

function rowOf(frequencies: number[]): Row {
  const owners = new Uint8Array(SLOTS);
  let end = 0;
  const starts = frequencies.map((frequency, symbol) => {
    owners.fill(symbol, end, (end += frequency));
    return end - frequency;
  });
  return { frequencies, starts, owners };
}

export function readModel(reader: Reader, rows: number, symbols: number): Model {
  let levels = times(symbols, () => 0);
  const model = times(rows, () => {
    if (reader.bits(1) === 0) return undefined;
    levels = readLevels(reader, levels);
    return rowOf(frequenciesOf(levels));
  });
  reader.skipPadding();
  return model;
}

/** The stream of one group. In each step, the caller goes through the lanes in rising order. */
export class Stream {
  private readonly states: Int32Array;
  private position = 0;

  constructor(
    private readonly bytes: Buffer,
    lanes: number,
  ) {
    const highWords = times(lanes, () => this.word());
    this.states = Int32Array.from(highWords, (high) => (high << 16) | this.word());
    must(
      this.states.every((state) => state >= LOWEST_STATE),
      'a stream starts badly',
    );
  }

  symbol(lane: number, row: Row | undefined): number {
    must(row, 'a stream reads from an unused row');
    const state = this.states[lane] ?? 0;
    const slot = state % SLOTS;
    const symbol = row.owners[slot] ?? 0;
    const frequency = row.frequencies[symbol] ?? 0;
    this.keep(lane, frequency * (state >> SLOT_BITS) + slot - (row.starts[symbol] ?? 0));
    return symbol;
  }

  bits(lane: number, count: number): number {
    const state = this.states[lane] ?? 0;
    this.keep(lane, state >> count);
    return state & ((1 << count) - 1);
  }

  finish(): void {
    const atRest = this.states.every((state) => state === LOWEST_STATE);
    must(atRest && this.position === this.bytes.length, 'a stream ends badly');
  }

  private keep(lane: number, state: number): void {
    this.states[lane] = state < LOWEST_STATE ? (state << 16) | this.word() : state;
  }

  private word(): number {
    must(this.position + 2 <= this.bytes.length, 'a stream runs past its end');
    return this.bytes.readUInt16LE((this.position += 2) - 2);
  }
}
