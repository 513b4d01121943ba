import type { ByteSource } from '../layout/byte-source.js';
import { unitBytes, type Region, type SampleType, type VolumeShape } from '../layout/shape.js';
import { Unreadable, bounded, describeSample, type Reading } from './reading.js';
import type { VolumeFacts } from './volume-facts.js';

export const MAX_SIDE = 2 ** 20;
export const MAX_COMPONENTS = 16;

export function volumeShape(
  sample: SampleType,
  columns: number | undefined,
  rows: number | undefined,
  components: number | undefined,
): VolumeShape {
  return {
    kind: 'volume',
    sample,
    columns: bounded('column count', columns, 1, MAX_SIDE),
    rows: bounded('row count', rows, 1, MAX_SIDE),
    components: bounded('component count', components, 1, MAX_COMPONENTS),
  };
}

interface Extent {
  shape: VolumeShape;
  /** The sizes of the axes after columns and rows, such as slices and time points. */
  depths: number[];
  /** Above 1, each picture is this many consecutive slices. */
  planes?: number;
}

export interface VolumeHeader extends Extent {
  offset: number;
  facts(): VolumeFacts;
}

export function summariseVolume(shape: VolumeShape, depths: number[], planes = 1): string {
  const sizes = [shape.columns, shape.rows, ...depths.filter((depth) => depth > 1)];
  const components = shape.components * planes;
  const parts = [sizes.join(' × '), describeSample(shape.sample)];
  return [...parts, ...(components > 1 ? [`${components} components`] : [])].join(', ');
}

function volumeBytes({ shape, depths, planes = 1 }: Extent): number {
  return depths.reduce(
    (bytes, depth) => bytes * bounded('slice count', depth, 1),
    unitBytes(shape) * planes,
  );
}

/** The whole slices in a range or, when it ends inside the first, that slice's whole rows. */
export function wholeSlices(offset: number, length: number, shape: VolumeShape): Region {
  const rows = Math.min(shape.rows, Math.floor(length / unitBytes({ ...shape, rows: 1 })));
  if (rows < 1) throw new Unreadable('It holds no whole row of pixels.');
  const present = { ...shape, rows };
  return { offset, length: length - (length % unitBytes(present)), shape: present };
}

/** Models the slices that the header claims, as far as the file holds them. */
export function readVolume(source: Pick<ByteSource, 'size'>, header: VolumeHeader): Reading {
  const offset = bounded('data offset', header.offset, 0);
  const claimed = volumeBytes(header);
  const held = source.size - offset;
  // Whole slices that the header does not count are modelled too.
  const length = held % unitBytes(header.shape) === 0 ? held : Math.min(claimed, held);
  const summary = summariseVolume(header.shape, header.depths, header.planes);
  return {
    summary: length < claimed ? `${summary}, cut short` : summary,
    regions: [wholeSlices(offset, length, header.shape)],
    facts: header.facts,
  };
}

/** Where a volume starts after `skip` bytes. NRRD and MetaImage write -1 for "it ends the file". */
export function skipToData(
  source: ByteSource,
  start: number,
  skip: number,
  extent: Extent,
): number {
  if (skip === -1) return Math.max(start, source.size - volumeBytes(extent));
  return start + bounded('count of bytes to skip', skip, 0);
}
