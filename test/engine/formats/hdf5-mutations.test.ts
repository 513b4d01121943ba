// The fuzzer of the HDF5 reader. COLDFRAME_MUTANTS sets how many mutants of each file are tried.
import { beforeAll, describe, expect, test } from 'vitest';
import { damage } from '../../../src/engine/base/errors.js';
import { Unreadable } from '../../../src/engine/formats/reading.js';
import { sourceOf, type ByteSource } from '../../../src/engine/layout/byte-source.js';
import { Random } from '../../../src/engine/samples/random.js';
import { chunksIn, hasH5py, hdf5Files, read } from '../../support/hdf5/files.js';

const MUTANTS = Number(process.env.COLDFRAME_MUTANTS ?? 150);
const SEEDS = [
  'small nodes',
  'latest',
  'shared',
  'options',
  'types earliest',
  'types latest',
  'nwb earliest',
  'nwb latest',
  'snirf',
  'imaris',
  'eeglab',
  'voxels',
  // Deep trees and pages take too long for every run.
  ...(process.env.COLDFRAME_MUTANTS ? ['large latest'] : []),
];

type Range = [offset: number, length: number];

function watched(bytes: Buffer, onRead: (range: Range) => void): ByteSource {
  return {
    size: bytes.length,
    read(offset, length) {
      onRead([offset, length]);
      return sourceOf(bytes).read(offset, length);
    },
  };
}

/** Asks for all that the reader can tell. */
function readAll(bytes: Buffer, source?: ByteSource) {
  return read(bytes, source).arrays.map((array) => ({
    ...array,
    chunks: chunksIn(array),
    facts: array.facts?.(),
  }));
}

function rangesRead(bytes: Buffer) {
  const ranges: Range[] = [];
  readAll(
    bytes,
    watched(bytes, (range) => ranges.push(range)),
  );
  return ranges;
}

/** Changes go where the reader looks, and some point one structure at another. */
function mutate(original: Buffer, ranges: Range[], random: Random) {
  const bytes = Buffer.from(original);
  const someRange = () => ranges[random.below(ranges.length)];
  for (let changes = 1 + random.below(6); changes > 0; changes--) {
    const [offset, length] = someRange();
    let at = offset + random.below(length);
    if (random.below(2)) while (at < bytes.length - 1 && bytes[at] === 0) at++;
    const change = [
      Buffer.of(random.below(256)),
      Buffer.of(bytes[at] ^ (1 << random.below(8))),
      Buffer.of(random.below(4)),
      Buffer.alloc(1 << random.below(4), 0xff),
      Buffer.alloc(1 << random.below(4)),
      Buffer.from(Uint32Array.of(someRange()[0]).buffer),
    ][random.below(6)];
    change.copy(bytes, at);
  }
  return random.below(10) ? bytes : bytes.subarray(0, random.below(bytes.length));
}

function isSound(array: ReturnType<typeof readAll>[number], fileBytes: number) {
  const { sizes, elementBytes, sample, storage, chunks } = array;
  const isCount = (value: number) => Number.isSafeInteger(value) && value > 0;
  const isInFile = (offset: number, length: number) =>
    isCount(offset + 1) && isCount(length) && offset + length <= fileBytes;
  const arrayBytes = sizes.reduce((all, size) => all * size, elementBytes);
  if (![...sizes, arrayBytes, (8 * elementBytes) / (sample?.bits ?? 8)].every(isCount))
    return false;
  if ('offset' in storage) return isInFile(storage.offset, arrayBytes);
  if ('reason' in storage) return true;
  const places = sizes.reduce((all, size, axis) => all * Math.ceil(size / storage.sizes[axis]), 1);
  return (
    storage.sizes.every(isCount) &&
    new Set(chunks.map(({ index }) => index)).size === chunks.length &&
    chunks.every(
      ({ offset, length, index, skipped = 0 }) =>
        isInFile(offset, length) &&
        isCount(index + 1) &&
        index < places &&
        skipped < 2 ** storage.filters.length,
    )
  );
}

describe.skipIf(!hasH5py)('HDF5 files that are harmed', () => {
  let files: Record<string, Buffer>;
  beforeAll(() => void ({ files } = hdf5Files([...SEEDS, 'earliest'])));

  test.each(SEEDS)(
    'mutants of %s give sound arrays, or are unreadable',
    (name) => {
      const ranges = rangesRead(files[name]);
      const original = JSON.stringify(readAll(files[name]));
      const random = new Random(SEEDS.indexOf(name));
      let changed = 0;
      for (let round = 0; round < MUTANTS; round++) {
        const bytes = mutate(files[name], ranges, random);
        const source = watched(bytes, ([offset, length]) => {
          const isWithin = offset >= 0 && offset + length <= bytes.length;
          if (!isWithin || !Number.isInteger(offset + length)) throw new Error('A stray read.');
        });
        try {
          const arrays = readAll(bytes, source);
          expect(arrays.filter((array) => !isSound(array, bytes.length))).toEqual([]);
          if (arrays.length > 0 && JSON.stringify(arrays) !== original) changed++;
        } catch (error) {
          if (!(error instanceof Unreadable)) throw error;
        }
      }
      expect(changed).toBeGreaterThan(MUTANTS / 20);
    },
    60_000 + 100 * MUTANTS,
  );

  test.each(['nwb earliest', 'nwb latest'])('%s: any read that fails gets through', (name) => {
    const failures = [damage('A frame is damaged.'), new RangeError('A read failed.')];
    for (const failing of rangesRead(files[name]).keys()) {
      let reads = 0;
      const source = watched(files[name], () => {
        if (reads++ === failing) throw failures[failing % 2];
      });
      expect(() => readAll(files[name], source)).toThrow(failures[failing % 2]);
    }
  });

  test('a broken header costs only its own dataset', () => {
    const names = (bytes: Buffer) => read(bytes).arrays.map(({ name }) => name);
    const bytes = Buffer.from(files.latest);
    bytes.write('????', bytes.indexOf('OHDR', bytes.indexOf('OHDR') + 1));
    expect(names(bytes)).toEqual(names(files.latest).filter((name) => name !== '/contiguous'));
  });

  test('a file that is cut before its first dataset is unreadable', () => {
    for (const length of [10, 60, 200]) {
      expect(() => read(files.earliest.subarray(0, length))).toThrow(Unreadable);
    }
  });

  test('indexes that overlap cost no more than a few times the file', () => {
    // Each chunk tree is made to claim all that follows it, in a file that is mostly padding.
    const bytes = Buffer.concat([files.earliest, Buffer.alloc(4_000_000)]);
    for (let at = 0; (at = bytes.indexOf('TREE\x01', at + 1)) > 0;) {
      bytes.writeUInt16LE(0xffff, at + 6);
    }
    let bytesRead = 0;
    const source = watched(bytes, ([, length]) => (bytesRead += length));
    const { arrays } = read(bytes, source);
    const listed = arrays.map(chunksIn);
    expect(bytesRead).toBeGreaterThan(bytes.length);
    expect(bytesRead).toBeLessThan(9 * bytes.length);
    expect(arrays.map(chunksIn)).toEqual(listed);
  });
});
