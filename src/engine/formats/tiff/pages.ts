// Where the pixels of one page lie.
import type { Chunking, FilterUse } from '../../layout/array.js';
import { unitBytes, type Region, type VolumeShape } from '../../layout/shape.js';
import { packedBits } from '../../wrappers/packing/filters.js';
import { Unreadable, bounded } from '../reading.js';
import { MAX_COMPONENTS, volumeShape } from '../volume.js';
import { Tag, type Directory } from './directory.js';
import { pixelOf, type Pixel } from './pixel.js';

const REDUCED_RESOLUTION = 1;
const LOWEST_BIT_FIRST = 2;
const TOO_MANY_BANDS = `Its pixels have more than ${MAX_COMPONENTS} bands.`;
const Compression = { none: 1, packBits: 32_773 } as const;
const PREDICTED = new Map([
  [5, 'lzw'],
  [8, 'zlib'],
  [32_946, 'zlib'],
  [50_013, 'zlib'],
]);
const PREDICTORS = new Map<number | undefined, string>([
  [2, 'difference'],
  [3, 'float-difference'],
]);
const OTHER_COMPRESSIONS: [codes: number[], name: string][] = [
  [[2, 3, 4, 32_771], 'a fax code'],
  [[6, 7], 'JPEG'],
  [[33_003, 33_004, 33_005, 34_712], 'JPEG 2000'],
  [[50_000], 'Zstandard'],
  [[34_925], 'LZMA'],
  [[34_887], 'LERC'],
  [[50_001], 'WebP'],
  [[50_002, 52_546], 'JPEG XL'],
];

interface PageOutline {
  shape: VolumeShape;
  planes: number;
  directoryOffset: number;
  /** It is a smaller copy of another page. */
  isReduced: boolean;
  /** Why a viewer would show it wrongly. */
  unviewable?: string;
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
  /** Infinity where the directory gives none that can be trusted. */
  lengths: number[];
}

export function isReduced(directory: Directory): boolean {
  const [flags = 0] = directory(Tag.subfileType);
  return (flags & REDUCED_RESOLUTION) !== 0;
}

/** The bytes in a row of a strip or a tile, as it is before it is compressed. */
function storedRowBytes({ bits, samples }: Pixel, columns: number): number {
  return Math.ceil((columns * samples * bits) / 8);
}

function compressionFilters(directory: Directory, pixel: Pixel, columns: number): FilterUse[] {
  const compression = directory(Tag.compression, 1)[0] || Compression.none;
  if (compression === Compression.none) return [];
  if (compression === Compression.packBits) return [['packbits', storedRowBytes(pixel, columns)]];
  const name = PREDICTED.get(compression);
  if (!name) {
    const other = OTHER_COMPRESSIONS.find(([codes]) => codes.includes(compression))?.[1];
    throw new Unreadable(
      `Its pixels are compressed with ${other ?? 'an unknown method'}, which is not unwrapped.`,
    );
  }
  const prediction = !pixel.isPacked && PREDICTORS.get(directory(Tag.predictor, 1)[0]);
  const settings = [pixel.bits / 8, pixel.samples, columns, Number(pixel.sample.bigEndian)];
  return prediction ? [[prediction, ...settings], [name]] : [[name]];
}

/** `columns` are those of a strip or a tile. */
function filtersOf(directory: Directory, pixel: Pixel, columns: number): FilterUse[] {
  const filters = compressionFilters(directory, pixel, columns);
  const { bits, samples, sample } = pixel;
  const isSigned = sample.encoding === 'signed';
  if (pixel.isPacked)
    filters.unshift(
      packedBits({ bits, rowSamples: columns * samples, highBitFirst: true, isSigned }),
    );
  if (directory(Tag.fillOrder, 1)[0] === LOWEST_BIT_FIRST) filters.push(['reverse-bits']);
  return filters;
}

/** The samples of a pixel with very many bands are taken for columns. */
function shapeOf({ sample, components }: Pixel, columns = NaN, rows = NaN): VolumeShape {
  return components > MAX_COMPONENTS
    ? volumeShape(sample, columns * components, rows, 1)
    : volumeShape(sample, columns, rows, components);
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

/** Zeiss LSM files state the length that a strip has before it is compressed. */
export function readPage(
  directory: Directory,
  directoryOffset: number,
  { bigEndian, isZeiss }: { bigEndian: boolean; isZeiss: boolean },
): PlainPage | ChunkedPage {
  const first = (tag: number): number | undefined => directory(tag, 1)[0];
  const pixel = pixelOf(directory, bigEndian);
  const { planes } = pixel;
  const shape = shapeOf(pixel, first(Tag.columns), first(Tag.rows));
  const unviewable =
    pixel.unviewable ?? (pixel.components > MAX_COMPONENTS ? TOO_MANY_BANDS : undefined);
  const outline = { shape, planes, directoryOffset, isReduced: isReduced(directory), unviewable };
  // Early writers of tiles list them under the tags of strips.
  const isTiled = (first(Tag.tileColumns) ?? 0) > 0;
  const hasTileTags = first(Tag.tileOffsets) !== undefined;
  const columns = first(isTiled ? Tag.tileColumns : Tag.columns) ?? NaN;
  const stripRows = Math.min(first(Tag.rowsPerStrip) || shape.rows, shape.rows);
  const part = shapeOf(pixel, columns, isTiled ? first(Tag.tileRows) : stripRows);
  const filters = filtersOf(directory, pixel, columns);
  const depth = bounded('depth', first(Tag.depth) || 1, 1);
  const partDepth = bounded('depth of a tile', (isTiled && first(Tag.tileDepth)) || 1, 1);
  const isSolid = depth > 1 || partDepth > 1;
  if (isSolid && planes > 1) throw new Unreadable('Its pages have both depth and planes.');
  const offsets = directory(hasTileTags ? Tag.tileOffsets : Tag.stripOffsets);
  if (!isTiled && filters.length === 0 && !outline.isReduced && !isSolid) {
    const regions = joinStrips(offsets, part.rows, outline);
    // Strips that lie apart are put together as chunks.
    if (regions.length <= planes)
      return { ...outline, regions, isWhole: regions.length === planes };
  }
  const stated = directory(hasTileTags ? Tag.tileLengths : Tag.stripLengths);
  const isCompressed = (first(Tag.compression) ?? 0) > Compression.none;
  const stripsInPlane = Math.ceil(shape.rows / part.rows);
  const lengths = offsets.map((offset, at) => {
    if (isCompressed)
      return offset > 0 && (isZeiss || stated.length === 0) ? Infinity : (stated[at] ?? 0);
    const rowsLeft = isTiled ? part.rows : shape.rows - (at % stripsInPlane) * part.rows;
    const whole = partDepth * Math.min(part.rows, rowsLeft) * storedRowBytes(pixel, columns);
    return offset > 0 ? Math.min(stated[at] || Infinity, whole) : 0;
  });
  return {
    ...outline,
    depth,
    chunking: { sizes: [partDepth, part.rows, part.columns], filters },
    offsets,
    lengths,
  };
}
