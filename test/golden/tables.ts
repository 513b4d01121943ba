// The transforms `decimals` and `records`, and HDF5's filters `lzf` and `offset-bits`.
import { oddFiles } from './awkward.js';
import { packing, type Recipe } from './packing.js';

export const TABLE_ARCHIVES: Record<string, Recipe> = {
  tables: packing(() =>
    oddFiles(
      'a table with exponents',
      'BrainVision as aligned text',
      'a table that trims its zeros',
      'records of mixed types',
    ),
  ),
  'hdf5-filters': packing(() =>
    oddFiles('HDF5 with LZF', 'HDF5 with scale-offset', 'HDF5 with N-bit'),
  ),
};
