import { sampleType } from '../formats/reading.js';
import type { ByteSource } from '../layout/byte-source.js';
import { samplesOf } from '../layout/sample-values.js';
import { subtract } from './differences.js';
import type { Steps } from './pause.js';

const CHUNK_BYTES = 1024 * 1024;
const BYTE = sampleType('unsigned', 8);

export interface ByteComparison {
  /** Bytes that differ, or that only one side has. */
  differing: number;
  first?: number;
  /** False if all the bytes from `start` up to `end` are the same. */
  mayDiffer(start: number, end: number): boolean;
}

/** Compares two files a bounded chunk at a time. Of the bytes that only one has, it names the first. */
export function* compareBytes(
  restored: ByteSource,
  original: ByteSource,
  onDifference: (offset: number) => void,
  onRead: (bytes: number) => void,
): Steps<ByteComparison> {
  const chunks = new Set<number>();
  const result: ByteComparison = {
    differing: Math.abs(restored.size - original.size),
    mayDiffer(start, end) {
      for (let chunk = Math.floor(start / CHUNK_BYTES); chunk * CHUNK_BYTES < end; chunk++) {
        if (chunks.has(chunk)) return true;
      }
      return false;
    },
  };
  const note = (offset: number): void => {
    result.first ??= offset;
    onDifference(offset);
  };
  const shared = Math.min(restored.size, original.size);
  for (let offset = 0; offset < shared; offset += CHUNK_BYTES) {
    const length = Math.min(CHUNK_BYTES, shared - offset);
    const [ours, theirs] = [restored.read(offset, length), original.read(offset, length)];
    const found = subtract(samplesOf(theirs, BYTE), samplesOf(ours, BYTE), theirs.length);
    if (found) {
      chunks.add(offset / CHUNK_BYTES);
      result.differing += found.differing + length - theirs.length;
      for (let at = 0; at < theirs.length; at++) if (found.values[at] !== 0) note(offset + at);
      // The original was cut short while it was being read.
      if (theirs.length < length) note(offset + theirs.length);
    }
    onRead(length);
    yield;
  }
  if (restored.size !== original.size) note(shared);
  onRead(restored.size - shared);
  return result;
}
