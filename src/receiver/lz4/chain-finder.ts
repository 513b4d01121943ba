// The chain finder of docs/format/lz4.md.
import { item } from '../refusal.js';
import {
  MAX_DISTANCE,
  agree,
  grow,
  hashOfFour,
  lastStartOf,
  lengthOf,
  limitOf,
  type Match,
} from './matches.js';

const NONE = -1;

class Chains {
  /** For each position, the nearest earlier one with the same hash. */
  private readonly previous: Int32Array;

  constructor(
    private readonly content: Buffer,
    private readonly level: number,
  ) {
    const newest = new Int32Array(2 ** 15).fill(NONE);
    this.previous = new Int32Array(lastStartOf(content) + 1).map((_, at) => {
      const hash = hashOfFour(content, at, 15);
      const before = item(newest, hash);
      newest[hash] = at;
      return before;
    });
  }

  search(position: number, floor: number, toBeat: number): Match | undefined {
    const { content, previous } = this;
    const lowest = Math.max(0, position - MAX_DISTANCE);
    const own = this.level === 9 ? this.runFrom(position) : 0;
    let best: Match | undefined;
    const offer = (match: Match): void => {
      if (lengthOf(match) > toBeat) [best, toBeat] = [match, lengthOf(match)];
    };
    let source = item(previous, position);
    for (let left = Math.max(2, 2 ** (this.level - 1)); left > 0 && source >= lowest; left--) {
      const probe = floor + toBeat - 1;
      const passes = content.readInt16LE(probe) === content.readInt16LE(probe - position + source);
      if (passes && agree(content, source, position)) offer(grow(content, source, position, floor));
      const next = item(previous, source);
      const entersRun =
        own >= 4 && next === source - 1 && next >= lowest && agree(content, next, position);
      source = next;
      if (!entersRun) continue;

      const end = next + this.runFrom(next);
      while (source > lowest && content[source - 1] === content[position]) source--;
      if (end - source >= own && end - next <= own) source = end - own;
      else if (floor === position) {
        const length = Math.min(end - source, own);
        offer({ start: position, end: position + length, distance: position - source });
        source = item(previous, source);
      }
    }
    return best;
  }

  private runFrom(start: number): number {
    let end = start;
    while (end < limitOf(this.content) && this.content[end] === this.content[start]) end++;
    return end - start;
  }
}

const from = (match: Match, at: number): Match => ({ ...match, start: Math.max(match.start, at) });
const upTo = (match: Match, at: number): Match => ({ ...match, end: Math.min(match.end, at) });

/** Yields what comes of one match that a search has found. */
function* settle(chains: Chains, lastStart: number, first: Match): Generator<Match> {
  const longer = (match: Match, back: number): Match | undefined =>
    match.end > lastStart
      ? undefined
      : chains.search(match.end - back, match.start, lengthOf(match));
  let fallback = first;
  let second: Match | undefined;
  for (;;) {
    if (!second) {
      const found = longer(first, 2);
      if (!found) return yield first;
      if (fallback.start < first.start && found.start < first.start + lengthOf(fallback))
        first = fallback;
      if (found.start < first.start + 3) first = found;
      else second = found;
      continue;
    }
    second = from(second, Math.min(first.end, first.start + 18, second.end - 4));
    const third = longer(second, 3);
    if (!third) return yield* [upTo(first, second.start), second];
    if (third.start < first.end) {
      second = third;
    } else if (third.start < first.end + 3) {
      yield first;
      const rest = from(second, first.end);
      [fallback, first, second] = [lengthOf(rest) < 4 ? third : rest, third, undefined];
    } else {
      yield upTo(first, second.start);
      [first, second] = [second, third];
    }
  }
}

export function* chainMatches(content: Buffer, level: number): Generator<Match> {
  const chains = new Chains(content, level);
  const lastStart = lastStartOf(content);
  for (let position = 0; position <= lastStart;) {
    const first = chains.search(position, position, 3);
    position++;
    for (const match of first ? settle(chains, lastStart, first) : []) {
      yield match;
      position = match.end;
    }
  }
}
