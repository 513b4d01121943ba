// The bases of docs/format/reads.md.
import { bitLength, sum } from '../../readers.js';
import { must } from '../../refusal.js';
import type { RangeDecoder } from '../range-decoder.js';
import { COUNT_BITS, differences } from './numbers.js';
import {
  Code,
  Flag,
  Style,
  copySteps,
  takesBases,
  takesReference,
  type Alignment,
  type Read,
} from './read.js';

const Placing = { loose: 0, fresh: 1, shifted: 2, facingMate: 3, anywhere: 4, none: 5 } as const;
const LEAST_PLACED = 16;
const PAGE_CELLS = 128;
const MOST_VOTES = 7;
const MOST_MARGIN = 256;
const LEARNED_CELL_BITS = 16;

/** Base `i` lies on cell `origin + direction * i`. */
interface Diagonal {
  origin: number;
  direction: number;
}

const NOWHERE: Diagonal = { origin: 0, direction: 0 };

function through(cell: number, at: number, direction: number): Diagonal {
  return { origin: cell - direction * at, direction };
}

class Bases {
  private readonly models;
  private readonly cells: Uint8Array;
  private readonly cellBits: number;
  private readonly pages = new Map<string, number>();
  private used = 0;
  private hadRun = 0;
  private state = { recent: 0, misses: 0, position: 0 };

  constructor(
    private readonly decoder: RangeDecoder,
    total: number,
  ) {
    this.cells = new Uint8Array(Math.min(2 * total + 4096, 2 ** 26));
    this.cellBits = bitLength(this.cells.length - 1);
    this.models = {
      hasRun: decoder.bits(),
      skip: decoder.numbers(COUNT_BITS),
      runLength: decoder.numbers(COUNT_BITS),
      letter: decoder.trees(8),
      placing: decoder.trees(3),
      isLast: decoder.bits(),
      length: decoder.numbers(4),
      shift: differences(decoder),
      insert: differences(decoder),
      cell: decoder.trees(Math.min(this.cellBits, LEARNED_CELL_BITS)),
      isReverse: decoder.bits(),
      unknown: decoder.trees(2),
      isHit: decoder.bits(),
      other: decoder.trees(2),
    };
  }

  runs(codes: Uint8Array, letters: Buffer): void {
    const { models } = this;
    let hasRun = (this.hadRun = models.hasRun(this.hadRun));
    for (let from = 0; hasRun; hasRun = models.hasRun(2)) {
      const start = from + models.skip(from === 0);
      from = start + models.runLength() + 1;
      must(from <= codes.length, 'a run of letters leaves its read');
      codes.fill(Code.other, start, from);
      letters.fill(models.letter(), start, from);
    }
  }

  /** Returns the read's diagonal. */
  read(codes: Uint8Array, alignment: Alignment | undefined, mate: Diagonal): Diagonal {
    this.state = { recent: 0, misses: 0, position: 0 };
    const taken = alignment?.cigar.map(({ letter, length }) => (takesBases(letter) ? length : 0));
    if (!alignment || alignment.flag & Flag.unmapped || sum(taken ?? []) !== codes.length)
      return this.unaligned(codes, mate);
    let [at, position] = [0, alignment.position];
    for (const { letter, length } of alignment.cigar) {
      if (takesBases(letter)) {
        const part = codes.subarray(at, (at += length));
        if (takesReference(letter)) this.onReference(part, alignment.reference, position);
        else this.unaligned(part, NOWHERE);
      }
      if (takesReference(letter)) position = (position + length) >>> 0;
    }
    return NOWHERE;
  }

  private onReference(codes: Uint8Array, reference: number, start: number): void {
    for (let at = 0; at < codes.length;) {
      const position = (start + at) >>> 0;
      const offset = position % PAGE_CELLS;
      const key = `${reference} ${position - offset}`;
      if (!this.pages.has(key) && this.used + PAGE_CELLS <= this.cells.length) {
        this.pages.set(key, this.used);
        this.used += PAGE_CELLS;
      }
      const page = this.pages.get(key);
      const part = codes.subarray(at, (at += PAGE_CELLS - offset));
      this.bases(part, (page ?? 0) + offset, page === undefined ? 0 : 1);
    }
  }

  private unaligned(codes: Uint8Array, mate: Diagonal): Diagonal {
    const { models } = this;
    if (codes.length < LEAST_PLACED) {
      this.bases(codes, 0, 0);
      return NOWHERE;
    }
    let before: { placing: number; length: number } = { placing: Placing.none, length: 0 };
    let [last, longest] = [NOWHERE, { diagonal: NOWHERE, length: 0 }];
    for (let from = 0; from < codes.length; from += before.length) {
      const left = codes.length - from;
      const placing = models.placing(mate.direction !== 0, before.placing);
      must(placing < Placing.none, "a segment's placing is unknown");
      const isLast = models.isLast(
        2 * placing + Number(from === 0),
        Math.min(bitLength(left >> 4), 7),
      );
      const length = isLast ? left : models.length(placing, from === 0) + 1;
      must(isLast || length < left, 'a segment leaves its read');

      let diagonal = NOWHERE;
      if (placing === Placing.fresh) {
        diagonal = through(this.used + Math.min(length, MOST_MARGIN), from, 1);
      } else if (placing === Placing.shifted) {
        const skipped = before.placing === Placing.loose ? Math.min(before.length, 7) : 0;
        const moved = models.shift(last.direction * last.origin, skipped);
        diagonal = { origin: (last.direction * moved) | 0, direction: last.direction };
      } else if (placing === Placing.facingMate) {
        const moved = models.insert(mate.direction * mate.origin);
        diagonal = { origin: (mate.direction * moved) | 0, direction: -mate.direction };
      } else if (placing === Placing.anywhere) {
        const plain = Math.max(this.cellBits - LEARNED_CELL_BITS, 0);
        const cell = models.cell() * 2 ** plain + this.decoder.plain(plain);
        diagonal = through(cell, from, models.isReverse() ? -1 : 1);
      }
      const { origin, direction } = diagonal;
      const ends = [from, from + length - 1].map((at) => origin + direction * at);
      if (placing !== Placing.loose) {
        const isHeld = ends.every((cell) => cell >= 0 && cell < this.cells.length);
        must(direction !== 0 && isHeld, 'a segment has no place');
        this.used = Math.max(this.used, Math.max(...ends) + 1);
        if (placing !== Placing.fresh) last = diagonal;
        if (length > longest.length) longest = { diagonal, length };
      }
      this.bases(codes.subarray(from, from + length), origin + direction * from, direction);
      before = { placing, length };
    }
    return longest.diagonal;
  }

  private bases(codes: Uint8Array, first: number, direction: number): void {
    const { models, cells, state } = this;
    const complement = direction < 0 ? 3 : 0;
    for (let index = 0, at = first; index < codes.length; index++, at += direction) {
      state.position++;
      if (codes[index] === Code.other) continue;
      const cell = direction === 0 ? 0 : (cells[at] ?? 0);
      let [base, votes] = [(cell & 3) ^ complement, cell >> 2];
      if (votes === 0) {
        codes[index] = base = models.unknown(state.recent);
      } else {
        const context = 8 * bitLength(state.misses >> 4) + Math.min(state.position >> 5, 7);
        const isHit = models.isHit(votes, context);
        if (!isHit) base = models.other(base, state.recent & 3);
        codes[index] = isHit ? base : base + Code.surprise;
        votes = isHit ? Math.min(votes + 1, MOST_VOTES) : votes - 1;
        state.misses += (isHit ? 0 : 128) - Math.ceil(state.misses / 32);
      }
      if (direction !== 0)
        cells[at] = votes === 0 ? 4 + (base ^ complement) : 4 * votes + (cell & 3);
      state.recent = (4 * state.recent + base) % 1024;
    }
  }
}

/** The codes and the letters of all the reads' bases. */
export function decodeBases(
  decoder: RangeDecoder,
  reads: Read[],
): { codes: Uint8Array; letters: Buffer } {
  const total = sum(reads.map(({ length }) => length));
  const bases = new Bases(decoder, total);
  const all = { codes: new Uint8Array(total), letters: Buffer.alloc(total) };
  const diagonals: Diagonal[] = [];
  for (const { start, length, style, mate, alignment } of reads) {
    if (copySteps(style) > 0) {
      diagonals.push(NOWHERE);
      continue;
    }
    const codes = all.codes.subarray(start, start + length);
    const letters = all.letters.subarray(start, start + length);
    bases.runs(codes, letters);
    diagonals.push(bases.read(codes, alignment, diagonals[diagonals.length - mate] ?? NOWHERE));
    const upper = style & Style.colours ? '0123' : style & Style.uracil ? 'ACGU' : 'ACGT';
    const alphabet = style & Style.lowerCase ? upper.toLowerCase() : upper;
    codes.forEach((code, at) => {
      if (code !== Code.other) letters[at] = alphabet.charCodeAt(code & 3);
    });
  }
  return all;
}

/** Puts some letters of the reads in mixed case into lower case. */
export function decodeCases(
  decoder: RangeDecoder,
  reads: Read[],
  letters: Buffer,
  qualities: Buffer,
): void {
  const isLower = decoder.bits();
  for (const { start, length, style } of reads) {
    if (!(style & Style.mixedCase) || copySteps(style) > 0) continue;
    for (let [at, before] = [start, 2]; at < start + length; at++) {
      const letter = letters.toString('latin1', at, at + 1);
      if (!/[A-Za-z]/.test(letter)) continue;
      before = Number(isLower(before, qualities.readUInt8(at)));
      if (before) letters.write(letter.toLowerCase(), at, 'latin1');
    }
  }
}
