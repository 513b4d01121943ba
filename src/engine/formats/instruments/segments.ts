// A recording whose samples lie in several ranges of a file, each after a header of its own.
import { groupsOf } from '../../base/collections.js';
import { countLeading } from '../../base/ranges.js';
import { joinedSource, rangeOf, type ByteSource } from '../../layout/byte-source.js';
import { chunkRegions, type ArrayChunks } from '../../layout/chunk-regions.js';
import { unitBytes, type RecordingShape, type Region } from '../../layout/shape.js';
import { readRecording, type RecordingHeader } from '../recording.js';
import type { View } from './coded-as.js';

/** Each takes about a kilobyte of memory, so a file's later segments are kept as bytes. */
export const MAX_SEGMENTS = 2 ** 16;
/** A region costs two extents in the catalog, so many short segments go as the chunks of an array. */
const SHORT_BYTES = 16 * 1024;
const FEW_SHORT = 16;

export interface Segment {
  offset: number;
  length: number;
}

/** The whole records in a range, as far as the file holds them. */
export function wholeRecords(
  { offset, length }: Segment,
  recordBytes: number,
  fileBytes: number,
): Segment {
  const present = Math.max(0, Math.min(length, fileBytes - offset));
  return { offset, length: present - (present % recordBytes) };
}

/** The segments one after another, as a viewer sees them. */
export function viewSegments(
  source: ByteSource,
  segments: Segment[],
  header: Omit<RecordingHeader, 'offset'>,
): View {
  const lengths = segments.map(({ length }) => length);
  let size = 0;
  const starts = lengths.map((length) => (size += length) - length);
  const joined = joinedSource(lengths, (index) =>
    rangeOf(source, segments[index]?.offset ?? 0, lengths[index] ?? 0),
  );
  const storedAt = (at: number): number => {
    const index = countLeading(starts, (start) => start <= at) - 1;
    return (segments[index]?.offset ?? 0) + at - (starts[index] ?? 0);
  };
  return {
    ...readRecording(joined, { ...header, offset: 0 }),
    samples: { size, read: joined.read, storedAt },
  };
}

/** Neighbours of one length, as the chunks of one array. */
function arraysOf(segments: Segment[], shape: RecordingShape): ArrayChunks[] {
  const { sample, channels } = shape;
  let run = 0;
  const runs = groupsOf([...segments.entries()], ([index, { length }]) =>
    length === segments[index - 1]?.length ? run : ++run,
  );
  return runs.map((alike) => {
    const records = (alike[0]?.[1].length ?? 0) / unitBytes(shape);
    return {
      array: {
        ...{ sample, elementBytes: sample.bits / 8, role: 'time-first' },
        sizes: [alike.length * records, channels.length],
        chunking: { sizes: [records, channels.length], filters: [] },
      },
      chunks: alike.map(([, segment], index) => ({ ...segment, index })),
    };
  });
}

/** For segments of multiplexed samples. The regions come in no order. */
export function segmentRegions(
  segments: Segment[],
  shape: RecordingShape,
  fileBytes: number,
): Region[] {
  const regionOf = ({ offset, length }: Segment): Region => ({ offset, length, shape });
  const short = segments.filter(({ length }) => length < SHORT_BYTES);
  if (short.length <= FEW_SHORT) return segments.map(regionOf);
  const long = segments.filter(({ length }) => length >= SHORT_BYTES);
  return [...long.map(regionOf), ...chunkRegions(arraysOf(short, shape), fileBytes)];
}

/** In the order of the file, less those that overlap an earlier one. */
export function inOrder(regions: Region[]): Region[] {
  let end = 0;
  return regions
    .toSorted((a, b) => a.offset - b.offset)
    .filter(({ offset, length }) => {
      if (offset < end) return false;
      end = offset + length;
      return true;
    });
}
