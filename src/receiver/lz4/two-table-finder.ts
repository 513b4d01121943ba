// The two-table finder of docs/format/lz4.md.
import {
  MAX_DISTANCE,
  agree,
  grow,
  hashOfFour,
  lastStartOf,
  lengthOf,
  type Match,
} from './matches.js';

const HASH_BITS = 14;

function hashOfSeven(content: Buffer, at: number, bits: number): number {
  const product = content.readBigUInt64LE(at) * 58_295_818_150_454_627n;
  return Number(BigInt.asUintN(56, product) >> BigInt(56 - bits));
}

class Table {
  private readonly positions = new Map<number, number>();

  constructor(
    private readonly content: Buffer,
    private readonly hash: typeof hashOfFour,
  ) {}

  note(at: number, position = at): void {
    this.positions.set(this.hash(this.content, at, HASH_BITS), position);
  }

  look(at: number): Match | undefined {
    const source = this.positions.get(this.hash(this.content, at, HASH_BITS)) ?? -Infinity;
    const isMatch = at - source <= MAX_DISTANCE && agree(this.content, source, at);
    return isMatch ? grow(this.content, source, at, at) : undefined;
  }
}

export function* twoTableMatches(content: Buffer): Generator<Match> {
  const [long, short] = [new Table(content, hashOfSeven), new Table(content, hashOfFour)];
  const lastStart = lastStartOf(content);

  function search(position: number): Match | undefined {
    const longMatch = long.look(position);
    long.note(position);
    if (longMatch) return longMatch;
    const match = short.look(position);
    short.note(position);
    const later = position < lastStart ? long.look(position + 1) : undefined;
    if (!match || !later || lengthOf(later) <= lengthOf(match)) return match;
    long.note(position + 1);
    return later;
  }

  for (let position = 0, anchor = 0; position <= lastStart;) {
    const found = search(position);
    if (!found) {
      position += 1 + Math.floor((position - anchor) / 512);
      continue;
    }
    const match = grow(content, found.start - found.distance, found.start, anchor);
    yield match;
    const { start, end } = match;
    if (end > lastStart) return;
    for (const step of [1, 2]) long.note(start + step, position + step);
    short.note(start + 1, position + 1);
    for (const back of end > 5 ? [5, 3, 2] : [3, 2]) long.note(end - back);
    for (const back of [2, 1]) short.note(end - back);
    position = anchor = end;
  }
}
