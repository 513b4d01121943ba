import { needsNewerReader } from '../base/errors.js';
import type { FilterUse } from '../layout/array.js';
import { bloscFilter } from './blosc/filter.js';
import { crc32cFilter, fletcher32Filter } from './checksum/filters.js';
import { gzipFilter, zlibFilter } from './deflate/filters.js';
import { dicomFragmentsFilter } from './dicom-fragments/filter.js';
import type { Filter } from './filter.js';
import { jpegLosslessFilter, jpegLsFilter } from './jpeg/filters.js';
import { hdf5Lz4Filter, lz4Filter } from './lz4/filters.js';
import { lzfFilter } from './lzf/filter.js';
import { lzwFilter } from './lzw/filter.js';
import { byteStepsFilter, packedBitsFilter, wfdb310Filter } from './packing/filters.js';
import { offsetBitsFilter } from './packing/hdf5.js';
import {
  differenceFilter,
  floatDifferenceFilter,
  reverseBitsFilter,
  shuffleFilter,
} from './reorder/filters.js';
import { dicomRleFilter, packBitsFilter } from './run-length/filters.js';

export const FILTERS: readonly Filter[] = [
  zlibFilter,
  gzipFilter,
  lzwFilter,
  lz4Filter,
  hdf5Lz4Filter,
  bloscFilter,
  shuffleFilter,
  reverseBitsFilter,
  differenceFilter,
  floatDifferenceFilter,
  fletcher32Filter,
  crc32cFilter,
  jpegLosslessFilter,
  jpegLsFilter,
  dicomRleFilter,
  packBitsFilter,
  dicomFragmentsFilter,
  packedBitsFilter,
  wfdb310Filter,
  byteStepsFilter,
  offsetBitsFilter,
  lzfFilter,
];

const byName = new Map(FILTERS.map((filter) => [filter.name, filter]));

export function filterNamed(name: string): Filter {
  const filter = byName.get(name);
  if (!filter) throw needsNewerReader(`the filter ${JSON.stringify(name)}`);
  return filter;
}

/** What users call the compression among these filters, if there is one. */
export function compressionOf(uses: FilterUse[]): string | undefined {
  return uses.map(([name]) => byName.get(name)?.title).findLast(Boolean);
}
