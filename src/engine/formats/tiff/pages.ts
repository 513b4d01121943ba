// Where the pixels of one page lie.
import type { Chunking, FilterUse } from '../../layout/array.js';
import { unitBytes, type Region, type SampleType, type VolumeShape } from '../../layout/shape.js';
import { Unreadable, bounded, sampleType } from '../reading.js';
import { volumeShape } from '../volume.js';
import { Tag, type Directory } from './directory.js';

const REDUCED_RESOLUTION = 1;
const SEPARATE_PLANES = 2;
const LOWEST_BIT_FIRST = 2;
const Compression = { none: 1, packBits: 32_773 } as const;
const PREDICTED = new Map([
  [5, 'lzw'],
  [8, 'zlib'],
  [32_946, 'zlib'],
]);
const PREDICTORS = new Map<number | undefined, string>([
  [2, 'difference'],
  [3, 'float-difference'],
]);
const OTHER_COMPRESSIONS: [codes: number[], name: string][] = [
  [[6, 7], 'JPEG'],
  [[33_003, 33_004, 33_005, 34_712], 'JPEG 2000'],
  [[50_000], 'Zstandard'],
  [[34_925], 'LZMA'],
];
const ENCODINGS: SampleType['encoding'][] = ['unsigned', 'unsigned', 'signed', 'float'];

interface PageOutline {
  shape: VolumeShape;
  planes: number;
  directoryOffset: number;
  /** It is a smaller copy of another page. */
  isReduced: boolean;
}

/** A full-size page in uncompressed strips. */
export interface PlainPage extends PageOutline {
  regions: Region[];
  /** Whether each of its planes lies in one piece, row after row. */
  isWhole: boolean;
}

export interface ChunkedPage extends PageOutline {
  /** A page may be a volume. */
  depth: number;
  chunking: Chunking;
  /** Of its strips or tiles, one plane's after another's. */
  offsets: number[];
  lengths: number[];
}

export function isReduced(directory: Directory): boolean {
  const [flags = 0] = directory(Tag.subfileType);
  return (flags & REDUCED_RESOLUTION) !== 0;
}

function sampleOf(directory: Directory, bigEndian: boolean): SampleType {
  const [bits] = directory(Tag.bits);
  const encoding = ENCODINGS[directory(Tag.sampleFormat)[0] ?? 1] ?? 'unsigned';
  if (bits === 64 && encoding === 'float') return sampleType(encoding, bits, bigEndian);
  if (bits !== 8 && bits !== 16 && bits !== 32) {
    throw new Unreadable('Its samples are not 8, 16 or 32 bits wide.');
  }
  // The bits of a half-precision float rise with its size, as an integer's do.
  return sampleType(encoding === 'float' && bits < 32 ? 'unsigned' : encoding, bits, bigEndian);
}

/** `part` is the shape of a strip or a tile. */
function filtersOf(
  compression: number,
  predictor: number | undefined,
  part: VolumeShape,
): FilterUse[] {
  if (compression === Compression.none) return [];
  if (compression === Compression.packBits) return [['packbits', unitBytes({ ...part, rows: 1 })]];
  const name = PREDICTED.get(compression);
  if (!name) {
    const other = OTHER_COMPRESSIONS.find(([codes]) => codes.includes(compression))?.[1];
    throw new Unreadable(
      `Its pixels are compressed with ${other ?? 'an unknown method'}, which is not unwrapped.`,
    );
  }
  const prediction = PREDICTORS.get(predictor);
  const { sample, components, columns } = part;
  const settings = [sample.bits / 8, components, columns, Number(sample.bigEndian)];
  return prediction ? [[prediction, ...settings], [name]] : [[name]];
}

/** Strips that follow each other in the file become one region. */
function joinStrips(
  offsets: number[],
  stripRows: number,
  { shape, planes }: PageOutline,
): Region[] {
  const stripsPerPlane = Math.ceil(shape.rows / stripRows);
  const rowBytes = unitBytes({ ...shape, rows: 1 });
  const runs: { offset: number; rows: number }[] = [];
  offsets.slice(0, stripsPerPlane * planes).forEach((offset, index) => {
    const strip = index % stripsPerPlane;
    const rows = Math.min(stripRows, shape.rows - strip * stripRows);
    const run = runs.at(-1);
    if (run && strip > 0 && run.offset + run.rows * rowBytes === offset) run.rows += rows;
    else runs.push({ offset, rows });
  });
  return runs.map(({ offset, rows }) => ({
    offset,
    length: rows * rowBytes,
    shape: { ...shape, rows },
  }));
}

export function readPage(
  directory: Directory,
  directoryOffset: number,
  bigEndian: boolean,
): PlainPage | ChunkedPage {
  const first = (tag: number): number | undefined => directory(tag, 1)[0];
  const sample = sampleOf(directory, bigEndian);
  const samples = bounded('component count', first(Tag.components) ?? 1, 1);
  const planes = first(Tag.planar) === SEPARATE_PLANES ? samples : 1;
  const shape = volumeShape(sample, first(Tag.columns), first(Tag.rows), samples / planes);
  const outline = { shape, planes, directoryOffset, isReduced: isReduced(directory) };

  const isTiled = first(Tag.tileOffsets) !== undefined;
  const stripRows = Math.min(first(Tag.rowsPerStrip) ?? shape.rows, shape.rows);
  const part = isTiled
    ? volumeShape(sample, first(Tag.tileColumns), first(Tag.tileRows), shape.components)
    : { ...shape, rows: bounded('count of rows in a strip', stripRows, 1) };
  const filters = filtersOf(first(Tag.compression) ?? Compression.none, first(Tag.predictor), part);
  if (first(Tag.fillOrder) === LOWEST_BIT_FIRST) filters.push(['reverse-bits']);
  const depth = bounded('depth', first(Tag.depth) ?? 1, 1);
  const partDepth = bounded('depth of a tile', (isTiled && first(Tag.tileDepth)) || 1, 1);
  const isSolid = depth > 1 || partDepth > 1;
  if (isSolid && planes > 1) throw new Unreadable('Its pages have both depth and planes.');
  const offsets = directory(isTiled ? Tag.tileOffsets : Tag.stripOffsets);
  if (!isTiled && filters.length === 0 && !outline.isReduced && !isSolid) {
    const regions = joinStrips(offsets, part.rows, outline);
    return { ...outline, regions, isWhole: regions.length === planes };
  }
  const stated = directory(isTiled ? Tag.tileLengths : Tag.stripLengths);
  const lengths = offsets.map((_, at) =>
    filters.length > 0
      ? (stated[at] ?? 0)
      : Math.min(stated[at] ?? Infinity, partDepth * unitBytes(part)),
  );
  return {
    ...outline,
    depth,
    chunking: { sizes: [partDepth, part.rows, part.columns], filters },
    offsets,
    lengths,
  };
}
