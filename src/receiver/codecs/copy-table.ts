// The step `copy-table` of docs/format/grammar.md.
import { bitLength, times } from '../readers.js';
import { item, must } from '../refusal.js';
import { RangeDecoder } from './range-decoder.js';
import { NOTHING, type Step } from './step.js';

export const MAX_TEXT = 2 ** 23;
export const Kind = { new: 0, forward: 1, reversed: 2 };
const MAX_BLOCK = 65_534;
const RECENT = 31;
const MAX_SHIFT = 2 ** 14;
const PLAIN_SOURCE_BITS = 17;
const [MAX_WIDTH, FIRST_STEP, PHASES] = [11, 12, 27];

interface Diagonal {
  sourceBlock: number;
  reversed: number;
  origin: number;
}

/** Returns a function that reads the source of the copy that starts at a position. */
function sourceReader(
  coder: RangeDecoder,
  block: number,
): (start: number, afterCopy: boolean) => Diagonal & { source: number } {
  const [slots, blocksBack, positions] = [coder.trees(5), coder.numbers(6), coder.trees(6)];
  const [isReversed, backwards, distances] = [coder.bits(), coder.bits(), coder.numbers(3)];
  const recent = times(RECENT, (): Diagonal => ({ sourceBlock: 0, reversed: 0, origin: 0 }));
  return (start, afterCopy) => {
    const slot = slots(afterCopy);
    const diagonal = item(recent.splice(Math.min(slot, RECENT - 1), 1), 0);
    recent.unshift(diagonal);
    if (slot === RECENT) {
      diagonal.sourceBlock = block - blocksBack();
      diagonal.reversed = isReversed();
      const source = 2 ** PLAIN_SOURCE_BITS * positions() + coder.plain(PLAIN_SOURCE_BITS);
      diagonal.origin = diagonal.reversed ? source + start : source - start;
    } else {
      const distance = distances(slot === 0, afterCopy);
      must(distance <= MAX_SHIFT, 'a copy shifts too far');
      const back = distance === 0 ? 0 : backwards(afterCopy);
      diagonal.origin += back === diagonal.reversed ? distance : -distance;
    }
    const source = diagonal.reversed ? diagonal.origin - start : diagonal.origin + start;
    must(diagonal.sourceBlock >= 0 && source >= 0 && source < MAX_TEXT, 'a copy has no source');
    return { ...diagonal, source };
  };
}

/** Returns a function that reads a copy's steps into `patches`, and returns where the copy ends. */
function stepReader(
  coder: RangeDecoder,
  isBases: number,
  textLength: number,
  patches: number[],
): (start: number) => number {
  const [codonCounts, ends, rests] = [coder.numbers(2), coder.bits(), coder.trees(2)];
  const changes = coder.trees(isBases ? 2 : 8);
  let [mean, phase] = [0, 0];
  return (position) => {
    for (let first = true; ; first = false) {
      const codons = codonCounts(first ? FIRST_STEP : Math.min(mean >> 4, MAX_WIDTH));
      const width = bitLength(codons);
      const isEnd = ends(first, Math.min(width, MAX_WIDTH));
      const rest = rests(first || isEnd ? PHASES : phase, Math.min(width, 2));
      position += 3 * codons + rest;
      must(rest < 3 && position <= textLength, "a copy's step is malformed");
      if (isEnd) return position;
      mean = (3 * mean + 32 * width) >> 2;
      phase = (3 * phase + rest) % PHASES;
      const change = changes(Math.min(width, 2), rest);
      must(change !== 0, 'a patch changes nothing');
      patches.push(256 * position++ + change);
    }
  };
}

function readBases(coder: RangeDecoder, count: number): Buffer {
  const histories = 4 ** (Math.max(bitLength(count) - 12, 0) >> 1);
  const next = coder.trees(2);
  const bases = Buffer.alloc(count);
  for (let at = 0, history = 0; at < count; at++) {
    history = (4 * history + (bases[at] = next(history))) % histories;
  }
  return bases;
}

export function copyTable({ body, inputs: [input = NOTHING] }: Step): Buffer {
  const coder = new RangeDecoder(body);
  const [block, isBases, textLength] = [coder.plain(16), coder.plain(1), coder.plain(24)];
  must(block <= MAX_BLOCK && textLength <= MAX_TEXT, 'a copy table is too large');
  const segments: number[] = [];
  const patches: number[] = [];
  const [isNew, newLengths] = [coder.bits(), coder.numbers(2)];
  const readSource = sourceReader(coder, block);
  const readSteps = stepReader(coder, isBases, textLength, patches);

  let newCount = 0;
  for (let start = 0, afterCopy = true; start < textLength;) {
    let end: number;
    if (afterCopy && isNew()) {
      segments.push(start, Kind.new, newCount, patches.length);
      end = start + 1 + newLengths();
      newCount += end - start;
      afterCopy = false;
    } else {
      const { sourceBlock, reversed, source } = readSource(start, afterCopy);
      const kind = reversed ? Kind.reversed : Kind.forward;
      segments.push(start, 4 * sourceBlock + kind, source, patches.length);
      end = readSteps(start);
      afterCopy = true;
    }
    must(start < end && end <= textLength, 'a segment is empty or passes the end of its text');
    start = end;
  }
  must(input.length === (isBases ? 0 : newCount), 'the new bytes do not fit their segments');
  const newBytes = isBases ? readBases(coder, newCount) : input;
  coder.finish();

  const header = [block, isBases, textLength, segments.length / 4, patches.length, newCount];
  const words = header.concat(segments, patches);
  const table = Buffer.alloc(4 * words.length);
  words.forEach((word, index) => table.writeUInt32LE(word, 4 * index));
  return Buffer.concat([table, newBytes]);
}
