import { cpSync, mkdirSync, realpathSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { writeTree } from '../support/files.js';
import { smallDicom } from '../support/format-files.js';
import { PART_BYTES, partsIn } from '../support/sets.js';
import { planOf, session } from './session.js';

const GENOME = gzipSync('>one\nACGT\n');
const MATCHED = { missingFiles: 0, differingBytes: 0 };
const sliceAt = (z: number) => gzipSync(smallDicom([[0x0020_0032, 'DS', `0\\0\\${z}`]]));

test('the originals of gzip files that are kept by their content are found', async () => {
  const files = { 'a.fa.bgz': GENOME, '1.dcm.gz': sliceAt(1), '2.dcm.gz': sliceAt(2) };
  const { ask, pack, lab } = session(files);
  const view = await pack(planOf(lab, { gzip: 'content' }));
  expect(await ask('prove', { ...view, path: 'lab/a.fa' })).toMatchObject(MATCHED);
  expect(await ask('prove', { ...view, path: 'lab/1.dcm' })).toMatchObject({
    ...MATCHED,
    files: 2,
  });
});

test('such a file, packed alone, is still found after a rewrite and after a move', async () => {
  const { ask, pack, view, folder, lab } = session({ 'a.fa.gz': GENOME });
  const packed = await pack(planOf(join(lab, 'a.fa.gz'), { gzip: 'content' }));
  await ask('protect', { ...packed, parity: 5 });
  const file = { ...(await view()), path: 'a.fa' };
  expect(await ask('prove', file)).toMatchObject(MATCHED);

  const source = join(folder, 'moved.gz');
  renameSync(join(lab, 'a.fa.gz'), source);
  await ask('locate', { ...file, source });
  expect(await ask('inspect', file)).toMatchObject({ source });
  expect(await ask('prove', file)).toMatchObject(MATCHED);
});

test.each(['top', 'top/lab', 'top/lab/p1', 'top/lab/p1/ct'])(
  'a series is located through %s',
  async (picked) => {
    const { ask, pack, folder, lab, restart } = session({
      'p1/ct/1.dcm': smallDicom(),
      'p1/ct/2.dcm': smallDicom([[0x0020_0032, 'DS', '0\\0\\2']]),
    });
    const file = { ...(await pack()), path: 'lab/p1/ct/2.dcm' };
    cpSync(lab, join(folder, 'top/lab'), { recursive: true });
    rmSync(lab, { recursive: true });
    await ask('locate', { ...file, source: join(folder, picked) });
    restart();
    expect(await ask('prove', file)).toMatchObject({ ...MATCHED, files: 2 });
  },
);

test('a wrong pick never takes the place of a good one', async () => {
  const { ask, pack, folder, lab, restart } = session({ 'a.txt': 'mine' });
  const file = { ...(await pack()), path: 'lab/a.txt' };
  const moved = join(folder, 'moved');
  cpSync(lab, moved, { recursive: true });
  rmSync(lab, { recursive: true });
  await ask('locate', { ...file, source: moved });

  const empty = writeTree(join(folder, 'empty'), { 'b.txt': '' });
  await expect(ask('locate', { ...file, source: empty })).rejects.toThrow('was not found');
  expect(await ask('inspect', file)).toMatchObject({ source: moved });

  const other = writeTree(join(folder, 'other'), { 'a.txt': 'your' });
  await ask('locate', { ...file, source: other });
  expect(await ask('prove', file)).toMatchObject({ differingBytes: 4 });
  restart();
  expect(await ask('inspect', file)).toMatchObject({ source: moved });
});

test('folders of one name that were added from two places are both remembered', async () => {
  const { ask, pack, add, view, folder } = session({ unused: '' });
  const first = writeTree(join(folder, 'day1/rec'), { 'a.txt': 'one', 'both.txt': 'early' });
  const second = writeTree(join(folder, 'day2/rec'), { 'b.txt': 'two', 'both.txt': 'later on' });
  await pack(planOf(first));
  await add(second);
  for (const [name, source] of [
    ['a', first],
    ['b', second],
    ['both', second],
  ]) {
    const file = { ...(await view()), path: `rec/${name}.txt` };
    expect(await ask('inspect', file)).toMatchObject({ source });
    expect(await ask('prove', file)).toMatchObject(MATCHED);
  }
});

test('what Inspect finds of an original shows in the table, until it is the same again', async () => {
  const header = 'rec 1 100\nrec.dat 16 200\n';
  const files = { 'rec.hea': header, 'rec.dat': 'samples!', 'a.fa.gz': GENOME, 'a.txt': 'mine' };
  const { ask, pack, lab, statuses, summary, restart } = session(files);
  const view = await pack(planOf(lab, { gzip: 'content' }));
  const inspect = async (...names: string[]) => {
    for (const name of names) await ask('prove', { ...view, path: `lab/${name}` });
  };
  writeTree(lab, {
    'rec.hea': header.replace('200', '100'),
    'a.fa.gz': GENOME.subarray(0, -9),
    'a.txt': 'your',
  });
  await inspect('rec.dat', 'a.fa', 'a.txt');
  restart();
  expect((await summary()).changed.rows).toEqual(['lab/a.fa', 'lab/a.txt', 'lab/rec.hea']);
  expect(await statuses()).toMatchObject({ 'lab/a.txt': 'changed', 'lab/rec.dat': 'identical' });

  writeTree(lab, files);
  await inspect('rec.dat', 'a.fa', 'a.txt');
  expect((await summary()).changed.total).toBe(0);
});

test('a wrong pick marks no original as changed', async () => {
  const { ask, pack, folder, summary } = session({ 'a.txt': 'mine' });
  const file = { ...(await pack()), path: 'lab/a.txt' };
  await ask('locate', { ...file, source: writeTree(join(folder, 'other'), { 'a.txt': 'your' }) });
  expect(await ask('prove', file)).toMatchObject({ differingBytes: 4 });
  expect((await summary()).changed.total).toBe(0);
});

test('a copy that matches does not vouch for an original that has changed', async () => {
  const { ask, pack, add, view, folder, lab, summary } = session({ 'a.txt': 'mine' });
  await pack();
  writeTree(lab, { 'a.txt': 'mine, and more' });
  await ask('verify', { ...(await view()), against: [lab] });
  const target = join(folder, 'restored');
  await ask('restore', { ...(await view()), target, force: false });
  const copy = join(target, 'lab');
  for (const look of [
    async () => ask('verify', { ...(await view()), against: [copy] }),
    async () => ask('prove', { ...(await view()), path: 'lab/a.txt' }),
    () => add(copy),
    () => add(writeTree(copy, { 'b.txt': 'new' })),
  ]) {
    await look();
    expect((await summary()).changed.rows).toEqual(['lab/a.txt']);
  }
  writeTree(lab, { 'a.txt': 'mine' });
  await ask('verify', { ...(await view()), against: [lab] });
  expect((await summary()).changed.total).toBe(0);
});

test('nor does a second restore to that copy', async () => {
  const { ask, pack, view, folder, lab, summary } = session({ 'a.txt': 'mine' });
  await pack();
  const target = join(folder, 'restored');
  await ask('restore', { ...(await view()), target, force: false });
  await ask('verify', { ...(await view()), against: [join(target, 'lab')] });
  writeTree(lab, { 'a.txt': 'mine, and more' });
  await ask('verify', { ...(await view()), against: [lab] });
  rmSync(join(target, 'lab', 'a.txt'));
  await ask('restore', { ...(await view()), target, force: false });
  expect((await summary()).changed.rows).toEqual(['lab/a.txt']);
});

test('nor does adding a copy while its part is away', async () => {
  const { ask, pack, add, view, folder, lab, archive, summary } = session(
    { 'a.txt': 'mine' },
    PART_BYTES,
  );
  await pack();
  writeTree(lab, { 'a.txt': 'mine, and more' });
  await ask('verify', { ...(await view()), against: [lab] });
  rmSync(join(archive, partsIn(archive)[0]!));
  await add(writeTree(join(folder, 'copy', 'lab'), { 'a.txt': 'mine', 'b.txt': 'new' }));
  expect((await summary()).changed.rows).toEqual(['lab/a.txt']);
});

test('nor does adding a copy of a file whose new version was not taken', async () => {
  const { ask, pack, add, folder, lab, archive, summary } = session({ 'a.txt': 'mine' });
  await pack();
  writeTree(lab, { 'a.txt': 'mine, and more', 'b.txt': 'new' });
  await ask('add', { ...planOf(lab), archive, replace: false, resume: false });
  expect((await summary()).outdated.total).toBe(1);
  await add(writeTree(join(folder, 'copy', 'lab'), { 'a.txt': 'mine', 'c.txt': 'new' }));
  expect((await summary()).changed.rows).toEqual(['lab/a.txt']);
  await add(lab);
  expect(await summary()).toMatchObject({ changed: { total: 0 }, outdated: { total: 0 } });
});

describe('an original that differs', () => {
  async function differing(partSize?: number) {
    const app = session({ 'a.txt': 'mine', 'b.txt': 'same' }, partSize);
    const { ask, folder, lab, summary, view } = app;
    await app.pack();
    const copy = join(folder, 'copy', 'lab');
    cpSync(lab, copy, { recursive: true });
    const compare = async (source: string) =>
      ask('verify', { ...(await view()), against: [source] });
    await compare(writeTree(lab, { 'a.txt': 'mine, and more' }));
    return { ...app, copy, compare, places: async () => (await summary()).changedAt.rows };
  }

  test('is remembered while its drive is unplugged', async () => {
    const { add, ask, compare, copy, folder, lab, places, view } = await differing();
    const place = realpathSync(join(lab, 'a.txt'));
    renameSync(lab, join(folder, 'unplugged'));
    mkdirSync(lab);
    await compare(copy);
    await compare(lab).catch(() => undefined);
    await ask('prove', { ...(await view()), path: 'lab/a.txt' });
    await add(copy);
    expect(await places()).toEqual([place]);
  });

  test('outlasts a third version, until its own is taken from wherever it has moved', async () => {
    const { add, copy, folder, lab, places } = await differing();
    await add(writeTree(copy, { 'a.txt': 'a third version' }));
    expect(await places()).toHaveLength(1);
    const moved = join(writeTree(join(folder, 'moved'), {}), 'lab');
    renameSync(lab, moved);
    await add(moved);
    expect(await places()).toEqual([]);
  });

  test('is settled in each place by itself, and by being deleted there', async () => {
    const { compare, copy, lab, places } = await differing();
    await compare(writeTree(copy, { 'a.txt': 'other' }));
    expect(await places()).toHaveLength(2);
    rmSync(join(lab, 'a.txt'));
    await compare(lab);
    expect(await places()).toEqual([realpathSync(join(copy, 'a.txt'))]);
  });

  test('is not held against the archive for good if the folder was a wrong pick', async () => {
    const { compare, folder, lab, summary } = await differing();
    await compare(writeTree(join(folder, 'wrong', 'lab'), { 'a.txt': 'x', 'b.txt': 'y' }));
    expect((await summary()).changed.total).toBe(2);
    await compare(writeTree(lab, { 'a.txt': 'mine' }));
    expect((await summary()).changed.total).toBe(0);
  });

  test('is the gzip file, and not the content that is restored beside it', async () => {
    const { add, ask, folder, lab, pack, summary, view } = session({ 'a.fa.gz': GENOME });
    await pack(planOf(lab, { gzip: 'content' }));
    writeTree(lab, { 'a.fa.gz': gzipSync('>two\nTTTT\n') });
    await ask('verify', { ...(await view()), against: [lab] });
    await ask('restore', { ...(await view()), target: folder, force: false });
    expect((await summary()).changedAt.rows).toEqual([realpathSync(join(lab, 'a.fa.gz'))]);
    await add(lab);
    expect((await summary()).changed.total).toBe(0);
  });

  test('outlasts a new index, and is erased with its file', async () => {
    const { add, archive, ask, erase, folder, places, recorded } = await differing(PART_BYTES);
    await add(writeTree(join(folder, 'more'), { c: 'new' }));
    rmSync(join(archive, partsIn(archive)[1]!));
    await ask('reindex', { archive, force: true });
    expect(await places()).toHaveLength(1);
    await erase('a.txt');
    expect(recorded()).not.toContain('a.txt');
  });
});
