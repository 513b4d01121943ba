import { createHash } from 'node:crypto';
import { beforeAll, describe, expect, test } from 'vitest';
import type { StoredArray } from '../../../src/engine/formats/arrays/stored-array.js';
import { hdf5Start } from '../../../src/engine/formats/hdf5/hdf5.js';
import { sourceOf } from '../../../src/engine/layout/byte-source.js';
import { chunksIn, hasH5py, hdf5Files, read } from '../../support/hdf5/files.js';

const COMPARED = [
  'earliest',
  'latest',
  'small nodes',
  'short fields',
  'short lengths',
  'shared',
  'large earliest',
  'large latest',
];

test('a superblock is looked for after user blocks of each size, and nowhere else', () => {
  const startOf = (at: number) => {
    const head = Buffer.alloc(8192);
    head.write('\x89HDF\r\n\x1a\n', at, 'latin1');
    return hdf5Start(head, sourceOf(head));
  };
  expect([0, 512, 1024, 4096].map(startOf)).toEqual([0, 512, 1024, 4096]);
  expect([1, 256, 1536].map(startOf)).toEqual([undefined, undefined, undefined]);
});

describe.skipIf(!hasH5py)('files that h5py writes', () => {
  let files: Record<string, Buffer>;
  let descriptions: Record<string, Record<string, unknown>>;
  beforeAll(() => void ({ files, descriptions } = hdf5Files([], COMPARED)));

  function each<T>(file: string, view: (array: StoredArray) => T) {
    const { arrays } = read(files[file]);
    return Object.fromEntries(arrays.map((array) => [array.name.slice(1), view(array)]));
  }

  function meanings(file: string) {
    const meaning = ({ role, facts }: StoredArray) => role && { role, ...facts?.() };
    return { format: read(files[file]).format, ...each(file, meaning) };
  }

  test.each(COMPARED)('%s: every dataset and chunk is where the library says', (file) => {
    const digest = (offset: number, length: number) =>
      createHash('md5')
        .update(files[file].subarray(offset, offset + length))
        .digest('hex')
        .slice(0, 8);
    const found = each(file, (array) => {
      if (!('chunks' in array.storage)) return { sizes: array.sizes, ...array.storage };
      const chunks = chunksIn(array).sort((one, other) => one.index - other.index);
      return {
        sizes: array.sizes,
        chunks: chunks.map((one) => [one.index, one.skipped ?? 0, digest(one.offset, one.length)]),
        ranges: chunks.map((one) => [one.offset, one.length]).sort((a, b) => a[0] - b[0]),
      };
    });
    const expected = Object.entries(descriptions[file]);
    expect(expected.length).toBeGreaterThan(2);
    expect(found).toEqual(
      Object.fromEntries(expected.map(([path, where]) => [path.slice(1, 1024), where])),
    );
  });

  test('a user block that was added later moves every address', () => {
    const offsets = (bytes: Buffer) =>
      read(bytes).arrays.flatMap((array) => chunksIn(array).map(({ offset }) => offset));
    const moved = Buffer.concat([Buffer.alloc(1024), files.latest]);
    expect(offsets(moved)).toEqual(offsets(files.latest).map((offset) => offset + 1024));
  });

  test('chunks outside the current sizes are left out', () => {
    const bytes = Buffer.from(files.earliest);
    const sizes = Buffer.from(new BigUint64Array([7n, 10n, 5n, 9n, 20n, 11n]).buffer);
    bytes.writeUInt8(4, bytes.indexOf(sizes) + 8);
    const [whole, cut] = [files.earliest, bytes].map((one) =>
      chunksIn(read(one).arrays.find(({ name }) => name === '/fixed with room')!),
    );
    expect(cut).toEqual([0, 1, 6, 7, 12, 13].map((old, index) => ({ ...whole[old], index })));
  });

  test('filters are listed in order, and one that is not known is named', () => {
    const filters = each('options', ({ storage }) =>
      'filters' in storage ? storage.filters : 'reason' in storage && storage.reason,
    );
    expect(filters).toMatchObject({
      three: [['shuffle', 8], ['zlib'], ['fletcher32']],
      32001: [['blosc']],
      32004: [['hdf5-lz4']],
      32015: expect.stringContaining('Zstandard'),
      40000: expect.stringContaining('filter 40000'),
      lzf: [['lzf']],
    });
  });

  test('edge chunks that were left unfiltered skip every filter', () => {
    const { edges } = each('options', chunksIn);
    expect(edges.map(({ skipped }) => skipped ?? 0)).toEqual([0, 0, 3, 0, 0, 3]);
    expect(edges[2].length).toBe(32);
  });

  test('an implicit index leaves room for the dataset to grow', () => {
    const chunks = each('options', chunksIn)['implicit with room'];
    expect(chunks.map(({ offset }) => files.options.readInt16LE(offset))).toEqual([0, 2, 8, 10]);
  });

  test.each(['types earliest', 'types latest'])('%s: numbers have a sample type', (file) => {
    const types = each(file, ({ elementBytes, sample }) =>
      [elementBytes, sample?.encoding, sample?.bits, sample?.bigEndian ? 'big' : '']
        .join(' ')
        .trim(),
    );
    expect(types).toEqual({
      i1: '1 signed 8',
      '>u1': '1 unsigned 8',
      '<i2': '2 signed 16',
      '>u2': '2 unsigned 16 big',
      '>i4': '4 signed 32 big',
      '<u8': '8 unsigned 64',
      '<f2': '2 float 16',
      '>f4': '4 float 32 big',
      '<f8': '8 float 64',
      '<c8': '8 float 32',
      '>c16': '16 float 64 big',
      '?': '1 signed 8',
      enum: '2 unsigned 16 big',
      array: '24 signed 32',
      nested: '10 unsigned 16 big',
      flat: '8 float 32',
      S5: '5',
      mixed: '8',
      padded: '4',
      text: '16',
    });
  });

  test.each(['earliest', 'latest', 'shared'])('%s: a committed type is followed', (file) => {
    expect(each(file, ({ sample }) => sample)['outer/inner/é3']).toEqual({
      encoding: 'float',
      bits: 32,
      bigEndian: true,
    });
  });

  test.each(['nwb earliest', 'nwb latest'])('%s: series have a role, rate and scale', (file) => {
    const scale = { slope: 1, intercept: 0, unit: '' };
    expect(meanings(file)).toEqual({
      format: 'NWB',
      'acquisition/rated/data': {
        role: 'time-first',
        rate: 30000,
        scale: { slope: 0.5, intercept: -2, unit: 'V' },
      },
      'acquisition/stamped/data': {
        role: 'time-first',
        rate: 8,
        scale: { ...scale, unit: 'degrees' },
      },
      'processing/spikes/data': { role: 'time-first', rate: 8, scale },
      'processing/frames/data': { role: 'volume', scale },
      'processing/looped/data': { role: 'time-first', scale },
    });
  });

  test('SNIRF gives rates and channel names in both of their forms', () => {
    const channelNames = ['S1_D3 850', 'S2_D4 760'];
    expect(meanings('snirf')).toEqual({
      format: 'SNIRF',
      'nirs/data1/dataTimeSeries': { role: 'time-first', rate: 8, channelNames },
      'nirs/data2/dataTimeSeries': { role: 'time-first', rate: 4, channelNames },
    });
  });

  test('Imaris spaces voxels by the size of the image, not of its padded dataset', () => {
    expect(meanings('imaris')).toEqual({
      format: 'Imaris',
      'DataSet/ResolutionLevel 0/TimePoint 0/Channel 0/Data': {
        role: 'volume',
        spacing: [0.003, 0.0005, 0.004].map((step) => expect.closeTo(step, 9)),
      },
    });
  });

  test('an EEGLAB set gives its rate and labels', () => {
    expect(meanings('eeglab')).toEqual({
      format: 'MATLAB 7.3',
      'EEG/data': {
        role: 'time-first',
        rate: 256,
        scale: { slope: 1, intercept: 0, unit: 'µV' },
        channelNames: ['Fp1', 'Cz'],
      },
    });
  });

  test.each(['voxels', 'short lengths'])('%s: element_size_um makes a volume', (file) => {
    const volume = { role: 'volume', spacing: [NaN, 2, 0.5, 0.25] };
    expect(meanings(file)).toEqual({ format: 'HDF5', first: volume, second: volume });
  });

  test.each(['large earliest', 'large latest'])('%s: many datasets take few reads', (file) => {
    const whole = sourceOf(files[file]);
    let reads = 0;
    const { arrays } = read(files[file], {
      size: whole.size,
      read: (offset, length) => (reads++, whole.read(offset, length)),
    });
    expect(reads).toBeLessThan(arrays.length / 2);
  });
});
