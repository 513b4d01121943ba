// The storage formats whose samples are chunks behind a filter: 8, 310 and 311.
import { sum } from '../../base/collections.js';
import type { Chunk, ChunkedArray, FilterUse } from '../../layout/array.js';
import { joinedSource, sourceOf, type ByteSource } from '../../layout/byte-source.js';
import { chunkRegions, fitsFrames } from '../../layout/chunk-regions.js';
import { packedBits } from '../../wrappers/packing/filters.js';
import { arraySource, chunksOfFile } from '../arrays/array-source.js';
import {
  Unreadable,
  readBuffer,
  sampleType,
  type NamedArray,
  type Reading,
  type SampleSource,
} from '../reading.js';
import { MAX_CHANNELS } from '../recording.js';

const CHUNK_SAMPLES = 2 ** 20;
const SAMPLE_BYTES = 2;

interface Packing {
  bits: number;
  /** So many samples take so many bytes. */
  group: [samples: number, bytes: number];
  filters(frameSamples: number): FilterUse[];
  /** Each byte is the step from its signal's sample before. */
  isSteps?: boolean;
}

const TEN_BITS = packedBits({ bits: 10, rowSamples: 3, highBitFirst: false, isSigned: true });

export const PACKINGS = new Map<number, Packing>([
  [8, { bits: 16, group: [1, 1], filters: (count) => [['byte-steps', count]], isSteps: true }],
  [310, { bits: 10, group: [3, 4], filters: () => [TEN_BITS, ['wfdb-310']] }],
  [311, { bits: 10, group: [3, 4], filters: () => [TEN_BITS] }],
]);

/** A chunk's sums start from zero, so each gets the last frame before it added. */
function carried(sums: SampleSource, chunkBytes: number, initial: number[]): SampleSource {
  const frameBytes = SAMPLE_BYTES * initial.length;
  const starts = [initial];
  const startOf = (chunk: number): number[] => {
    while (starts.length <= chunk) {
      const last = readBuffer(sums, starts.length * chunkBytes - frameBytes, frameBytes);
      starts.push(
        (starts.at(-1) ?? []).map((value, at) => value + last.readInt16LE(SAMPLE_BYTES * at)),
      );
    }
    return starts[chunk] ?? [];
  };
  const read: ByteSource['read'] = (offset, length) => {
    const odd = offset % SAMPLE_BYTES;
    const bytes = readBuffer(sums, offset - odd, length + SAMPLE_BYTES);
    for (let at = 0; at + SAMPLE_BYTES <= bytes.length; at += SAMPLE_BYTES) {
      const place = offset - odd + at;
      const start =
        startOf(Math.floor(place / chunkBytes))[(place % frameBytes) / SAMPLE_BYTES] ?? 0;
      bytes.writeUInt16LE((bytes.readUInt16LE(at) + start) & 0xffff, at);
    }
    return bytes.subarray(odd, odd + length);
  };
  return { ...sums, read };
}

/** `read` describes the samples once they lie plainly in a source. */
export function readPacked(
  data: ByteSource,
  offset: number,
  { group: [groupSamples, groupBytes], filters, isSteps }: Packing,
  signals: { samples: number; initial: number }[],
  read: (samples: Pick<ByteSource, 'size'>, offset: number) => Reading,
): Reading {
  const frameSamples = sum(signals, ({ samples }) => samples);
  const length = data.size - offset;
  const frames = Math.floor(Math.floor((length * groupSamples) / groupBytes) / frameSamples);
  const { summary } = read({ size: frames * frameSamples * SAMPLE_BYTES }, 0);
  const chunkFrames =
    groupSamples * Math.ceil(Math.min(frames + 1, CHUNK_SAMPLES / frameSamples) / groupSamples);
  const chunkBytes = (chunkFrames * frameSamples * groupBytes) / groupSamples;
  const array: ChunkedArray = {
    sizes: [frames, frameSamples],
    elementBytes: SAMPLE_BYTES,
    sample: sampleType('signed', 16),
    role: 'time-first',
    chunking: { sizes: [chunkFrames, frameSamples], filters: filters(frameSamples) },
  };
  if (frameSamples > MAX_CHANNELS || !fitsFrames(array))
    throw new Unreadable('Its frames are too long.');
  function* chunksOf(bytes: number): Generator<Chunk> {
    const end = bytes - (bytes % groupBytes);
    for (let index = 0, at = 0; at < end; index++, at += chunkBytes)
      yield { offset: offset + at, length: Math.min(chunkBytes, end - at), index };
  }

  const view: NamedArray['view'] = () => {
    if (isSteps && frameSamples > signals.length)
      return { unviewable: 'It holds differences, with several samples of a signal in a frame.' };
    // The file may end inside a group.
    const padding = sourceOf(new Uint8Array(groupBytes - 1));
    const padded = joinedSource([data.size, padding.size], (index) =>
      index === 0 ? data : padding,
    );
    const plain = arraySource(
      array,
      chunksOfFile(padded, () => chunksOf(length + padding.size)),
    );
    const initial = signals.map((signal) => signal.initial);
    const samples = isSteps ? carried(plain, chunkBytes * SAMPLE_BYTES, initial) : plain;
    return { ...read(samples, 0), samples };
  };
  return {
    summary,
    regions: chunkRegions([{ array, chunks: chunksOf(length) }], data.size),
    arrays: () => [{ name: '', bytes: length, view }],
  };
}
