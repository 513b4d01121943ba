import { isDeepStrictEqual } from 'node:util';
import { samplesOf } from '../codecs/sample-values.js';
import { readBuffer, sampleType } from '../formats/reading.js';
import type { SampleType } from '../layout/shape.js';
import { subtract } from './differences.js';
import type { Side } from './file-pair.js';
import { Recording } from './recording.js';

/** A whole number of samples of every width. */
const CHUNK_BYTES = 3 * 2 ** 18;
const LONGEST_FASTA_HEADER = 64 * 1024;
const BYTE = sampleType('unsigned', 8);

/** Some bytes to compare, and their samples if both sides keep the same ones there. */
interface Chunk {
  offset: number;
  length: number;
  samples?: { type: SampleType; regionOffset: number };
}

export interface ChunkComparison {
  /** The restored bytes that it covers. */
  bytes: number;
  differingBytes: number;
  differingSamples: number;
  firstByte?: number;
  /** By the byte at which it starts, and by its position among its region's samples. */
  firstSample?: { offset: number; position: number };
}

function* cut(start: number, end: number, samples?: Chunk['samples']): Generator<Chunk> {
  for (let offset = start; offset < end; offset += CHUNK_BYTES) {
    yield { offset, length: Math.min(CHUNK_BYTES, end - offset), samples };
  }
}

function* chunksOf(restored: Side, original: Side): Generator<Chunk> {
  if (restored.format === 'FASTA') {
    yield* cut(0, restored.source.size, { type: BYTE, regionOffset: 0 });
    return;
  }
  let done = 0;
  for (const [index, { offset, length, shape }] of restored.regions.entries()) {
    const other = original.regions[index];
    if (!('sample' in shape) || other?.offset !== offset) continue;
    if (!isDeepStrictEqual(other.shape, shape)) continue;
    yield* cut(done, offset);
    yield* cut(offset, offset + length, { type: shape.sample, regionOffset: offset });
    done = offset + length;
  }
  yield* cut(done, restored.source.size);
}

/** Stretches of a chunk, by their first sample and their end. They may reach outside it. */
type Stretches = Generator<[start: number, end: number]>;

function* annotationsIn(recording: Recording, first: number, count: number): Stretches {
  const { recordSamples } = recording;
  for (const { start, samples } of recording.annotations) {
    for (let at = start - (first % recordSamples); at < count; at += recordSamples) {
      yield [at, at + samples];
    }
  }
}

function* headersAndLineEnds({ source }: Side, offset: number, length: number): Stretches {
  const before = Math.min(offset, LONGEST_FASTA_HEADER);
  const text = readBuffer(source, offset - before, before + length).toString('latin1');
  for (const { 0: found, index } of text.matchAll(/^(?:\xef\xbb\xbf)?[>;].*|\s+/gm)) {
    yield [index - before, index - before + found.length];
  }
}

/** Some bytes among the samples are none: a change in them is a change of bytes alone. */
function forgetOtherBytes(side: Side, first: number, differences: Float64Array): number {
  const recording = Recording.of(side);
  if (!recording && side.format !== 'FASTA') return 0;
  const stretches = recording
    ? annotationsIn(recording, first, differences.length)
    : headersAndLineEnds(side, first, differences.length);
  let forgotten = 0;
  for (const [start, end] of stretches) {
    for (let at = Math.max(0, start); at < Math.min(end, differences.length); at++) {
      forgotten += Number(differences[at] !== 0);
      differences[at] = 0;
    }
  }
  return forgotten;
}

function compareChunk(restored: Side, original: Side, chunk: Chunk): ChunkComparison {
  const { offset, length, samples } = chunk;
  const ours = restored.source.read(offset, length);
  const theirs = original.source.read(offset, length);
  const result: ChunkComparison = { bytes: length, differingBytes: 0, differingSamples: 0 };
  const bytes = subtract(samplesOf(theirs, BYTE), samplesOf(ours, BYTE), theirs.length);
  if (!bytes) return result;
  result.differingBytes = bytes.differing + length - theirs.length;
  result.firstByte = offset + (bytes.differing ? bytes.values.findIndex(Boolean) : theirs.length);
  if (!samples) return result;

  const { bits } = samples.type;
  const count = Math.floor((theirs.length * 8) / bits);
  const differences = subtract(
    samplesOf(theirs, samples.type),
    samplesOf(ours, samples.type),
    count,
  );
  if (!differences) return result;
  const first = ((offset - samples.regionOffset) * 8) / bits;
  result.differingSamples =
    differences.differing - forgetOtherBytes(restored, first, differences.values);
  if (result.differingSamples > 0) {
    const index = differences.values.findIndex(Boolean);
    result.firstSample = {
      offset: offset + Math.floor((index * bits) / 8),
      position: first + index,
    };
  }
  return result;
}

/** Compares two files byte by byte, a bounded chunk at a time. */
export function* compareFile(restored: Side, original: Side): Generator<ChunkComparison> {
  for (const chunk of chunksOf(restored, original)) yield compareChunk(restored, original, chunk);
  const { size } = restored.source;
  const extra = original.source.size - size;
  if (extra > 0) yield { bytes: 0, differingBytes: extra, differingSamples: 0, firstByte: size };
}
