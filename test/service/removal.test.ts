import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { noise, writeTree } from '../support/files.js';
import { inverted } from '../support/harm.js';
import { BY_PATH, session } from './session.js';

test('nothing is erased once the rows mean other files than the preview listed', async () => {
  const { add, ask, pack, rotAfterCheck, summary, view, archive, folder } = session({ a: 'kept' });
  await pack();
  await add(writeTree(join(folder, 'more'), { z: noise(100_000) }));
  await rotAfterCheck((bytes) => inverted(bytes.length - 50_000, 1)(bytes));
  await ask('verify', await view());
  const chosen = {
    ...(await view()),
    selection: { query: { ...BY_PATH, sort: 'check' as const }, rows: [0] },
  };
  const { removed, fingerprint } = await ask('previewRemoval', chosen);
  expect(removed.rows).toEqual(['more/z']);

  utimesSync(archive, 1, 1);
  await expect(ask('remove', { ...chosen, fingerprint })).rejects.toThrow('Select them again');
  expect((await summary()).files).toBe(2);
});

test("an erased name is in none of the app's records, though a copy of the file stays", async () => {
  const { ask, pack, records } = session({ 'Jane Doe': noise(9000), copy: noise(9000) });
  const recorded = () =>
    readdirSync(records)
      .map((name) => readFileSync(join(records, name), 'utf8'))
      .join();
  const chosen = { ...(await pack()), selection: { query: BY_PATH, rows: [0] } };
  expect(recorded()).toContain('Jane Doe');
  const { fingerprint } = await ask('previewRemoval', chosen);
  await ask('remove', { ...chosen, fingerprint });
  expect(recorded()).not.toContain('Jane Doe');
});
