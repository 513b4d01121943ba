// The stated and predicted trees of docs/format/gzip.md.
import { times, type Reader } from '../readers.js';
import { item, must } from '../refusal.js';
import { Code, DISTANCE_SYMBOLS, END_OF_BLOCK, LITERAL_SYMBOLS, MAX_CODE_BITS } from './deflate.js';
import type { BitWriter, Coded, Codes } from './deflate.js';

const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const [MIN_LITERALS, MIN_ORDERED, MAX_LENGTH_CODE_BITS] = [END_OF_BLOCK + 1, 4, 7];
/** The code-length symbols that stand for runs. */
const REPEAT = { symbol: 16, bits: 2, least: 3 };
const FEW_ZEROS = { symbol: 17, bits: 3, least: 3 };
const MANY_ZEROS = { symbol: 18, bits: 7, least: 11 };

interface Node {
  weight: number;
  height: number;
  symbol?: number;
  parent?: Node;
  length: number;
}

function sink(heap: Node[], at: number): void {
  const precedes = (a: Node, b: Node): boolean =>
    a.weight < b.weight || (a.weight === b.weight && a.height <= b.height);
  for (let child = 2 * at + 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && precedes(item(heap, child + 1), item(heap, child))) child++;
    if (precedes(item(heap, at), item(heap, child))) return;
    [heap[at], heap[child]] = [item(heap, child), item(heap, at)];
  }
}

/** Every node but the root, in the order in which they were joined. */
function joinNodes(counts: number[]): Node[] {
  const leaf = (weight: number, symbol: number): Node => ({ weight, symbol, height: 0, length: 0 });
  const heap = counts.map(leaf).filter(({ weight }) => weight > 0);
  while (heap.length < 2) {
    const last = heap.at(-1)?.symbol;
    heap.push(leaf(1, last !== undefined && last < 2 ? last + 1 : 0));
  }
  for (let at = Math.floor(heap.length / 2) - 1; at >= 0; at--) sink(heap, at);

  const joined: Node[] = [];
  while (heap.length > 1) {
    const a = item(heap, 0);
    heap[0] = item(heap.splice(-1), 0);
    sink(heap, 0);
    const b = item(heap, 0);
    joined.push(a, b);
    const height = Math.max(a.height, b.height) + 1;
    heap[0] = a.parent = b.parent = { weight: a.weight + b.weight, height, length: 0 };
    sink(heap, 0);
  }
  return joined;
}

function codeLengths(counts: number[], maxBits: number): number[] {
  const joined = joinNodes(counts);
  let tooDeep = 0;
  for (const node of joined.toReversed()) {
    const length = (node.parent?.length ?? 0) + 1;
    node.length = Math.min(length, maxBits);
    if (length > maxBits) tooDeep++;
  }

  const symbols = joined.filter(({ symbol }) => symbol !== undefined);
  if (tooDeep > 0) {
    const leaves = times(maxBits + 1, (n) => symbols.filter(({ length }) => length === n).length);
    const add = (n: number, count: number): number => (leaves[n] = item(leaves, n) + count);
    for (; tooDeep > 0; tooDeep -= 2) {
      const n = leaves.findLastIndex((count, length) => count > 0 && length < maxBits);
      add(n, -1);
      add(n + 1, 2);
      add(maxBits, -1);
    }
    for (const node of symbols) {
      node.length = leaves.findLastIndex((count) => count > 0);
      add(node.length, -1);
    }
  }
  const lengths = counts.map(() => 0);
  for (const { symbol = 0, length } of symbols) lengths[symbol] = length;
  return lengths;
}

function lengthsFor(used: Coded[], alphabet: number, maxBits: number): number[] {
  const counts = times(alphabet, () => 0);
  for (const [symbol] of used) counts[symbol] = item(counts, symbol) + 1;
  return codeLengths(counts, maxBits);
}

function withoutLastZeros(lengths: number[]): number[] {
  return lengths.slice(0, lengths.findLastIndex((length) => length > 0) + 1);
}

function runLengthCoded(lengths: number[]): Coded[] {
  const coded: Coded[] = [];
  for (let end = 0; end < lengths.length;) {
    const length = item(lengths, end);
    let run = 0;
    for (; lengths[end] === length; end++) run++;
    const takeOne = (): void => void (coded.push([length, 0, 0]), run--);
    if (length > 0) takeOne();
    for (const { symbol, bits, least } of length > 0 ? [REPEAT] : [MANY_ZEROS, FEW_ZEROS]) {
      while (run >= least) {
        const extra = Math.min(run - least, 2 ** bits - 1);
        coded.push([symbol, bits, extra]);
        run -= least + extra;
      }
    }
    while (run > 0) takeOne();
  }
  return coded;
}

/** Writes the trees that these symbols call for. */
export function writePredictedTrees(
  writer: BitWriter,
  literals: Coded[],
  distances: Coded[],
): Codes {
  const literalLengths = withoutLastZeros(lengthsFor(literals, LITERAL_SYMBOLS, MAX_CODE_BITS));
  const distanceLengths = withoutLastZeros(lengthsFor(distances, DISTANCE_SYMBOLS, MAX_CODE_BITS));
  const coded = [...runLengthCoded(literalLengths), ...runLengthCoded(distanceLengths)];
  const lengths = lengthsFor(coded, LENGTH_ORDER.length, MAX_LENGTH_CODE_BITS);
  const ordered = LENGTH_ORDER.map((symbol) => item(lengths, symbol));
  const orderedCount = Math.max(MIN_ORDERED, withoutLastZeros(ordered).length);

  writer.put(literalLengths.length - MIN_LITERALS, 5);
  writer.put(distanceLengths.length - 1, 5);
  writer.put(orderedCount - MIN_ORDERED, 4);
  for (const length of ordered.slice(0, orderedCount)) writer.put(length, 3);
  const code = new Code(lengths);
  for (const one of coded) code.write(writer, one);
  return { literals: new Code(literalLengths), distances: new Code(distanceLengths) };
}

/** Copies a block's trees from the script, and learns their codes on the way. */
export function copyStatedTrees(script: Reader, writer: BitWriter): Codes {
  const copy = (bits: number): number => {
    const value = script.bits(bits);
    writer.put(value, bits);
    return value;
  };
  const [literals, distances, ordered] = [
    copy(5) + MIN_LITERALS,
    copy(5) + 1,
    copy(4) + MIN_ORDERED,
  ];
  must(literals <= LITERAL_SYMBOLS && distances <= DISTANCE_SYMBOLS, 'trees have too many symbols');
  const ownLengths = LENGTH_ORDER.map(() => 0);
  for (const symbol of LENGTH_ORDER.slice(0, ordered)) ownLengths[symbol] = copy(3);
  const code = new Code(ownLengths);

  const lengths: number[] = [];
  while (lengths.length < literals + distances) {
    const symbol = code.read(() => copy(1));
    const run = [REPEAT, FEW_ZEROS, MANY_ZEROS].find((one) => one.symbol === symbol);
    const length = run === REPEAT ? item(lengths, lengths.length - 1) : run ? 0 : symbol;
    lengths.push(...times(run ? run.least + copy(run.bits) : 1, () => length));
  }
  must(lengths.length === literals + distances, 'a run passes the end of the trees');
  script.skipPadding();
  return {
    literals: new Code(lengths.slice(0, literals)),
    distances: new Code(lengths.slice(literals)),
  };
}
