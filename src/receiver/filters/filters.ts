import { item, requireListed } from '../refusal.js';
import { crc32c, fletcher32 } from './checksum.js';
import { gzip, zlib } from './deflate.js';
import { dicomFragments } from './dicom-fragments.js';
import type { Rebuild } from './filter.js';
import { rebuildJpegLossless, rebuildJpegLs } from './jpeg.js';
import { blosc, hdf5Lz4, lz4 } from './lz4.js';
import { lzf } from './lzf.js';
import { lzw } from './lzw.js';
import { byteSteps, offsetBits, packedBits, wfdb310 } from './packing.js';
import { difference, floatDifference, reverseBits, shuffle } from './reorder.js';
import { rebuildDicomRle, rebuildPackBits } from './run-length.js';

const FILTERS: Record<string, Rebuild> = {
  zlib,
  gzip,
  lzw,
  lz4,
  'hdf5-lz4': hdf5Lz4,
  blosc,
  shuffle,
  'reverse-bits': reverseBits,
  difference,
  'float-difference': floatDifference,
  fletcher32,
  crc32c,
  'jpeg-lossless': rebuildJpegLossless,
  'jpeg-ls': rebuildJpegLs,
  'dicom-rle': rebuildDicomRle,
  packbits: rebuildPackBits,
  'dicom-fragments': dicomFragments,
  'packed-bits': packedBits,
  'wfdb-310': wfdb310,
  'byte-steps': byteSteps,
  'offset-bits': offsetBits,
  lzf,
};

export function filterNamed(name: unknown): Rebuild {
  const names = Object.keys(FILTERS);
  requireListed('filter', name, names);
  return item(Object.values(FILTERS), names.indexOf(String(name)));
}
