import { groupsOf, sum } from '../../base/collections.js';
import type { Chunk } from '../../layout/array.js';
import { partitionFile } from '../../layout/blocks.js';
import { gridOf, product } from '../../layout/box.js';
import type { Probe } from '../../layout/byte-source.js';
import { unitBytes, type Region } from '../../layout/shape.js';
import { readChunkedImages, type ChunkedImage } from '../arrays/chunked-images.js';
import { recogniseHeaderless } from '../headerless/headerless.js';
import { numberedSeriesOf } from '../headerless/numbered-files.js';
import { Unreadable, type NamedArray, type Reading, type Recogniser } from '../reading.js';
import { summariseVolume, wholeSlices } from '../volume.js';
import {
  Tag,
  directoriesOf,
  directoryAt,
  tiffVariantOf,
  type Directory,
  type TiffVariant,
} from './directory.js';
import { tiffFacts } from './facts.js';
import { Landmarks, offsetUnwrapper } from './landmarks.js';
import { isReduced, readPage, type ChunkedPage, type PlainPage } from './pages.js';
import { statedPlanes, withUnlistedPlanes } from './unlisted.js';

const MAX_REGIONS = 2 ** 20;
const MAX_CHUNKS = 2 ** 23;
const MAX_LEVELS = 32;
const NO_DIRECTORY = 'It has no directory that can be read.';
/** ImageJ states its count early on, and an OME description can run to megabytes. */
const DESCRIPTION_BYTES = 1024;
/** A reduced page with less is a thumbnail, and no level of a pyramid. */
const LEAST_LEVEL_BYTES = 16 * 1024;

interface Pages {
  plain: PlainPage[];
  chunked: ChunkedPage[];
  description: string;
  /** How many pictures the first page says that there are. */
  statedPlanes?: number;
  landmarks: Landmarks;
  /** Why some page stays as it is. */
  reason?: string;
}

/** Each directory, and after it those below it, in which OME-TIFF keeps a pyramid's levels. */
function* allDirectories(probe: Probe, variant: TiffVariant): Generator<[number, Directory]> {
  for (const [offset, directory] of directoriesOf(probe, variant)) {
    yield [offset, directory];
    for (const below of directory(Tag.subDirectories, MAX_LEVELS))
      yield [below, directoryAt(probe, variant, below)];
  }
}

/** The pages that can be read, up to where the chain of directories breaks. */
function readPages(probe: Probe, variant: TiffVariant): Pages {
  const pages: Pages = {
    plain: [],
    chunked: [],
    description: '',
    landmarks: new Landmarks(probe.size),
  };
  const writer = { bigEndian: variant.bigEndian, isZeiss: false };
  const unwrapped = offsetUnwrapper(variant, probe.size);
  const noting = (read: () => void, matters = true): void => {
    try {
      read();
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      if (matters) pages.reason ??= error.message;
    }
  };
  let [regions, chunks] = [0, 0];
  const take = (directory: Directory, offset: number): void => {
    writer.isZeiss ||= directory(Tag.zeissInfo, 1).length > 0;
    pages.landmarks.add(offset, directory);
    const page = readPage(directory, offset, writer);
    if (page.isReduced && unitBytes(page.shape) < LEAST_LEVEL_BYTES) return;
    if (pages.plain.length + pages.chunked.length === 0) {
      pages.description = Buffer.from(directory(Tag.description, DESCRIPTION_BYTES)).toString();
      pages.statedPlanes = statedPlanes(directory, pages.description, page);
    }
    if ('regions' in page) {
      pages.plain.push(page);
      regions += page.regions.length;
    } else {
      pages.chunked.push(page);
      chunks += page.offsets.length;
    }
  };
  noting(() => {
    for (const [offset, directory] of allDirectories(probe, variant)) {
      noting(() => take(unwrapped(directory), offset), !isReduced(directory));
      if (++regions > MAX_REGIONS || chunks > MAX_CHUNKS) break;
    }
  });
  return pages;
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
  pages: PlainPage[],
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

function readPlain(
  probe: Probe,
  variant: TiffVariant,
  { plain: listed, description, statedPlanes: stated, landmarks }: Pages,
): Reading {
  const { pages, depth } = withUnlistedPlanes(listed, stated, landmarks);
  const page = pages[0] as PlainPage;
  const regions = withinFile(
    pages.flatMap(({ regions }) => regions),
    probe.size,
  );
  if (regions.length === 0) throw new Unreadable('Its pixels lie outside the file.');
  const areAlike = pages.every(({ isWhole, planes }) => isWhole && planes === page.planes);
  const unviewable = areAlike
    ? page.unviewable
    : 'Some of its strips are missing, or its pages are unlike.';
  return {
    summary: summariseVolume(page.shape, [depth], page.planes),
    regions,
    series: depth === 1 ? numberedSeriesOf(probe, page.shape) : undefined,
    facts: unviewable
      ? undefined
      : () => tiffFacts(shownPages(probe, variant, pages, regions), description, page.planes),
    unviewable,
  };
}

function* chunksOf(pages: ChunkedPage[], landmarks: Landmarks): Generator<Chunk> {
  for (const [number, { shape, planes, depth, chunking, offsets, lengths }] of pages.entries()) {
    const count = product(gridOf([planes * depth, shape.rows, shape.columns], chunking.sizes));
    for (const [at, offset] of offsets.slice(0, count).entries()) {
      const length =
        lengths[at] === Infinity ? landmarks.after(offset) - offset : (lengths[at] ?? 0);
      yield { offset, length, index: number * count + at };
    }
  }
}

/** Pages that are alike make one stack. The full-size ones come first. */
function imagesOf(
  probe: Probe,
  variant: TiffVariant,
  { chunked, description, landmarks }: Pages,
): ChunkedImage[] {
  const stacks = groupsOf(
    chunked.toSorted((a, b) => Number(a.isReduced) - Number(b.isReduced)),
    (page) => {
      const { shape, planes, depth, chunking, isReduced } = page;
      const endsInsideTile = depth % (chunking.sizes[0] ?? 1) > 0;
      return endsInsideTile ? page : JSON.stringify([shape, planes, depth, chunking, isReduced]);
    },
  );
  return stacks.map((pages, index) => {
    const { shape, planes, depth, chunking, isReduced, unviewable } = pages[0] as ChunkedPage;
    const directories = pages.map(
      (page) => () => directoryAt(probe, variant, page.directoryOffset),
    );
    return {
      name: `${isReduced ? 'Reduced image' : 'Image'} ${index + 1}: ${shape.columns} × ${shape.rows}`,
      ...{ shape, planes, chunking, depths: [depth * pages.length] },
      chunks: () => chunksOf(pages, landmarks),
      unviewable,
      // The description states the pixel size of the full image.
      facts: () => tiffFacts(directories, isReduced ? '' : description, planes),
    };
  });
}

/** Most writers put the directory last, so a file that was cut off or never closed has none. */
function readWithoutDirectory(head: Buffer, probe: Probe): Reading {
  const guess = recogniseHeaderless(head, probe);
  if (!guess) throw new Unreadable(NO_DIRECTORY);
  return {
    ...guess.read(),
    kind: guess.kind,
    reason: `${NO_DIRECTORY} The layout of its pixels is guessed.`,
  };
}

function readTiff(head: Buffer, probe: Probe, variant: TiffVariant): Reading {
  const pages = readPages(probe, variant);
  const { reason } = pages;
  const plain = pages.plain.length > 0 ? readPlain(probe, variant, pages) : undefined;
  if (pages.chunked.length === 0) {
    if (plain) return { ...plain, reason };
    if (pages.landmarks.isEmpty) return readWithoutDirectory(head, probe);
    throw new Unreadable(reason ?? 'It has no page.');
  }
  const chunked = readChunkedImages(probe, imagesOf(probe, variant, pages));
  const [only, another] = [...pages.plain, ...pages.chunked].filter((page) => !page.isReduced);
  const plainRegions = plain?.regions ?? [];
  const inOrder = [...plainRegions, ...(chunked.regions ?? [])].sort((a, b) => a.offset - b.offset);
  const plainArrays: NamedArray[] = plain
    ? [
        {
          name: 'Uncompressed pages',
          bytes: sum(plainRegions, ({ length }) => length),
          view: () => plain,
        },
      ]
    : [];
  return {
    summary: (plain ?? chunked).summary,
    reason: reason ?? chunked.reason,
    regions: partitionFile(inOrder, probe.size).filter(({ shape }) => shape.kind !== 'bytes'),
    series:
      only && !another ? (plain ? plain.series : numberedSeriesOf(probe, only.shape)) : undefined,
    arrays: () => [...plainArrays, ...(chunked.arrays?.() ?? [])],
  };
}

export const recogniseTiff: Recogniser = (head, probe) => {
  const variant = tiffVariantOf(head);
  return variant && { kind: 'volume', format: 'TIFF', read: () => readTiff(head, probe, variant) };
};
