// Files that hold arrays with names: HDF5, MATLAB, NumPy and Zarr.
import { counted } from '../../base/wording.js';
import type { ChunkedArray } from '../../layout/array.js';
import { shapeOfArray } from '../../layout/array-shape.js';
import { product } from '../../layout/box.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { chunkRegions, fitsFrames } from '../../layout/chunk-regions.js';
import type { DataKind } from '../../layout/data-kinds.js';
import { unitBytes, type Region } from '../../layout/shape.js';
import { Unreadable, describeSample, type NamedArray, type Reading } from '../reading.js';
import { readRecording } from '../recording.js';
import { UNSCALED } from '../scale.js';
import { readVolume } from '../volume.js';
import { PLAIN_VOLUME, arrayAxes, colourOf, componentAxis, geometryOf } from '../volume-facts.js';
import { arraySource, chunksOfFile, type ChunkFinder } from './array-source.js';
import { channelSets } from './channel-sets.js';
import { CHUNKS_TOO_LARGE, withCompression } from './chunked-images.js';
import { interpret, isChunked, type Interpreted } from './interpret.js';
import type { StoredArray } from './stored-array.js';

/** A model for less would cost more than it saves. */
const LEAST_MODELLED_BYTES = 4096;
/** Each costs extents in the catalog. The largest are taken. */
const MAX_ARRAYS = 2 ** 17;

/** Once chunks of this much have been decoded, a file's other arrays are judged by their shapes alone. */
const MOST_EXAMINED_BYTES = 256 * 1024 * 1024;

function bytesOf({ sizes, elementBytes }: Pick<StoredArray, 'sizes' | 'elementBytes'>): number {
  return product(sizes) * elementBytes;
}

export function kindOfArray({ role }: Interpreted): DataKind {
  return role === undefined ? 'other' : role === 'volume' ? 'volume' : 'recording';
}

export function summariseArray({ sizes, sample }: StoredArray, { chunking }: Interpreted): string {
  const summary = [sizes.join(' × '), sample && describeSample(sample)].filter(Boolean).join(', ');
  return chunking ? withCompression(summary, chunking) : summary;
}

/** Without the fields that only a viewer needs, as it goes to other threads. */
export function plainArray(array: Interpreted & ChunkedArray): ChunkedArray {
  const { sizes, elementBytes, sample, fields, chunking, role } = array;
  return { sizes, elementBytes, sample, fields, chunking, role };
}

export function whyNotUnwrapped({ storage }: StoredArray, array: Interpreted): string | undefined {
  if ('reason' in storage) return storage.reason;
  return isChunked(array) && !fitsFrames(array) ? CHUNKS_TOO_LARGE : undefined;
}

function whyNoModel({ sample, fields, role }: Interpreted): string | undefined {
  if (role ?? fields) return undefined;
  return sample
    ? 'The elements of its largest array have too many parts for a model.'
    : 'The elements of its largest array are no numbers that have a model.';
}

function readSamples(
  stored: StoredArray,
  array: Interpreted,
  end: number,
  offset: number,
): Reading {
  const shape = shapeOfArray(array, array.sizes);
  const {
    rate = NaN,
    scale = UNSCALED,
    channelScales = [],
    channelNames = [],
    spacing = [],
  } = stored.facts?.() ?? {};
  if (shape.kind === 'recording') {
    const channels = shape.channels.map((_, at) => ({
      ...(channelScales[at] ?? scale),
      name: channelNames[at] || String(at + 1),
    }));
    const recordSeconds = (shape.channels[0]?.samples ?? 1) / rate;
    return readRecording(
      { size: end },
      { offset, shape, recordSeconds, facts: () => ({ channels }) },
    );
  }
  if (shape.kind !== 'volume')
    throw new Unreadable('Its elements are no samples that can be shown.');
  const fastestFirst = array.sizes.toReversed();
  const steps = array.axes.toReversed().map((axis) => spacing[axis] ?? NaN);
  const space = fastestFirst.slice(0, 3).map((size, at) => ({ size, step: steps[at] ?? NaN }));
  return readVolume(
    { size: end },
    {
      offset,
      shape,
      depths: fastestFirst.slice(2),
      facts: () => ({
        ...PLAIN_VOLUME,
        scale,
        colour: colourOf(shape.components),
        axes: [componentAxis(shape.components), ...arrayAxes(fastestFirst)],
        ...geometryOf(space, []),
      }),
    },
  );
}

export function viewArray(
  stored: StoredArray,
  source: ByteSource,
  find: ChunkFinder,
  storedBytes = source.size,
): ReturnType<NamedArray['view']> {
  const array = interpret(stored, source, find);
  const outline = { kind: kindOfArray(array), summary: summariseArray(stored, array) };
  const unviewable = whyNotUnwrapped(stored, array) ?? array.unviewable;
  if (unviewable) return { ...outline, unviewable };
  const samples = isChunked(array) ? arraySource(array, find) : undefined;
  const unreadable = samples?.whyUnviewable(storedBytes);
  if (unreadable) return { ...outline, unviewable: unreadable };
  const offset = 'offset' in stored.storage ? stored.storage.offset : 0;
  const end = samples?.size ?? Math.min(source.size, offset + bytesOf(stored));
  return { ...readSamples(stored, array, end, offset), ...outline, samples };
}

function finderOf(source: ByteSource, { storage }: StoredArray): ChunkFinder {
  return chunksOfFile(source, () => ('chunks' in storage ? storage.chunks() : []));
}

/** Finds a chunk by reading the list up to it, which holds nothing in memory, until enough were found. */
function searchersOf(file: ByteSource): (array: StoredArray) => ChunkFinder {
  let leftBytes = MOST_EXAMINED_BYTES;
  return ({ storage, elementBytes }) =>
    (index) => {
      if (!('chunks' in storage) || leftBytes <= 0) return undefined;
      leftBytes -= bytesOf({ sizes: storage.sizes, elementBytes });
      for (const chunk of storage.chunks()) if (chunk.index === index) return { ...chunk, file };
      return undefined;
    };
}

function regionOf(array: Interpreted, offset: number, fileBytes: number): Region[] {
  const shape = shapeOfArray(array, array.sizes);
  const present = Math.min(bytesOf(array), fileBytes - offset);
  const length = present - (present % unitBytes(shape));
  return shape.kind !== 'bytes' && offset >= 0 && length > 0 ? [{ offset, length, shape }] : [];
}

/** The largest array stands for the file. */
export function readArrays(source: ByteSource, listed: StoredArray[]): Reading {
  const all = listed.filter(
    (one) => one.sizes.length > 0 && Number.isSafeInteger(bytesOf(one)) && bytesOf(one) > 0,
  );
  const modelled = all
    .filter((one) => bytesOf(one) >= LEAST_MODELLED_BYTES)
    .sort((a, b) => bytesOf(b) - bytesOf(a))
    .slice(0, MAX_ARRAYS);

  const searcherOf = searchersOf(source);
  const found = modelled.map((stored) => ({
    stored,
    array: interpret(stored, source, searcherOf(stored)),
  }));
  const { sets: chunked, others } = channelSets(found);
  const pieces: Region[] = [];
  for (const { stored, array } of others) {
    const { storage } = stored;
    if ('offset' in storage) pieces.push(...regionOf(array, storage.offset, source.size));
    else if ('chunks' in storage && isChunked(array))
      chunked.push({ array: plainArray(array), chunks: storage.chunks() });
  }
  const [main] = found;
  const rest = all.length > 1 ? `, and ${counted(all.length - 1, 'smaller array')}` : '';
  const named = (stored: StoredArray): NamedArray => ({
    name: stored.name,
    bytes: bytesOf(stored),
    view: () => viewArray(stored, source, finderOf(source, stored)),
  });
  return {
    kind: main ? kindOfArray(main.array) : 'other',
    ...(main && { summary: summariseArray(main.stored, main.array) + rest }),
    reason:
      found.map(({ stored, array }) => whyNotUnwrapped(stored, array)).find(Boolean) ??
      (main && whyNoModel(main.array)),
    regions: [...pieces, ...chunkRegions(chunked, source.size)].sort((a, b) => a.offset - b.offset),
    arrays: () => all.filter((one) => one.sample && product(one.sizes) > 1).map(named),
  };
}
