import { describe, expect, it } from 'vitest';
import { hdf5Lz4Filter, lz4Filter } from '../../../../src/engine/wrappers/lz4/filters.js';
import { hdf5Lz4, lz4 } from '../../../../src/receiver/filters/lz4.js';
import { FilterPair, hasModules, patchwork, writtenBy } from '../../../support/chunk-filters.js';
import { noise } from '../../../support/files.js';

const pair = new FilterPair(lz4Filter, lz4);
const MOST_BYTES = 1_000_000;

describe.skipIf(!hasModules('numcodecs'))('blocks from the LZ4 library', () => {
  const data = patchwork(90_000);
  /** `compress` names a function of the library. */
  const blocks = (compress: string, sizes: number[], levels: number[]) => {
    const code = `
import ctypes, struct
library = ctypes.CDLL('liblz4.so.1')
chunks = {}
for size in ${JSON.stringify(sizes)}:
    for level in ${JSON.stringify(levels)}:
        room = ctypes.create_string_buffer(2 * size + 16)
        length = library.${compress}(data, room, size, len(room), level)
        chunks[f'{size} {level}'] = struct.pack('<I', size) + room.raw[:length]`;
    return Object.values(writtenBy(code, data));
  };
  const recipeOf = (stored: Buffer, earlier?: Buffer) =>
    pair.expectRoundTrip(stored, data.subarray(0, stored.readUInt32LE()), earlier);

  it('need no correction from the fast compressor, with either table', () => {
    const sizes = [0, 12, 13, 14, 500, 65_546, 65_547, 90_000];
    for (const stored of blocks('LZ4_compress_fast', sizes, [1, 5, 100]))
      expect(recipeOf(stored)).toHaveLength(2);
  });

  it('need few corrections from hash chains, and none once the level is known', () => {
    const levels = [3, 5, 8, 9];
    blocks('LZ4_compress_HC', [90_000], levels).forEach((stored, index) => {
      const exact = Buffer.of(3, levels[index]! - 1);
      expect(lz4Filter.unwrap(stored, [], MOST_BYTES).recipe.length).toBeLessThan(100);
      expect(recipeOf(stored, exact)).toEqual(exact);
    });
  });

  it('come back from the optimal parser, which has no model', () => {
    const [stored, short] = blocks('LZ4_compress_HC', [20_000, 1500], [12]);
    expect(recipeOf(stored!).length).toBeGreaterThan(2);
    pair.expectLimitsKept(short!);
    pair.expectHarmSurvived(short!);
  });
});

it.each([0, 1, 2, 3, 4])('recognises finder %i, and the receiver has the same', (finder) => {
  const content = patchwork(70_000, finder);
  const parts = [content.subarray(0, 3000), content];
  for (const part of parts) {
    const stored = lz4Filter.rebuild(part, [], Buffer.of(finder, 0), MOST_BYTES);
    expect(pair.expectRoundTrip(stored, part)).toHaveLength(2);
  }
});

it('unwraps the blocks of the HDF5 filter, compressed or not', () => {
  const blocks = [patchwork(1000), noise(1000), patchwork(300, 5)];
  const streams = blocks.map((block) => {
    const compressed = lz4Filter.rebuild(block, [], Buffer.of(0, 0), MOST_BYTES).subarray(4);
    return compressed.length < block.length ? compressed : block;
  });
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer).swap32();
  const body = streams.flatMap((stream) => [words(stream.length), stream]);
  const stored = Buffer.concat([words(0, 2300, 1000), ...body]);
  const hdf5 = new FilterPair(hdf5Lz4Filter, hdf5Lz4);
  const recipe = hdf5.expectRoundTrip(stored, Buffer.concat(blocks));
  expect([...recipe]).toEqual([0xe8, 7, 0, 2, 0, 0, 0, 2, 0, 0]);
  hdf5.expectLimitsKept(stored);
  hdf5.expectHarmSurvived(stored);
});
