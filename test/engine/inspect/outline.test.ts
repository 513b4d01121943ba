import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'cborg';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import { list, pack } from '../../../src/engine/index.js';
import { CborCursor } from '../../../src/engine/inspect/cbor-cursor.js';
import { outline } from '../../../src/engine/inspect/outline.js';
import { scratchFolder, writeTree } from '../../support/files.js';

const GOLDEN = join(import.meta.dirname, '../../golden');

/** Returns whether the ordinary reader had to stand in. */
async function expectAsListed(archive: string) {
  const { entries, ...info } = await list(archive);
  const found = await outline(archive, {});
  expect(found.info).toEqual(info);
  expect(entries).toMatchObject(found.entries);
  return found.entries.some((entry) => 'sha256' in entry);
}

test('every valid golden archive is outlined as it is listed', async () => {
  const names = readdirSync(GOLDEN, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name.endsWith('.cfa') && !/malformed|encrypted/.test(name),
  );
  expect(names.length).toBeGreaterThan(10);
  for (const name of names) expect(await expectAsListed(join(GOLDEN, name)), name).toBe(false);
});

test('so are odd names over many pages, and a catalog that has lost one of them', async () => {
  const names = Array.from(
    { length: 1500 },
    (_, at) => `${at % 7}/é\ufffd${'x'.repeat(at % 200)}${at}`,
  );
  const lab = writeTree(
    join(scratchFolder(), 'lab'),
    Object.fromEntries(names.map((name) => [name, ''])),
  );
  writeFileSync(Buffer.from(`${lab}/caf\xe9`, 'latin1'), 'not UTF-8');
  const archive = `${lab}.cfa`;
  await pack([lab], archive, { parity: 0 });
  expect(await expectAsListed(archive)).toBe(false);

  const copies = await withArchive(archive, {}, ({ catalog: { commit } }) =>
    commit.pageOffsets(commit.root.pages[1]!),
  );
  const bytes = readFileSync(archive);
  for (const offset of copies) bytes[offset + 100]! ^= 1;
  writeFileSync(archive, bytes);
  expect(await expectAsListed(archive)).toBe(true);
});

test.each(['path-up', 'path-too-deep', 'newer-type', 'catalog-bomb'])(
  'the malformed archive %s is refused in the same words',
  async (name) => {
    const archive = join(GOLDEN, 'malformed', `${name}.cfa`);
    const refusal = await list(archive).catch((error: Error) => error);
    await expect(outline(archive, {})).rejects.toThrow((refusal as Error).message);
  },
);

test('the cursor steps over any value, and never past the end', () => {
  fc.assert(
    fc.property(fc.jsonValue(), fc.maxSafeNat(), (value, after) => {
      const cursor = new CborCursor(Buffer.concat([encode(value), encode(after)]));
      cursor.skip(1);
      expect(cursor.count()).toBe(after);
      expect(() => cursor.skip(Number.MAX_SAFE_INTEGER)).toThrow('malformed');
    }),
  );
});
