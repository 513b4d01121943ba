import { constants, crc32, deflateRawSync, gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isDamage } from '../../../../src/engine/base/errors.js';
import { sourceOf } from '../../../../src/engine/layout/byte-source.js';
import { faultOfRecipe } from '../../../../src/engine/pipeline/unwrap/tasks.js';
import { ContentSource } from '../../../../src/engine/wrappers/content-source.js';
import { trailerOf } from '../../../../src/engine/wrappers/gzip/member.js';
import { gzipWrapper } from '../../../../src/engine/wrappers/gzip/wrapper.js';
import { rebuiltSource } from '../../../../src/engine/wrappers/rebuilt-source.js';
import { storedRecipe } from '../../../../src/engine/wrappers/recipe.js';
import { BrokenWrapping, FILE_START, newContent } from '../../../../src/engine/wrappers/wrapper.js';
import { bgzf, gnuGzip, isInstalled, zlib } from '../../../support/compressors.js';
import { noise } from '../../../support/files.js';
import { joined } from '../../../support/format-files.js';
import { genome, scan } from '../../../support/gzip-files.js';

const ROOM = Buffer.alloc(4 * 1024 * 1024);
const LEVELS = [1, 2, 3, 4, 5, 6, 7, 8, 9];
const prose = Array.from({ length: 4000 }, (_, line) => `line ${line ** 3} of ${line % 17}\n`);
const MIXED = joined(genome(90_000), noise(40_000), scan(8), prose.join(''), Buffer.alloc(70_000));

function take(file: Uint8Array, segmentBytes = ROOM.length / 2) {
  const writer = gzipWrapper.recipeWriter(sourceOf(file));
  const recipes = [];
  const contents = [];
  for (const segment of gzipWrapper.read(sourceOf(file), FILE_START, segmentBytes, ROOM)) {
    recipes.push(storedRecipe(writer, segment));
    contents.push(Buffer.from(newContent(segment)));
  }
  return {
    recipe: Buffer.concat(recipes),
    content: Buffer.concat(contents),
    count: recipes.length,
  };
}

function rebuild(recipe: Uint8Array, content: Uint8Array, size: number, start = 0) {
  const file = rebuiltSource(gzipWrapper, sourceOf(recipe), sourceOf(content), size);
  return Buffer.from(file.read(start, size));
}

function roundTrip(file: Uint8Array, content: Uint8Array, segmentBytes?: number) {
  const taken = take(file, segmentBytes);
  expect(taken.content.equals(content)).toBe(true);
  expect(rebuild(taken.recipe, content, file.length).equals(file)).toBe(true);
  return taken;
}

function member(header: string, content: Uint8Array) {
  const trailer = trailerOf(crc32(content), content.length);
  return joined(Buffer.from(header, 'latin1'), deflateRawSync(content), trailer);
}

describe.skipIf(!isInstalled('python3'))('predictions (skipped without python3)', () => {
  // The sizes, the header and a few bytes for each block leave no room for a stated tree.
  const NO_CORRECTIONS_BYTES = 100;

  it.each(LEVELS)('match GNU gzip and zlib at level %i', (level) => {
    for (const compress of [gnuGzip(level), zlib(level), zlib(level, 9)]) {
      expect(roundTrip(compress(MIXED), MIXED).recipe.length).toBeLessThan(NO_CORRECTIONS_BYTES);
    }
  });

  it('leave nothing of a BGZF block but its lengths', () => {
    const blocks = Math.ceil(MIXED.length / 65_280) + 1;
    expect(roundTrip(bgzf(MIXED), MIXED).recipe.length).toBeLessThan(16 + 24 * blocks);
  });

  it('hold across segments, each of which can be rebuilt alone', () => {
    const content = genome(700_000);
    const file = zlib(5)(content);
    const { recipe, count } = roundTrip(file, content, 1);
    expect(count).toBeGreaterThan(3);
    expect(recipe.length).toBeLessThan(60 * count);
    expect(rebuild(recipe, content, file.length, 99_999)).toEqual(file.subarray(99_999));
  });
});

describe('recipes', () => {
  it('rebuild any stream, however it was made', () => {
    const { Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED } = constants;
    const options = fc.record({
      level: fc.integer({ min: 0, max: 9 }),
      memLevel: fc.integer({ min: 1, max: 9 }),
      windowBits: fc.integer({ min: 9, max: 15 }),
      strategy: fc.constantFrom(0, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED),
    });
    const part = fc.tuple(fc.nat(MIXED.length), fc.nat(40_000), options);
    const tail = fc.constantFrom('', '\0\0\0', 'signed by the sender', '\x1f');
    fc.assert(
      fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), tail, (parts, end) => {
        const contents = parts.map(([start, length]) => MIXED.subarray(start, start + length));
        const members = contents.map((content, index) => gzipSync(content, parts[index]![2]));
        roundTrip(joined(...members, end), Buffer.concat(contents), 20_000);
      }),
      { numRuns: 25 },
    );
  });

  it('keep every header field', () => {
    const content = genome(500);
    const fields = `\x04\0ab\0\0${'long name '.repeat(300)}\0comment\0\x12\x34`;
    roundTrip(member(`\x1f\x8b\x08\x1f\x01\x02\x03\x04\x02\x0b${fields}`, content), content);
  });

  it('are checked against the file', () => {
    const file = gnuGzip()(genome(5000));
    const [segment] = gzipWrapper.read(sourceOf(file), FILE_START, 100_000, ROOM);
    const recipe = Buffer.from(storedRecipe(gzipWrapper.recipeWriter(sourceOf(file)), segment!));
    expect(faultOfRecipe(gzipWrapper, recipe, segment!)).toBeUndefined();
    recipe[recipe.indexOf(file.subarray(0, 10)) + 5]!++;
    expect(faultOfRecipe(gzipWrapper, recipe, segment!)).toBe('it gave other bytes');
  });

  it('that are malformed count as damage, or give bytes that the hash will refuse', () => {
    const content = genome(3000);
    const file = joined(gzipSync(content.subarray(0, 900)), gzipSync(content.subarray(900)), 'end');
    const { recipe } = take(file);
    let refused = 0;
    for (let at = 0; at < recipe.length; at++) {
      expect(() => rebuild(recipe.subarray(0, at), content, file.length)).toThrow(/gzip recipe/);
      const changed = Buffer.from(recipe);
      changed[at]! ^= 1 << (at % 8);
      try {
        expect(rebuild(changed, content, file.length).length).toBe(file.length);
      } catch (error) {
        expect(isDamage(error), String(error)).toBe(true);
        refused++;
      }
    }
    expect(refused).toBeGreaterThan(recipe.length / 3);
  });
});

describe('reading content', () => {
  it('gives any range, in any order', () => {
    const file = joined(gzipSync(MIXED), gzipSync(MIXED, { level: 0 }), gzipSync(genome(900_000)));
    const content = gunzipSync(file);
    const source = new ContentSource(gzipWrapper, sourceOf(file));
    expect(source.size).toBe(content.length);
    fc.assert(
      fc.property(fc.nat(content.length + 10), fc.nat(300_000), (offset, length) =>
        content.subarray(offset, offset + length).equals(source.read(offset, length)),
      ),
      { numRuns: 40 },
    );
  });

  it('refuses a file that is cut anywhere', () => {
    const file = member('\x1f\x8b\x08\x08\0\0\0\0\0\x03name\0', genome(400));
    for (let size = 3; size < file.length; size++) {
      expect(() => new ContentSource(gzipWrapper, sourceOf(file.subarray(0, size)))).toThrow(
        BrokenWrapping,
      );
    }
  });
});
