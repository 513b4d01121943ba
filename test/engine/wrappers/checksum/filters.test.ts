import { expect, it } from 'vitest';
import {
  crc32cFilter,
  fletcher32Filter,
} from '../../../../src/engine/wrappers/checksum/filters.js';
import { crc32c, fletcher32 } from '../../../../src/receiver/filters/checksum.js';
import { FilterPair, hasModules, writtenBy } from '../../../support/chunk-filters.js';
import { noise } from '../../../support/files.js';

it.skipIf(!hasModules('h5py'))(
  'has the Fletcher-32 of HDF5, also where a sum is 0 or 65,535',
  () => {
    const data = Buffer.concat([Buffer.alloc(10), Buffer.alloc(3000, 255), noise(70_001)]);
    const code = `
import h5py, io, numpy
chunks = {}
with h5py.File(io.BytesIO(), 'w') as file:
    for size in 1, 10, 11, 12, 512, 513, 3010, len(data):
        array = numpy.frombuffer(data[:size], 'u1')
        dataset = file.create_dataset(str(size), data=array, chunks=size, fletcher32=True)
        chunks[size] = dataset.id.read_direct_chunk((0,))[1]`;
    const pair = new FilterPair(fletcher32Filter, fletcher32);
    for (const [size, stored] of Object.entries(writtenBy(code, data)))
      pair.expectRoundTrip(stored, data.subarray(0, Number(size)));
  },
);

it('has the check value of CRC-32C', () => {
  const content = Buffer.from('123456789');
  const stored = Buffer.concat([content, Buffer.of(0x83, 0x92, 0x06, 0xe3)]);
  new FilterPair(crc32cFilter, crc32c).expectRoundTrip(stored, content);
});

it.each([fletcher32Filter, crc32cFilter])('refuses a wrong or missing $name', (filter) => {
  expect(() => filter.unwrap(noise(40), [], 40)).toThrow('checksum');
  expect(() => filter.unwrap(noise(3), [], 40)).toThrow('ends too soon');
});
