import {
  unitBytes,
  type RecordingShape,
  type SampleType,
  type VolumeShape,
} from '../../layout/shape.js';

/** How the samples of a headerless file lie. A record is a stamp, and then `repeat` units of the shape. */
export interface SampleLayout {
  shape: RecordingShape | VolumeShape;
  /** The bytes before the first record. */
  offset: number;
  /** The bytes after the last sample. */
  trailer: number;
  /** The bytes at the start of each record that are no samples. */
  stamp: number;
  repeat: number;
  /** Samples a second in the fastest channel. */
  rate?: number;
}

/** Nothing but units of a shape, one of which starts at `offset`. */
export function plainLayout(shape: SampleLayout['shape'], offset: number): SampleLayout {
  return { shape, offset, trailer: 0, stamp: 0, repeat: 1 };
}

export function channelRuns(sample: SampleType, runs: number[]): RecordingShape {
  const channels = runs.map((samples) => ({ samples, opaque: false }));
  return { kind: 'recording', sample, channels };
}

export function hasRuns(shape: SampleLayout['shape']): boolean {
  return shape.kind === 'recording' && shape.channels.some(({ samples }) => samples > 1);
}

export function widthOf({ bits }: SampleType): number {
  return bits / 8;
}

export function modulo(value: number, period: number): number {
  return ((value % period) + period) % period;
}

export function recordBytes({ shape, stamp, repeat }: SampleLayout): number {
  return stamp + repeat * unitBytes(shape);
}
