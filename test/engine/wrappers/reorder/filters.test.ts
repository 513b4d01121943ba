import { inflateSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { addon } from '../../../../src/engine/base/addon.js';
import { NO_RECIPE } from '../../../../src/engine/wrappers/filter.js';
import {
  differenceFilter,
  floatDifferenceFilter,
  shuffleFilter,
} from '../../../../src/engine/wrappers/reorder/filters.js';
import { difference, floatDifference, shuffle } from '../../../../src/receiver/filters/reorder.js';
import { FilterPair, hasModules, writtenBy } from '../../../support/chunk-filters.js';
import { noise } from '../../../support/files.js';
import { hasLibtiff, libtiffStrips, type StripRequest } from '../../../support/tiff-strips.js';

describe('shuffle', () => {
  it.skipIf(!hasModules('h5py'))('is what HDF5 writes', () => {
    const content = noise(4800);
    const code = `
import h5py, io, numpy
chunks = {}
with h5py.File(io.BytesIO(), 'w') as file:
    for size in 1, 2, 3, 4, 8, 16:
        array = numpy.frombuffer(data, f'S{size}')
        dataset = file.create_dataset(str(size), data=array, chunks=array.shape, shuffle=True)
        chunks[size] = dataset.id.read_direct_chunk((0,))[1]`;
    for (const [size, stored] of Object.entries(writtenBy(code, content)))
      new FilterPair(shuffleFilter, shuffle, [Number(size)]).expectRoundTrip(stored, content);
  });

  it('leaves the bytes after the last element in place', () => {
    const pair = new FilterPair(shuffleFilter, shuffle, [3]);
    pair.expectRoundTrip(Buffer.from('adbecfgh'), Buffer.from('abcdefgh'));
    pair.expectRoundTrip(Buffer.from('ab'), Buffer.from('ab'));
    expect(() => shuffleFilter.decode(noise(8), [0], 8)).toThrow('no size');
  });
});

describe('the predictors', () => {
  it.skipIf(!hasLibtiff)('are what libtiff writes', () => {
    const content = noise(8 * 3 * 35 * 4);
    const types = ['<u1', '<u2', '>u2', '<u4', '>u4', '<u8', '<f2', '<f4', '<f8'];
    const requests = types.flatMap((type) =>
      [1, 3].map((components): StripRequest => {
        const flags = `${type[0] === '>' ? '-B' : '-L'} -c zip:${type[1] === 'f' ? 3 : 2}`;
        return [type, components, 35, flags];
      }),
    );
    libtiffStrips(content, requests).forEach((strip, index) => {
      const [[order, kind, size], components, columns] = requests[index]!;
      const settings = [Number(size), components, columns, Number(order === '>')];
      const pair =
        kind === 'f'
          ? new FilterPair(floatDifferenceFilter, floatDifference, settings)
          : new FilterPair(differenceFilter, difference, settings);
      pair.expectRoundTrip(inflateSync(strip), content);
    });
  });

  it('store a float in the same way whatever its byte order', () => {
    const stored = Buffer.of(0x3f, 1, 0x40, 0x80, 0, 0, 0, 0);
    const little = Buffer.from(Float32Array.of(1, 2).buffer);
    const pair = (order: number) =>
      new FilterPair(floatDifferenceFilter, floatDifference, [4, 1, 2, order]);
    pair(0).expectRoundTrip(stored, little);
    pair(1).expectRoundTrip(stored, Buffer.from(little).swap32());
  });

  it.each([
    [[2, 1, 5, 0], 'whole rows'],
    [[2, 0, 4, 0], 'whole rows'],
    [[8, 2 ** 31, 2 ** 31, 0], 'whole rows'],
    [[3, 1, 4, 0], 'samples of this size'],
    [[0, 1, 4, 0], 'samples of this size'],
  ])('refuse the settings %j', (settings, reason) => {
    expect(() => differenceFilter.decode(noise(24), settings, 24)).toThrow(reason);
    expect(() => difference(noise(24), settings, Buffer.alloc(0), 24)).toThrow();
  });
});

it.each(addon().instructionSets())('agrees with the receiver under %s', (instructionSet) => {
  const before = addon().activeInstructionSet();
  onTestFinished(() => addon().useInstructionSet(before));
  addon().useInstructionSet(instructionSet);
  const upTo = (max: number) => fc.integer({ min: 1, max });
  const rows = fc.tuple(fc.constantFrom(1, 2, 4, 8), upTo(4), upTo(150), fc.nat(1));
  fc.assert(
    fc.property(rows, upTo(17), (row, elementBytes) => {
      const content = noise(2 * row[0] * row[1] * row[2]);
      for (const [filter, received, settings] of [
        [shuffleFilter, shuffle, [elementBytes] as number[]],
        [differenceFilter, difference, row],
        [floatDifferenceFilter, floatDifference, row],
      ] as const) {
        const stored = filter.rebuild(content, settings, NO_RECIPE, content.length);
        new FilterPair(filter, received, settings).expectRoundTrip(stored, content);
      }
    }),
  );
});
