import type { ByteSource } from '../../layout/byte-source.js';
import { bounded, readExactly, startsWith, unlessUnreadable, Unreadable } from '../reading.js';

const MAX_ENTRIES = 4096;
const MAX_VALUES = 2 ** 20;
/** How many values, in all its directories together, a file may make us read. */
const MAX_TOTAL_VALUES = 2 ** 25;

const RATIONAL = 5;
/** The width of each type of number: BYTE, ASCII, SHORT, LONG, RATIONAL, their signed forms, IFD, LONG8 and IFD8. */
const TYPE_BYTES = new Map([
  [1, 1],
  [2, 1],
  [3, 2],
  [4, 4],
  [RATIONAL, 8],
  [6, 1],
  [8, 2],
  [9, 4],
  [13, 4],
  [16, 8],
  [17, 8],
  [18, 8],
]);

export const Tag = {
  subfileType: 254,
  columns: 256,
  rows: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  description: 270,
  stripOffsets: 273,
  orientation: 274,
  components: 277,
  rowsPerStrip: 278,
  stripLengths: 279,
  resolutionAcross: 282,
  resolutionDown: 283,
  planar: 284,
  resolutionUnit: 296,
  predictor: 317,
  palette: 320,
  tileColumns: 322,
  tileRows: 323,
  tileOffsets: 324,
  tileLengths: 325,
  fillOrder: 266,
  depth: 32_997,
  tileDepth: 32_998,
  subDirectories: 330,
  sampleFormat: 339,
  /** MetaMorph's, with one value for each plane. */
  planeTimes: 33_629,
  zeissInfo: 34_412,
} as const;
/** All other tags hold whole numbers. */
const RATIONAL_TAGS: number[] = [Tag.resolutionAcross, Tag.resolutionDown, Tag.planeTimes];

/** Classic TIFF has offsets of four bytes, and BigTIFF of eight. */
const VARIANTS = [
  { magic: 'II*\0', bigEndian: false, offsetBytes: 4, countBytes: 2 },
  { magic: 'MM\0*', bigEndian: true, offsetBytes: 4, countBytes: 2 },
  { magic: 'II+\0', bigEndian: false, offsetBytes: 8, countBytes: 8 },
  { magic: 'MM\0+', bigEndian: true, offsetBytes: 8, countBytes: 8 },
];
export type TiffVariant = (typeof VARIANTS)[number];

/** The numbers, or character codes, that a page's directory holds under a tag, or the first `most`. */
export type Directory = (tag: number, most?: number) => number[];

export function tiffVariantOf(head: Buffer): TiffVariant | undefined {
  return VARIANTS.find(({ magic }) => startsWith(head, magic));
}

/** Follows the chain of directories, and stops at one that it has seen. */
export function* directoriesOf(
  source: ByteSource,
  variant: TiffVariant,
  first?: number,
): Generator<[offset: number, Directory], undefined> {
  const { bigEndian, offsetBytes, countBytes } = variant;
  const entryBytes = 4 + 2 * offsetBytes;
  const numberAt = (bytes: Buffer, at: number, width: number): number => {
    if (width === 8)
      return Number(bigEndian ? bytes.readBigUInt64BE(at) : bytes.readBigUInt64LE(at));
    return bigEndian ? bytes.readUIntBE(at, width) : bytes.readUIntLE(at, width);
  };
  const readNumber = (at: number, width: number): number =>
    numberAt(readExactly(source, at, width), 0, width);

  let valuesRead = 0;
  const spend = (count: number): void => {
    valuesRead += count;
    if (valuesRead > MAX_TOTAL_VALUES) throw new Unreadable('Its directories are too large.');
  };
  const valuesOf = (entry: Buffer, most: number): number[] => {
    const type = numberAt(entry, 2, 2);
    const width = TYPE_BYTES.get(type);
    if (!width || (type === RATIONAL) !== RATIONAL_TAGS.includes(numberAt(entry, 0, 2))) return [];
    const held = numberAt(entry, 4, offsetBytes);
    const count = bounded('count of values', Math.min(held, most), 0, MAX_VALUES);
    spend(count);
    const slot = entry.subarray(4 + offsetBytes);
    const isInline = held * width <= offsetBytes;
    const data = isInline
      ? slot
      : readExactly(source, numberAt(slot, 0, offsetBytes), count * width);
    return Array.from({ length: count }, (_, index) =>
      type === RATIONAL
        ? numberAt(data, index * width, 4) / numberAt(data, index * width + 4, 4)
        : numberAt(data, index * width, width),
    );
  };

  const seen = new Set<number>([0]);
  for (let at = first ?? readNumber(offsetBytes, offsetBytes); !seen.has(at);) {
    seen.add(at);
    const count = bounded('count of tags', readNumber(at, countBytes), 1, MAX_ENTRIES);
    spend(count);
    // A file may end with the last entry, and lack the pointer to the next directory.
    const table = readExactly(source, at + countBytes, count * entryBytes);
    const starts = new Map<number, number>();
    for (let start = 0; start < count * entryBytes; start += entryBytes) {
      starts.set(numberAt(table, start, 2), start);
    }
    const directory: Directory = (tag, most = Infinity) => {
      const start = starts.get(tag);
      return start === undefined ? [] : valuesOf(table.subarray(start, start + entryBytes), most);
    };
    yield [at, directory];
    const pointerAt = at + countBytes + table.length;
    at = pointerAt + offsetBytes <= source.size ? readNumber(pointerAt, offsetBytes) : 0;
  }
}

/** Reads a directory again. A tag that cannot be read is absent. */
export function directoryAt(source: ByteSource, variant: TiffVariant, offset: number): Directory {
  const directory = unlessUnreadable(
    () => directoriesOf(source, variant, offset).next().value?.[1],
  );
  return (tag, most) => unlessUnreadable(() => directory?.(tag, most)) ?? [];
}
