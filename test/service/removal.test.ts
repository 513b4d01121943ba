import { rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { list } from '../../src/engine/index.js';
import { noise, writeTree } from '../support/files.js';
import { inverted } from '../support/harm.js';
import { allOf, planOf, session } from './session.js';
import { needs } from '../support/platform.js';

test('nothing is erased once the rows mean other files than the preview listed', async () => {
  const { add, ask, pack, rotAfterCheck, summary, view, archive, folder } = session({ a: 'kept' });
  await pack();
  await add(writeTree(join(folder, 'more'), { z: noise(100_000) }));
  await rotAfterCheck((bytes) => inverted(bytes.length - 50_000, 1)(bytes));
  await ask('verify', await view());
  const chosen = {
    ...(await view()),
    selection: allOf({ status: 'damaged' }),
  };
  const { files, fingerprint } = await ask('previewRemoval', chosen);
  expect(files.rows).toEqual(['more/z']);

  utimesSync(archive, 1, 1);
  await expect(ask('remove', { ...chosen, fingerprint })).rejects.toThrow('Select them again');
  expect((await summary()).files).toBe(2);
});

test("an erased name is in none of the app's records, though a copy of the file stays", async () => {
  const { erase, pack, recorded } = session({ 'Jane Doe': noise(9000), copy: noise(9000) });
  await pack();
  await erase('jane');
  expect(recorded()).not.toContain('Jane Doe');
});

test('the places of erased originals are forgotten, and the others are not', async () => {
  const { add, ask, erase, pack, recorded, view, folder } = session({ unused: '' });
  const place = (path: string, name: string) => writeTree(join(folder, path), { [name]: name });
  const first = place('day1/rec', 'a.txt');
  await pack(planOf(first));
  await add(place('Jane Doe/rec', 'sub-02/b.txt'));
  await add(place('day3/rec', 'c.txt'));
  const source = place('copy of Jane Doe', 'b.txt');
  rmSync(join(folder, 'Jane Doe/rec/sub-02'), { recursive: true });
  await ask('locate', { ...(await view()), path: 'rec/sub-02/b.txt', source });
  expect(recorded()).toContain('copy of Jane Doe');

  await erase('sub-02');
  expect(recorded()).not.toMatch(/Jane Doe|sub-02/);
  expect(await ask('inspect', { ...(await view()), path: 'rec/a.txt' })).toMatchObject({
    source: first,
  });
});

function excluding(source: string, glob: string) {
  const plan = planOf(source);
  return { ...plan, scan: { ...plan.scan, exclude: [glob] } };
}

test('search, select all and Remove leave nothing of a participant in any commit', async () => {
  needs('links');
  const { ask, pack, view, archive, lab } = session({
    'sub-01/rest.txt': 'kept',
    'sub-02_NAME/eeg/rest.txt': 'erased',
    'sub-02_NAME/eeg/draft.tmp': 'excluded',
    'consent-sub-02_NAME.tmp': 'excluded, then deleted',
  });
  symlinkSync('/no/such/file', join(lab, 'sub-02_NAME/skipped'));
  await pack(excluding(lab, '*.tmp'));
  rmSync(join(lab, 'consent-sub-02_NAME.tmp'));
  writeTree(lab, { 'sub-03/rest.txt': 'added' });
  await ask('add', { ...excluding(lab, '*.tmp'), archive, replace: false, resume: false });

  const chosen = { ...(await view()), selection: allOf({ search: 'sub-02' }) };
  const preview = await ask('previewRemoval', chosen);
  expect(preview).toMatchObject({
    files: { rows: ['lab/sub-02_NAME/eeg/rest.txt', 'lab/sub-02_NAME/skipped'] },
    folders: { rows: ['lab/sub-02_NAME', 'lab/sub-02_NAME/eeg'] },
    omitted: { rows: ['lab/sub-02_NAME/eeg/draft.tmp', 'lab/consent-sub-02_NAME.tmp'] },
  });
  await ask('remove', { ...chosen, fingerprint: preview.fingerprint });
  for (const commit of [1, 2]) {
    const listing = JSON.stringify(await list(archive, { commit }));
    expect(listing).toContain('lab/sub-01/rest.txt');
    expect(listing).not.toContain('NAME');
  }
});
