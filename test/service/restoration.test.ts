import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTree } from '../support/files.js';
import { allOf, planOf, session } from './session.js';

const FILES = { 'eeg/a': 'packed a', 'eeg/b': 'packed b', c: 'packed c' };
const EDITS = { 'eeg/a': 'edited a', c: 'edited c' };

test('only what the preview listed of the selection is replaced, and the result names it', async () => {
  const { ask, pack, folder, lab } = session(FILES);
  const chosen = { ...(await pack()), target: folder, selection: allOf({ search: 'eeg' }) };
  const textOf = (path: string) => readFileSync(join(lab, path), 'utf8');
  writeTree(lab, EDITS);
  const { replaced, fingerprint } = await ask('previewRestore', chosen);
  expect(replaced.rows).toEqual(['lab/eeg/a']);
  expect(await ask('restore', { ...chosen, force: false })).toMatchObject({
    leftAlone: { rows: ['lab/eeg/a'] },
    failed: { total: 0 },
  });

  const replacing = { ...chosen, force: true, fingerprint };
  writeTree(lab, { 'eeg/b': 'edited since' });
  await expect(ask('restore', replacing)).rejects.toThrow('nothing was replaced');
  expect(textOf('eeg/a')).toBe('edited a');

  rmSync(join(lab, 'eeg/b'));
  expect((await ask('restore', replacing)).replaced.rows).toEqual(['lab/eeg/a']);
  expect(Object.keys(FILES).map(textOf)).toEqual(['packed a', 'packed b', 'edited c']);
});

test('an original differs until it is restored in its own place', async () => {
  const { ask, pack, summary, folder, lab } = session(FILES);
  const view = await pack();
  writeTree(lab, EDITS);
  await ask('verify', { ...view, against: [lab] });
  await ask('restore', { ...view, target: writeTree(join(folder, 'out'), {}), force: false });
  const chosen = { ...view, target: lab, selection: allOf({ search: 'eeg' }) };
  const { fingerprint } = await ask('previewRestore', chosen);
  await ask('restore', { ...chosen, force: true, fingerprint });
  expect((await summary()).changed.rows).toEqual(['lab/c']);
});

test('the folder itself may be picked, or its parent, or a selected folder within it', async () => {
  const { ask, pack, folder, lab } = session(FILES);
  const view = await pack();
  const rootOf = async (target: string, search?: string) => {
    const selection = search === undefined ? undefined : allOf({ search });
    return (await ask('restore', { ...view, target, selection, force: false })).root;
  };
  expect(await rootOf(folder)).toBe(folder);
  expect(await rootOf(lab)).toBe(folder);
  expect(await rootOf(lab, 'eeg/a')).toBe(folder);
  expect(await rootOf(join(lab, 'eeg'), 'eeg/a')).toBe(folder);
  expect(readdirSync(lab, { recursive: true }).sort()).toEqual([
    'c',
    'eeg',
    join('eeg', 'a'),
    join('eeg', 'b'),
  ]);

  // Not all that is restored lies in these.
  expect(await rootOf(join(lab, 'eeg'))).toBe(join(lab, 'eeg'));
  const twice = join(folder, 'out', 'lab');
  mkdirSync(join(twice, 'lab'), { recursive: true });
  expect(await rootOf(twice)).toBe(twice);
});

test('a selection of left-out names restores nothing, and not everything', async () => {
  const { ask, pack, folder, lab } = session({ ...FILES, 'x.tmp': 'excluded' });
  const plan = planOf(lab);
  const view = await pack({ ...plan, scan: { ...plan.scan, exclude: ['*.tmp'] } });
  const chosen = { ...view, target: folder, selection: allOf({ search: 'x.tmp' }), force: false };
  await expect(ask('restore', chosen)).rejects.toThrow('only the names');
});

test.each([undefined, 2 ** 24])(
  'a file that appears during a restore is left alone (part size %s)',
  async (partSize) => {
    const { ask, pack, folder, lab } = session(FILES, partSize);
    const chosen = { ...(await pack()), target: folder };
    writeTree(lab, { 'eeg/a': 'edited a' });
    rmSync(join(lab, 'c'));
    const { fingerprint } = await ask('previewRestore', chosen);
    // A set's dry run goes through that stage too.
    let [last, left] = ['', partSize ? 2 : 1];
    const restored = await ask('restore', { ...chosen, force: true, fingerprint }, ({ stage }) => {
      if (stage === 'restoring' && stage !== last && --left === 0)
        writeTree(lab, { c: 'new work' });
      last = stage;
    });
    expect(restored).toMatchObject({
      replaced: { rows: ['lab/eeg/a'] },
      leftAlone: { rows: ['lab/c'] },
    });
    expect(readFileSync(join(lab, 'c'), 'utf8')).toBe('new work');
  },
);
