// The stated and predicted trees of docs/format/deflate-trees.md.
import { times, type Reader } from '../readers.js';
import { item, must } from '../refusal.js';
import { isalLengths, libdeflateLengths, zlibLengths } from './code-lengths.js';
import {
  Code,
  DISTANCE_SYMBOLS,
  END_OF_BLOCK,
  LITERAL_SYMBOLS,
  MAX_CODE_BITS,
  type BitWriter,
  type Coded,
  type Codes,
} from './deflate.js';

const LENGTH_ORDER = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];
const [MIN_LITERALS, MIN_ORDERED, MAX_LENGTH_CODE_BITS] = [END_OF_BLOCK + 1, 4, 7];
/** The code-length symbols that stand for runs. */
const REPEAT = { symbol: 16, bits: 2, least: 3 };
const FEW_ZEROS = { symbol: 17, bits: 3, least: 3 };
const MANY_ZEROS = { symbol: 18, bits: 7, least: 11 };

const STYLES = {
  zlib: { build: zlibLengths, literalBits: MAX_CODE_BITS },
  libdeflate: { build: libdeflateLengths, literalBits: MAX_CODE_BITS - 1 },
  oldLibdeflate: { build: libdeflateLengths, literalBits: MAX_CODE_BITS - 1 },
  isal: { build: isalLengths, literalBits: MAX_CODE_BITS },
};
export type TreeStyle = keyof typeof STYLES;

function countsOf(used: Coded[], alphabet: number): number[] {
  const counts = times(alphabet, () => 0);
  for (const [symbol] of used) counts[symbol] = item(counts, symbol) + 1;
  return counts;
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
  style: TreeStyle,
  literals: Coded[],
  distances: Coded[],
): Codes {
  const { build, literalBits } = STYLES[style];
  const literalLengths = withoutLastZeros(build(countsOf(literals, LITERAL_SYMBOLS), literalBits));
  const distanceLengths =
    style === 'oldLibdeflate' && distances.length === 0
      ? [0]
      : withoutLastZeros(build(countsOf(distances, DISTANCE_SYMBOLS), MAX_CODE_BITS));
  const coded =
    style === 'zlib'
      ? [...runLengthCoded(literalLengths), ...runLengthCoded(distanceLengths)]
      : runLengthCoded([...literalLengths, ...distanceLengths]);
  const lengths = build(countsOf(coded, LENGTH_ORDER.length), MAX_LENGTH_CODE_BITS);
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
