// A zip or a tar holds the slices of a series in any order, and each is best predicted from the one before it.
import { groupsOf, sum } from '../../base/collections.js';
import type { ChunkedArray } from '../../layout/array.js';
import { chunkRegions } from '../../layout/chunk-regions.js';
import { BLOCK_BYTES, unitBytes, type ChunksShape, type Region } from '../../layout/shape.js';
import type { Recognition } from '../recognition.js';

/** Slices are sorted within this many blocks, which a restore then holds at once. */
const BLOCKS_AT_ONCE = 4;

type Slice = Recognition & Required<Pick<Recognition, 'series'>>;

function isSlice(one: Recognition): one is Slice {
  return one.series !== undefined && !one.series.isArray && one.regions.length > 0;
}

function isInOrder(slices: Slice[]): boolean {
  const steps = slices
    .slice(1)
    .map(({ series }, at) => series.position - (slices[at]?.series.position ?? NaN));
  return steps.every((step) => step >= 0) || steps.every((step) => step <= 0);
}

function contentBytesOf({ regions }: Slice): number {
  return sum(regions, ({ length, shape }) =>
    shape.kind === 'chunks' ? shape.contentBytes : length,
  );
}

/** Only chunks can change places in a block. */
function asChunks(region: Region): Region {
  const { offset, length, shape } = region;
  if (shape.kind !== 'volume' || length > BLOCK_BYTES) return region;
  const { sample, rows, columns, components } = shape;
  const sizes = [length / unitBytes(shape), rows, columns];
  const array: ChunkedArray = {
    ...{ sizes, sample, role: 'volume', chunking: { sizes, filters: [] } },
    elementBytes: (components * sample.bits) / 8,
  };
  return chunkRegions([{ array, chunks: [{ offset, length, index: 0 }] }], Infinity)[0] ?? region;
}

function placed({ regions }: Slice, position: number, lane: string): Region[] {
  const moved = new Map<ChunkedArray, ChunkedArray>();
  const move = (array: ChunkedArray): ChunkedArray =>
    moved.get(array) ?? (moved.set(array, { ...array, position }).get(array) as ChunkedArray);
  const inLane = (shape: ChunksShape): ChunksShape => ({
    ...shape,
    lane,
    arrays: shape.arrays.map(move),
  });
  return regions
    .map(asChunks)
    .map((region) =>
      region.shape.kind === 'chunks' ? { ...region, shape: inLane(region.shape) } : region,
    );
}

/** Cuts slices into runs that each hold at most this much, or one slice. */
function runsOf(slices: Slice[], mostBytes: number): Slice[][] {
  let [run, bytes] = [0, 0];
  return groupsOf(slices, (slice) => {
    if ((bytes += contentBytesOf(slice)) > mostBytes)
      [run, bytes] = [run + 1, contentBytesOf(slice)];
    return run;
  });
}

/** New regions for the members that are slices out of order, by which they are coded in order. */
export function regionsInSliceOrder(members: Recognition[]): Map<Recognition, Region[]> {
  const slices = members.filter(isSlice);
  const regions = new Map<Recognition, Region[]>();
  const seriesOf = (some: Slice[]): Slice[][] => groupsOf(some, ({ series }) => series.key);
  const changes = slices.filter(({ series }, at) => series.key !== slices[at - 1]?.series.key);
  const all = seriesOf(slices);
  if (all.every(isInOrder) && changes.length === all.length) return regions;

  runsOf(slices, BLOCKS_AT_ONCE * BLOCK_BYTES).forEach((near, window) => {
    const sorted = seriesOf(near).flatMap((one) =>
      one.sort((a, b) => a.series.position - b.series.position),
    );
    runsOf(sorted, BLOCK_BYTES).forEach((block, number) => {
      block.forEach((slice, at) => regions.set(slice, placed(slice, at, `${window} ${number}`)));
    });
  });
  return regions;
}
