// The fast finders of docs/format/lz4.md.
import { MAX_DISTANCE, agree, grow, hashOfFour, lastStartOf, type Match } from './matches.js';

const SHORT_CONTENT = 65_547;

function hashOfFive(content: Buffer, at: number, bits: number): number {
  const product = BigInt(content.readUIntLE(at, 5)) * 889_523_592_379n;
  return Number(BigInt.asUintN(40, product) >> BigInt(40 - bits));
}

export function* fastMatches(
  content: Buffer,
  finder: number,
  acceleration: number,
): Generator<Match> {
  const isShort = content.length < SHORT_CONTENT;
  const hash = finder === 2 || (finder === 0 && isShort) ? hashOfFour : hashOfFive;
  const table = new Uint32Array(2 ** 13);
  const lastStart = lastStartOf(content);

  function note(position: number): number {
    const slot = hash(content, position, isShort ? 13 : 12);
    const source = table[slot] ?? 0;
    table[slot] = position;
    return source;
  }

  function attempt(position: number, anchor: number): Match | undefined {
    const source = note(position);
    const isMatch = position - source <= MAX_DISTANCE && agree(content, source, position);
    return isMatch ? grow(content, source, position, anchor) : undefined;
  }

  function scan(anchor: number): Match | undefined {
    for (let position = anchor + 1, misses = 0; ; misses++) {
      const stride = misses === 0 ? 1 : acceleration + Math.floor((misses - 1) / 64);
      if (position + stride > lastStart + 1) return undefined;
      const match = attempt(position, anchor);
      if (match) return match;
      position += stride;
    }
  }

  for (let match = scan(0); match; match = attempt(match.end, match.end) ?? scan(match.end)) {
    yield match;
    if (match.end > lastStart) return;
    note(match.end - 2);
  }
}
