import { gzipSync } from 'node:zlib';
import { encode } from 'cborg';
import { expect, it } from 'vitest';
import { sourceOf } from '../../../../src/engine/layout/byte-source.js';
import { gzipFilter } from '../../../../src/engine/wrappers/deflate/filters.js';
import { gzipWrapper } from '../../../../src/engine/wrappers/gzip/wrapper.js';
import { segmentRecipes, storedRecipe } from '../../../../src/engine/wrappers/recipe.js';
import { FILE_START } from '../../../../src/engine/wrappers/wrapper.js';
import { rebuildGzip } from '../../../../src/receiver/gzip/recipe.js';
import { isInstalled, tool } from '../../../support/compressors.js';
import { joined } from '../../../support/format-files.js';
import { genome, scan } from '../../../support/gzip-files.js';

const ROOM = Buffer.alloc(2 * 1024 * 1024);

function plainlyRebuilt(recipe: Buffer, content: Buffer) {
  const read = (offset: number, length: number) => content.subarray(offset, offset + length);
  return Buffer.concat([...rebuildGzip(recipe, { size: content.length, read })]);
}

/** The recipes of the shortest segments that there can be, which both decoders have followed. */
function recipesOf(file: Buffer, content: Buffer) {
  const writer = gzipWrapper.recipeWriter(sourceOf(file));
  const recipes = Array.from(gzipWrapper.read(sourceOf(file), FILE_START, 1, ROOM), (segment) => {
    const recipe = storedRecipe(writer, segment);
    const [parsed] = segmentRecipes(gzipWrapper, sourceOf(recipe));
    expect(Buffer.compare(gzipWrapper.rebuild(parsed!, segment.window), segment.source)).toBe(0);
    return recipe;
  });
  expect(plainlyRebuilt(Buffer.concat(recipes), content).equals(file)).toBe(true);
  return recipes;
}

it.each([
  ['fixed', 9],
  ['dynamic', 10],
])('a %s block that is longer than a segment is cut', (_, head) => {
  const content = Buffer.alloc(2_200_000, joined(genome(3000), Buffer.alloc(9000)));
  const header = gzipSync('').subarray(0, 10);
  const script = Uint8Array.of(16, 6, 15, 15, 0, 0, 0, 0, 0, 0, head, 0, 0);
  const recipe = joined(Uint8Array.of(header.length), header, '\0', script);
  const file = Buffer.from(gzipFilter.rebuild(content, [], recipe, ROOM.length));
  const recipes = recipesOf(file, content);
  expect(recipes).toHaveLength(3);
  expect(Buffer.concat(recipes).length).toBeLessThan(400);
});

for (const [command, settings] of [
  ['libdeflate-gzip', '-1'],
  ['pigz', '-1 -b 48 -p 2'],
] as const) {
  it.skipIf(!isInstalled(command))(
    `segments of ${command} ${settings} need few corrections`,
    () => {
      const content = joined(scan(24), scan(16));
      const file = tool(command, '-c', ...settings.split(' '))(content);
      const recipes = recipesOf(file, content);
      expect(recipes.length).toBeGreaterThan(1);
      expect(Buffer.concat(recipes).length).toBeLessThan(file.length / 200);
    },
  );
}

it('a part that is a number yields content as it is', () => {
  const content = Buffer.from('between two streams');
  const rebuild = (...parts: (number | Uint8Array)[]) => {
    const [instructions, contentBytes] = [encode(parts), content.length];
    const sizes = Uint32Array.of(0, contentBytes, contentBytes + 1, instructions.length);
    const recipe = { historyBytes: 0, contentBytes, rebuiltBytes: contentBytes + 1, instructions };
    return [
      () => Buffer.from(gzipWrapper.rebuild(recipe, content)),
      () => plainlyRebuilt(joined(new Uint8Array(sizes.buffer), instructions), content),
    ];
  };
  for (const decode of rebuild(7, Buffer.from(','), 12))
    expect(String(decode())).toBe('between, two streams');
  for (const decode of rebuild(20)) expect(decode).toThrow(/more content|limits/);
});
