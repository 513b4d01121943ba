import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeTree } from '../support/files.js';
import { planOf, session } from './session.js';

test('a long list can be read to its end and saved, one name to a line', async () => {
  const { ask, pack, folder, lab } = session({ a: 'packed' });
  const view = await pack();
  const names = Array.from({ length: 350 }, (_, number) => `new-${100 + number}`);
  writeTree(lab, Object.fromEntries([...names, 'two\nlines'].map((name) => [name, ''])));
  const { total, list = '' } = (await ask('verify', { ...view, against: [lab] })).comparison!.added;
  expect(total).toBe(351);
  expect((await ask('names', { list, offset: 349 })).rows).toEqual([
    'lab/new-449',
    'lab/two\nlines',
  ]);

  const output = join(folder, 'list.txt');
  await ask('saveNames', { names: list, output });
  expect(readFileSync(output, 'utf8').split('\n')).toEqual([
    ...names.map((name) => `lab/${name}`),
    'lab/two\\x0alines',
    '',
  ]);
  await ask('saveNames', { names: [{ path: 'a\tb', reason: 'unreadable' }], output });
  expect(readFileSync(output, 'utf8')).toBe('a\\x09b\tunreadable\n');
});

test('all the changes that Inspect finds can be read', async () => {
  const fasta = (note: string) =>
    Array.from({ length: 250 }, (_, at) => `>r${at}${note}\nACGT\n`).join('');
  const { ask, pack, lab } = session({ 'a.fa': fasta('') });
  const file = { ...(await pack()), path: 'lab/a.fa' };
  writeTree(lab, { 'a.fa': fasta(' v2') });
  const { changes } = await ask('prove', file);
  const { rows } = await ask('names', { list: changes.list!, offset: 249 });
  expect(rows).toEqual([expect.stringContaining('r249 v2')]);
});

test('lists put run-2 before run-10', async () => {
  const { ask, pack, lab, summary } = session({ 'run-10': 'ten', 'run-2': 'two' });
  const inOrder = ['lab/run-2', 'lab/run-10'];
  const { sources, scan } = planOf(lab);
  const planned = await ask('plannedFiles', {
    sources,
    scan,
    kind: 'other',
    search: '',
    offset: 0,
  });
  expect(planned.rows.map(({ path }) => path)).toEqual(inOrder);

  const view = await pack();
  writeTree(lab, { 'run-10': 'TEN', 'run-2': 'TWO' });
  expect((await ask('verify', { ...view, against: [lab] })).comparison!.changed.rows).toEqual(
    inOrder,
  );
  expect((await summary()).changed.rows).toEqual(inOrder);
  expect((await ask('previewRestore', { ...view, target: lab })).replaced.rows).toEqual(inOrder);
});
