// Stacks of pictures that lie in frames, strips or tiles.
import type { Chunk, ChunkedArray, Chunking } from '../../layout/array.js';
import { product } from '../../layout/box.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { chunkRegions, fitsFrames } from '../../layout/chunk-regions.js';
import { compressionOf } from '../../wrappers/filters.js';
import { Unreadable, type NamedArray, type Reading } from '../reading.js';
import { readVolume, summariseVolume, type VolumeHeader } from '../volume.js';
import { arraySource, chunksOfFile } from './array-source.js';

export const CHUNKS_TOO_LARGE = 'Its samples lie in parts of over 64 MiB, which are not unwrapped.';

export interface ChunkedImage extends Omit<VolumeHeader, 'offset'> {
  name: string;
  /** Along its planes, its rows and its columns. */
  chunking: Chunking;
  chunks(): Iterable<Chunk>;
  /** Why a viewer would show it wrongly. */
  unviewable?: string;
}

function arrayOf({ shape, depths, planes = 1, chunking }: ChunkedImage): ChunkedArray {
  const { sample, components, rows, columns } = shape;
  const sizes = [product(depths) * planes, rows, columns];
  return { sizes, sample, elementBytes: (components * sample.bits) / 8, chunking, role: 'volume' };
}

export function withCompression(summary: string, { filters }: Chunking): string {
  return [summary, compressionOf(filters)].filter(Boolean).join(', ');
}

/** The first image stands for the file. */
export function readChunkedImages(source: ByteSource, images: ChunkedImage[]): Reading {
  const all = images
    .map((image) => ({ image, array: arrayOf(image) }))
    .filter(({ array }) => fitsFrames(array));
  const [{ image: first } = {}] = all;
  if (!first) throw new Unreadable(CHUNKS_TOO_LARGE);
  const listed = all.map(({ image, array }) => ({ array, chunks: image.chunks() }));
  const regions = chunkRegions(listed, source.size);
  if (regions.length === 0) throw new Unreadable('Its pixels lie outside the file.');

  const named = ({ image, array }: (typeof all)[number]): NamedArray => ({
    name: image.name,
    bytes: product(array.sizes) * array.elementBytes,
    view() {
      const samples = arraySource(array, chunksOfFile(source, image.chunks));
      const volume = readVolume(samples, { ...image, offset: 0 });
      const summary = withCompression(volume.summary ?? '', image.chunking);
      const unviewable = image.unviewable ?? samples.whyUnviewable(source.size);
      return unviewable ? { summary, unviewable } : { ...volume, summary, samples };
    },
  });
  return {
    summary: withCompression(
      summariseVolume(first.shape, first.depths, first.planes),
      first.chunking,
    ),
    reason: all.length < images.length ? CHUNKS_TOO_LARGE : undefined,
    regions,
    arrays: () => all.map(named),
  };
}
