import type { ArrayFacts, StoredArray } from '../../arrays/stored-array.js';
import type { Hdf5Object } from '../objects.js';
import type { Member } from '../walk.js';

/** A dataset, as the walk meets it. */
export interface Found extends Member {
  object: Hdf5Object;
  sizes: number[];
}

export interface Meaning {
  role: StoredArray['role'];
  /** It is given both objects anew, so that a long list of arrays holds on to none. */
  facts(dataset: Hdf5Object, group: Hdf5Object, sizes: number[]): ArrayFacts;
}

/** A format that is HDF5 with rules for what lies where. */
export interface Convention {
  format: string;
  matches(root: Hdf5Object): boolean;
  meaningOf(found: Found): Meaning | undefined;
}

/** The first of a recording's times are enough to tell its rate. */
export const TIMES_READ = 1024;

export function usableRate(rate: number | undefined): number | undefined {
  return rate !== undefined && rate > 0 && rate < Infinity ? rate : undefined;
}

export function rateOf(times: number[]): number | undefined {
  return usableRate((times.length - 1) / ((times.at(-1) ?? NaN) - (times[0] ?? NaN)));
}

export function usableStep(step: number): number {
  return step > 0 && step < Infinity ? step : NaN;
}
