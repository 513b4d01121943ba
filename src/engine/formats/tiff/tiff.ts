import type { Probe } from '../../layout/byte-source.js';
import { unitBytes, type Region, type SampleType, type VolumeShape } from '../../layout/shape.js';
import { numberedSeriesOf } from '../headerless/numbered-files.js';
import { Unreadable, bounded, sampleType, type Reading, type Recogniser } from '../reading.js';
import { summariseVolume, volumeShape, wholeSlices } from '../volume.js';
import {
  Tag,
  directoriesOf,
  directoryAt,
  tiffVariantOf,
  type Directory,
  type TiffVariant,
} from './directory.js';
import { tiffFacts } from './facts.js';

const MAX_REGIONS = 2 ** 20;
/** ImageJ states its count early on, and an OME description can run to megabytes. */
const DESCRIPTION_BYTES = 1024;
const REDUCED_RESOLUTION = 1;
const UNCOMPRESSED = 1;
const SEPARATE_PLANES = 2;

const ENCODINGS: SampleType['encoding'][] = ['unsigned', 'unsigned', 'signed', 'float'];

interface Page {
  shape: VolumeShape;
  planes: number;
  directoryOffset: number;
  regions: Region[];
  /** Whether each of its planes lies in one piece, row after row. */
  isWhole: boolean;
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

/** Strips that follow each other in the file become one region. */
function joinStrips(directory: Directory, shape: VolumeShape, planes: number): Region[] {
  const [statedRows = shape.rows] = directory(Tag.rowsPerStrip);
  const stripRows = bounded('count of rows in a strip', Math.min(statedRows, shape.rows), 1);
  const stripsPerPlane = Math.ceil(shape.rows / stripRows);
  const rowBytes = unitBytes({ ...shape, rows: 1 });
  const runs: { offset: number; rows: number }[] = [];
  directory(Tag.stripOffsets)
    .slice(0, stripsPerPlane * planes)
    .forEach((offset, index) => {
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

function readPage(directory: Directory, directoryOffset: number, bigEndian: boolean): Page {
  const first = (tag: number): number | undefined => directory(tag)[0];
  if ((first(Tag.compression) ?? UNCOMPRESSED) !== UNCOMPRESSED) {
    throw new Unreadable('Its pixels are already compressed.');
  }
  const sample = sampleOf(directory, bigEndian);
  const samples = bounded('component count', first(Tag.components) ?? 1, 1);
  const planes = first(Tag.planar) === SEPARATE_PLANES ? samples : 1;
  const shape = volumeShape(sample, first(Tag.columns), first(Tag.rows), samples / planes);

  const tileOffsets = directory(Tag.tileOffsets);
  if (tileOffsets.length === 0) {
    const regions = joinStrips(directory, shape, planes);
    return { shape, planes, directoryOffset, regions, isWhole: regions.length === planes };
  }
  const tile = volumeShape(sample, first(Tag.tileColumns), first(Tag.tileRows), shape.components);
  const regions = tileOffsets.map((offset) => ({ offset, length: unitBytes(tile), shape: tile }));
  return { shape, planes, directoryOffset, regions, isWhole: false };
}

/** A small copy of another page is no slice, and is often compressed where that page is not. */
function isThumbnail(directory: Directory): boolean {
  const [flags = 0] = directory(Tag.subfileType);
  return (flags & REDUCED_RESOLUTION) !== 0;
}

/** The pages up to the first that cannot be read. Only the first page must be readable. */
function readPages(probe: Probe, variant: TiffVariant): { pages: Page[]; description: string } {
  const pages: Page[] = [];
  let description = '';
  let regionCount = 0;
  try {
    for (const [offset, directory] of directoriesOf(probe, variant)) {
      if (isThumbnail(directory)) continue;
      if (pages.length === 0) {
        description = Buffer.from(directory(Tag.description, DESCRIPTION_BYTES)).toString();
      }
      const page = readPage(directory, offset, variant.bigEndian);
      pages.push(page);
      regionCount += page.regions.length + 1;
      if (regionCount > MAX_REGIONS) break;
    }
  } catch (error) {
    if (pages.length === 0 || !(error instanceof Unreadable)) throw error;
  }
  return { pages, description };
}

/** Puts regions in order, drops those that overlap, and cuts them off at the end of the file. */
function withinFile(regions: Region[], size: number): Region[] {
  const kept: Region[] = [];
  let end = 0;
  for (const { offset, length, shape } of regions.toSorted((a, b) => a.offset - b.offset)) {
    if (shape.kind !== 'volume' || offset < Math.max(end, 1)) continue;
    if (offset + unitBytes({ ...shape, rows: 1 }) > size) continue;
    const region = wholeSlices(offset, Math.min(length, size - offset), shape);
    kept.push(region);
    end = offset + region.length;
  }
  return kept;
}

/** Reads the directory of each picture. Pictures come in the order of their pixels in the file. */
function shownPages(
  probe: Probe,
  variant: TiffVariant,
  pages: Page[],
  kept: Region[],
): (() => Directory)[] {
  const offsets = new Set(kept.map(({ offset }) => offset));
  return pages
    .map(({ directoryOffset, regions }) => ({ directoryOffset, offset: regions[0]?.offset ?? 0 }))
    .filter(({ offset }) => offsets.has(offset))
    .sort((a, b) => a.offset - b.offset)
    .map(
      ({ directoryOffset }) =>
        () =>
          directoryAt(probe, variant, directoryOffset),
    );
}

function readTiff(probe: Probe, variant: TiffVariant): Reading {
  const { pages, description } = readPages(probe, variant);
  const [page] = pages;
  if (!page) throw new Unreadable('It has no page.');
  let depth = pages.length;
  // ImageJ writes a stack of over 4 GiB behind one directory, with the count in its description.
  const stackDepth = Number(/^ImageJ=[^]*?\nimages=(\d+)/.exec(description)?.[1] ?? 1);
  if (depth === 1 && stackDepth > 1 && page.regions.length === 1 && page.isWhole) {
    depth = stackDepth;
    page.regions = page.regions.map((region) => ({ ...region, length: region.length * depth }));
  }
  const regions = withinFile(
    pages.flatMap(({ regions }) => regions),
    probe.size,
  );
  if (regions.length === 0) throw new Unreadable('Its pixels lie outside the file.');
  const isViewable = pages.every(({ isWhole, planes }) => isWhole && planes === page.planes);
  return {
    summary: summariseVolume(page.shape, [depth], page.planes),
    regions,
    series: depth === 1 ? numberedSeriesOf(probe, page.shape) : undefined,
    facts: isViewable
      ? () => tiffFacts(shownPages(probe, variant, pages, regions), description, page.planes)
      : undefined,
    unviewable: isViewable
      ? undefined
      : 'Its pixels lie in tiles, scattered strips or unlike pages.',
  };
}

export const recogniseTiff: Recogniser = (head, probe) => {
  const variant = tiffVariantOf(head);
  return variant && { kind: 'volume', format: 'TIFF', read: () => readTiff(probe, variant) };
};
