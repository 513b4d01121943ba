// The block recipes of docs/format/lz4.md.
import { Reader } from '../readers.js';
import { must } from '../refusal.js';
import { chainMatches } from './chain-finder.js';
import { fastMatches } from './fast-finder.js';
import { MAX_DISTANCE, lastStartOf, lengthOf, type Match } from './matches.js';
import { twoTableMatches } from './two-table-finder.js';

const [CHAIN_FINDER, TWO_TABLE_FINDER] = [3, 4];
const HIGHEST_LEVELS = [65_537, 65_537, 65_537, 9, 1];

function* predictedMatches(content: Buffer, finder: number, level: number): Generator<Match> {
  if (lastStartOf(content) < 1) return;
  if (finder === CHAIN_FINDER) yield* chainMatches(content, level);
  else if (finder === TWO_TABLE_FINDER) yield* twoTableMatches(content);
  else yield* fastMatches(content, finder, level);
}

function lengthBytes(length: number): number[] {
  if (length < 15) return [];
  return [...new Array<number>(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];
}

export function rebuildBlock(content: Buffer, recipeBytes: Buffer): Buffer {
  const recipe = new Reader(recipeBytes);
  const [finder, level] = [recipe.varint(), recipe.varint() + 1];
  must(level <= (HIGHEST_LEVELS[finder] ?? 0), 'a recipe starts badly');
  const predicted = predictedMatches(content, finder, level);
  const bytes: number[] = [];
  let position = 0;

  function putLiterals(end: number, excess: number): void {
    const count = end - position;
    bytes.push(16 * Math.min(count, 15) + Math.min(excess, 15));
    for (const byte of lengthBytes(count)) bytes.push(byte);
    for (const byte of content.subarray(position, end)) bytes.push(byte);
  }

  function put(match: Match): void {
    const { start, end, distance } = match;
    const reach = Math.min(start, MAX_DISTANCE);
    must(start >= position && end <= content.length && distance <= reach, 'a match is misplaced');
    putLiterals(start, lengthOf(match) - 4);
    bytes.push(distance % 256, distance >> 8);
    for (const byte of lengthBytes(lengthOf(match) - 4)) bytes.push(byte);
    position = end;
  }

  function nextPredicted(): Match {
    const next = predicted.next();
    must(!next.done, 'a recipe has corrections left over');
    return next.value;
  }

  while (!recipe.atEnd) {
    for (let kept = recipe.varint(); kept > 0; kept--) put(nextPredicted());
    const correction = recipe.varint();
    if (correction === 0) {
      nextPredicted();
    } else {
      const start = position + recipe.varint();
      put({ start, end: start + correction + 3, distance: recipe.varint() + 1 });
    }
  }
  for (const match of predicted) put(match);
  putLiterals(content.length, 0);
  return Buffer.from(bytes);
}
