// The qualities of docs/format/reads.md.
import { item, must } from '../../refusal.js';
import { Flag, Style, copySteps, type Read } from './read.js';
import { Pace, SYMBOLS, SymbolDecoder, Weights } from './symbols.js';

export const QUALITY_LANES = 8;
const LEAST_SHIFT = 7;
const CLASS_SLOTS = 256;
const CONTEXTS = 5;
const CONTEXT_ROWS = 4096;

interface QualityClass {
  members: { quality: number; level: number }[];
  shares: number[];
}

function classesOf(table: Buffer): QualityClass[] {
  const classes: QualityClass[] = [];
  let slots = CLASS_SLOTS;
  for (let at = 0; at < table.length; at += 2) {
    const [quality, frequency] = [table.readUInt8(at), table.readUInt8(at + 1) + 1];
    if (slots === CLASS_SLOTS) {
      classes.push({ members: [], shares: [] });
      slots = 0;
    }
    slots += frequency;
    must(
      quality > (table[at - 2] ?? -1) && slots <= CLASS_SLOTS,
      'a class of qualities is malformed',
    );
    classes.at(-1)?.members.push({ quality, level: Math.floor((64 * at) / table.length) });
    classes.at(-1)?.shares.push(128 * frequency - 1);
  }
  must(
    slots === CLASS_SLOTS && classes.length <= SYMBOLS,
    'the classes of qualities are malformed',
  );
  return classes;
}

/** A read that a lane is working on. */
class Reading {
  at: number;
  private levels = { first: 0, second: 0, third: 0 };
  private mean = 0;
  private unrest = 0;
  private bases = 0;

  constructor(
    private readonly read: Read,
    private readonly codes: Uint8Array,
  ) {
    this.at = read.start;
    for (let ahead = 0; ahead < 3; ahead++) this.takeBase(ahead);
  }

  get isDone(): boolean {
    return this.at === this.read.start + this.read.length;
  }

  rows(): number[] {
    const { first, second, third } = this.levels;
    const { start, mate, alignment } = this.read;
    const position = Math.min(this.at - start, 4095);
    const place = position <= 383 ? position : 383 + ((position - 383) >> 5);
    const isSecond = alignment ? alignment.flag & Flag.lastSegment : mate;
    const oddity = (this.codes[this.at] ?? 0) >> 2;
    return [
      64 * first + second,
      8 * place + (isSecond ? 4 : 0) + (first >> 4),
      256 * Math.min(this.unrest >> 5, 3) + 16 * (third >> 2) + (this.mean >> 6),
      this.bases,
      1024 * oddity + 16 * ((this.bases >> 2) & 63) + (first >> 2),
    ].map((context, index) => index * CONTEXT_ROWS + context);
  }

  advance(level: number): void {
    const { first, second } = this.levels;
    const isFirst = this.at++ === this.read.start;
    this.mean = isFirst ? 16 * level : (7 * this.mean + 16 * level) >> 3;
    this.unrest = isFirst ? 0 : (15 * this.unrest + 16 * Math.abs(level - first)) >> 4;
    this.levels = { first: level, second: first, third: second };
    this.takeBase(2);
  }

  private takeBase(ahead: number): void {
    this.bases = (4 * this.bases + ((this.codes[this.at + ahead] ?? 0) & 3)) % 4096;
  }
}

function reversedParts(column: Uint8Array, reads: Read[]): Uint8Array[] {
  return reads
    .filter(({ alignment }) => alignment && alignment.flag & Flag.reverse)
    .map(({ start, length }) => column.subarray(start, start + length));
}

/** It changes `codes`. */
export function decodeQualities(
  table: Buffer,
  streams: Buffer[],
  reads: Read[],
  codes: Uint8Array,
): Buffer {
  for (const part of reversedParts(codes, reads)) part.set(part.map((code) => code ^ 3).reverse());
  const classes = classesOf(table);
  const isShared = classes.some(({ members }) => members.length > 1);
  const weights = new Weights(CONTEXTS * CONTEXT_ROWS);
  const pace = new Pace(LEAST_SHIFT);
  const lanes: { decoder: SymbolDecoder; reading?: Reading }[] = streams.map((stream) => ({
    decoder: new SymbolDecoder(stream),
  }));
  const waiting = reads
    .filter(
      ({ length, style }) => length > 0 && !(style & Style.noQualities) && copySteps(style) === 0,
    )
    .reverse();
  const qualities = Buffer.alloc(codes.length);

  for (;;) {
    const steps = [];
    for (const lane of lanes) {
      if (!lane.reading || lane.reading.isDone) {
        const read = waiting.pop();
        lane.reading = read && new Reading(read, codes);
      }
      if (!lane.reading) continue;
      const rows = lane.reading.rows();
      steps.push({
        decoder: lane.decoder,
        reading: lane.reading,
        rows,
        shares: weights.shares(rows),
      });
    }
    if (steps.length === 0) break;
    pace.advance();
    for (const { decoder, reading, rows, shares } of steps) {
      const symbol = decoder.decode(shares);
      weights.learn(rows, shares, symbol, pace);
      const { members, shares: fixed } = item(classes, symbol);
      const { quality, level } = item(members, isShared ? decoder.decode(fixed) : 0);
      qualities[reading.at] = quality;
      reading.advance(level);
    }
  }
  for (const { decoder } of lanes) decoder.finish();
  for (const part of reversedParts(qualities, reads)) part.reverse();
  return qualities;
}
