// Both decoders, on recipes of chunks that no encoder writes.
import { decode, encode } from 'cborg';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { ColdframeError } from '../../../src/engine/base/errors.js';
import { chunksTransform } from '../../../src/engine/codecs/chunks/transform.js';
import { chunks } from '../../../src/receiver/codecs/chunks.js';
import { noise } from '../../support/files.js';

const NONE = new Uint8Array();
const BETWEEN = noise(9, 1);
const CONTENT = noise(5 * 6 + 8, 2);
const SIZE = 4 * (12 + 4) - 2 + 8 + BETWEEN.length;
/** Four chunks of a 5 × 6 box, out of order and with stale padding, and one of a box of its own. */
const SOUND = [
  [
    [
      [3, 4],
      [['shuffle', 2], ['fletcher32']],
    ],
    [[8], []],
  ],
  [
    [0, [5, 6]],
    [1, [8]],
  ],
  [2, 0, 3, 0, 1],
  [16, 16, 16, 14, 8],
  [1, -2, 1, 0, 0],
  [0, 0, 1, 0, 0],
  [0, 0, 0, 2, 0],
  [0, 0, 1, 1, 0],
  Array(7).fill(NONE),
];

function decodedByBoth(recipe: unknown) {
  const inputs = [Buffer.from(encode(recipe)), BETWEEN, CONTENT];
  const results: (string | undefined)[] = [undefined, undefined];
  try {
    const output = Buffer.alloc(SIZE);
    chunksTransform.decode(NONE, inputs, output, []);
    results[0] = output.toString('hex');
  } catch (error) {
    expect(error).toBeInstanceOf(ColdframeError);
  }
  try {
    results[1] = chunks({ body: Buffer.of(), inputs, size: SIZE, needs: [] }).toString('hex');
  } catch {
    // The receiver reports whatever it throws as a file that is not restored.
  }
  return results;
}

function placesIn(value: unknown): number[][] {
  const inner = Array.isArray(value) ? value.map(placesIn) : [];
  return [[], ...inner.flatMap((places, index) => places.map((place) => [index, ...place]))];
}

it('yields the same from a sound recipe', () => {
  const [ours, theirs] = decodedByBoth(SOUND);
  expect(ours).toHaveLength(2 * SIZE);
  expect(ours).toBe(theirs);
});

it('refuses a changed recipe in both decoders, or yields the same in both', () => {
  const place = fc.constantFrom(...placesIn(SOUND).slice(1));
  const value = fc.oneof(
    fc.integer({ min: -2, max: 17 }),
    fc.constantFrom<unknown>(
      2 ** 26,
      2 ** 32,
      0.5,
      'crc32c',
      [],
      [1],
      NONE,
      Uint8Array.of(1),
      null,
    ),
  );
  fc.assert(
    fc.property(fc.array(fc.tuple(place, value), { minLength: 1, maxLength: 2 }), (changes) => {
      const recipe = decode(encode(SOUND));
      for (const [path, changed] of changes) {
        const parent = path.slice(0, -1).reduce((list, index) => list?.[index], recipe);
        if (Array.isArray(parent) && path.at(-1)! < parent.length) parent[path.at(-1)!] = changed;
      }
      const [ours, theirs] = decodedByBoth(recipe);
      expect(ours).toBe(theirs);
    }),
    { numRuns: 2000 },
  );
});
