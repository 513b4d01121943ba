// A recording whose samples lie in several ranges of a file, each after a header of its own.
import { groupsOf } from '../../base/collections.js';
import { countLeading } from '../../base/ranges.js';
import { joinedSource, rangeOf, type ByteSource } from '../../layout/byte-source.js';
import { chunkRegions, type ArrayChunks } from '../../layout/chunk-regions.js';
import { unitBytes, type RecordingShape, type Region } from '../../layout/shape.js';
import type { SampleSource } from '../reading.js';
import { readRecording, type RecordingHeader } from '../recording.js';
import { stampedRegions, withoutStamps, type Stamps } from '../runs-of-records.js';
import type { View } from './coded-as.js';

/** Each takes about a kilobyte of memory, so a file's later segments are kept as bytes. */
export const MAX_SEGMENTS = 2 ** 16;
/** After this many, neighbours of one length count as one. They are coded apart from the others. */
const MANY_SEGMENTS = 4096;
export const TOO_MANY_SEGMENTS = 'It has too many unlike buffers, so the later ones are not read.';
/** A region costs two extents in the catalog, so many short segments go as the chunks of an array. */
const SHORT_BYTES = 16 * 1024;
const FEW_SHORT = 16;

export interface Segment {
  offset: number;
  length: number;
  /** Where it is the first of several like ones: how many, and the step from one to the next. */
  series?: { count: number; period: number };
}

export function bytesOfSegment({ length, series }: Segment): number {
  return length * (series?.count ?? 1);
}

/** Takes what lies between the segments of a series for a stamp in front of each. */
function recordsOf({ offset, length, series }: Segment): [Stamps, period: number, end: number] {
  const { count = 1, period = length } = series ?? {};
  const stamp = period - length;
  return [{ offset: offset - stamp, stamp }, period, offset - stamp + count * period];
}

/** The whole records in a range, as far as the file holds them. */
export function wholeRecords(
  { offset, length, series }: Segment,
  recordBytes: number,
  fileBytes: number,
): Segment {
  const present = Math.max(0, Math.min(length, fileBytes - offset));
  return { offset, length: present - (present % recordBytes), series };
}

/** The segments one after another, as a viewer sees them. */
export function viewSegments(
  source: ByteSource,
  segments: Segment[],
  header: Omit<RecordingHeader, 'offset'>,
): View {
  const lengths = segments.map(bytesOfSegment);
  let size = 0;
  const starts = lengths.map((length) => (size += length) - length);
  const samplesOf = (index: number): SampleSource => {
    const [stamps, period, end] = recordsOf(segments[index] ?? { offset: 0, length: 1 });
    return withoutStamps(rangeOf(source, 0, end), stamps, period || 1);
  };
  const joined = joinedSource(lengths, samplesOf);
  const storedAt = (at: number): number => {
    const index = countLeading(starts, (start) => start <= at) - 1;
    return samplesOf(index).storedAt(at - (starts[index] ?? 0));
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
  const regionsOf = (segment: Segment): Region[] =>
    segment.series
      ? stampedRegions(...recordsOf(segment), shape)
      : [{ offset: segment.offset, length: segment.length, shape }];
  const isShort = ({ length, series }: Segment): boolean => length < SHORT_BYTES && !series;
  const short = segments.filter(isShort);
  if (short.length <= FEW_SHORT) return segments.flatMap(regionsOf);
  const long = segments.filter((segment) => !isShort(segment));
  return [...long.flatMap(regionsOf), ...chunkRegions(arraysOf(short, shape), fileBytes)];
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

/** Makes a segment one more of the last one's series, if the list is long and it is like that. */
export function joinsSeries(last: Segment | undefined, next: Segment, listed: number): boolean {
  if (!last || listed < MANY_SEGMENTS || next.length !== last.length) return false;
  const { count = 1, period = next.offset - last.offset } = last.series ?? {};
  if (period <= last.length || next.offset !== last.offset + count * period) return false;
  last.series = { count: count + 1, period };
  return true;
}
