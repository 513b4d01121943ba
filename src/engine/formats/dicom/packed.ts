// Plain pixel data whose samples do not lie in whole bytes, one after another.
import type { Chunk } from '../../layout/array.js';
import type { ByteSource } from '../../layout/byte-source.js';
import { unitBytes, type SampleType } from '../../layout/shape.js';
import { packedBits, type BitRows } from '../../wrappers/packing/filters.js';
import { readChunkedImages } from '../arrays/chunked-images.js';
import type { Reading } from '../reading.js';
import type { VolumeHeader } from '../volume.js';
import type { DataSet, Element } from './elements.js';
import { Tag } from './tags.js';

/** So many frames always end with a byte, and with a 16-bit word of bytes. */
const FRAME_COUNTS = [1, 2, 4, 8];

interface Packing extends Omit<BitRows, 'rowSamples'> {
  /** What a pixel's sample takes. It is less than `bits` where those are a pair of samples. */
  sampleBits: number;
}

export function packingOf(tags: DataSet, pixels: Element, sample: SampleType): Packing | undefined {
  const bits = tags.uint16(Tag.bitsAllocated) ?? sample.bits;
  if (bits !== sample.bits)
    return { bits, sampleBits: bits, highBitFirst: false, isSigned: sample.encoding === 'signed' };
  // Bytes fill a word from its low end, so each pair is swapped where words are big-endian.
  const isSwapped = bits === 8 && tags.encoding.bigEndian && pixels.isWords;
  return isSwapped ? { bits: 16, sampleBits: 8, highBitFirst: true, isSigned: false } : undefined;
}

/** Frames follow each other with no padding, so a chunk is as many as end with a byte. */
export function readPacked(
  source: ByteSource,
  header: VolumeHeader,
  length: number,
  packing: Packing,
): Reading {
  const { offset, shape, depths, planes = 1 } = header;
  const frameBits = (planes * packing.sampleBits * 8 * unitBytes(shape)) / shape.sample.bits;
  const isWhole = (bits: number): boolean => bits % 8 === 0 && bits % packing.bits === 0;
  const frames = FRAME_COUNTS.find((count) => isWhole(count * frameBits)) ?? 1;
  const chunkBytes = (frames * frameBits) / 8;
  const unit = packing.bits / packing.sampleBits;
  const end = Math.min(length, unit * Math.ceil(((depths[0] ?? 1) * frameBits) / 8 / unit));
  function* chunks(): Generator<Chunk> {
    for (let index = 0, at = 0; at < end; index++, at += chunkBytes)
      yield { offset: offset + at, length: Math.min(chunkBytes, end - at), index };
  }
  const chunking = {
    sizes: [frames * planes, shape.rows, shape.columns],
    filters: [packedBits({ ...packing, rowSamples: (frames * frameBits) / packing.bits })],
  };
  return readChunkedImages(source, [{ ...header, name: '', chunking, chunks }]);
}
