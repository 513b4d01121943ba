import { beforeAll, describe, expect, it } from 'vitest';
import { bloscFilter } from '../../../../src/engine/wrappers/blosc/filter.js';
import { blosc } from '../../../../src/receiver/filters/lz4.js';
import { FilterPair, hasModules, patchwork, writtenBy } from '../../../support/chunk-filters.js';
import { noise } from '../../../support/files.js';

const pair = new FilterPair(bloscFilter, blosc);
/** The low bytes of its 16-bit samples do not compress. */
const data = noise(150_000).map((byte, at) => (at % 2 ? (at >> 9) + Number(byte < 9) : byte));
data.set(patchwork(3000));

type Request = [codec: string, level: number, shuffle: number, element: number, size: number];
const UNWRAPPED = {
  'split blocks and a remainder': ['lz4', 1, 1, 2, 150_000],
  'shuffled bits': ['lz4', 5, 2, 2, 32_000],
  'bits that cannot be shuffled': ['lz4', 5, 2, 4, 3004],
  'shuffled bits of single bytes': ['lz4', 7, 2, 1, 2400],
  'no shuffle': ['lz4', 9, 0, 4, 3000],
  'elements of an odd size': ['lz4', 3, 1, 3, 2700],
  'elements too wide to split': ['lz4', 5, 1, 20, 20_000],
  'hash chains': ['lz4hc', 4, 1, 2, 20_000],
  zlib: ['zlib', 5, 1, 2, 4000],
  'no compression': ['zstd', 0, 1, 2, 1000],
  'a few bytes': ['lz4', 5, 1, 2, 10],
} satisfies Record<string, Request>;
const REFUSED = { Zstandard: ['zstd', 1, 1, 2, 32_000], BloscLZ: ['blosclz', 9, 1, 2, 32_000] };

/** The same chunk, as if threads had finished its blocks last to first. */
function reversed(chunk: Buffer) {
  const count = Math.ceil(chunk.readUInt32LE(4) / chunk.readUInt32LE(8));
  const starts = Array.from({ length: count }, (_, index) => chunk.readUInt32LE(16 + 4 * index));
  const result = Buffer.from(chunk);
  let at = chunk.length;
  starts.forEach((start, index) => {
    const block = chunk.subarray(start, starts[index + 1]);
    block.copy(result, (at -= block.length));
    result.writeUInt32LE(at, 16 + 4 * index);
  });
  return result;
}

describe.skipIf(!hasModules('numcodecs'))('a chunk from numcodecs', () => {
  let chunks: Record<string, Buffer>;
  beforeAll(() => {
    const code = `
import numcodecs, numpy
numcodecs.blosc.use_threads = False
chunks = {
    name: numcodecs.Blosc(codec, level, shuffle).encode(numpy.frombuffer(data[:size], f'S{element}'))
    for name, (codec, level, shuffle, element, size) in ${JSON.stringify({ ...UNWRAPPED, ...REFUSED })}.items()
}`;
    chunks = writtenBy(code, data);
  });

  it.each(Object.entries(UNWRAPPED))('has a short recipe: %s', (name, [, , , , size]) => {
    const content = data.subarray(0, size);
    const recipe = pair.expectRoundTrip(chunks[name]!, content);
    expect(recipe.length).toBeLessThan(50);
    const other = bloscFilter.unwrap(chunks.zlib!, [], data.length).recipe;
    for (const earlier of [recipe, other]) {
      const again = bloscFilter.unwrap(chunks[name]!, [], size, earlier).recipe;
      expect(again).toHaveLength(recipe.length);
    }
  });

  it('may have its blocks out of order, and bytes after it', () => {
    const chunk = chunks['split blocks and a remainder']!;
    const stored = Buffer.concat([reversed(chunk), Buffer.from('tail')]);
    expect(stored.readUInt32LE(16)).toBeGreaterThan(stored.readUInt32LE(20));
    expect(pair.expectRoundTrip(stored, data).length).toBeLessThan(50);
  });

  it.each(Object.keys(REFUSED))('is refused by name if it holds %s', (name) => {
    expect(() => bloscFilter.unwrap(chunks[name]!, [], data.length)).toThrow(
      `it is compressed with ${name}`,
    );
  });

  it.each(['no shuffle', 'shuffled bits of single bytes', 'no compression'])(
    'keeps to its limits, and survives harm: %s',
    (name) => {
      pair.expectLimitsKept(chunks[name]!);
      pair.expectHarmSurvived(chunks[name]!);
    },
  );
});
