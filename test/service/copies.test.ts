import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sized } from '../../src/engine/base/wording.js';
import { stampOf } from '../../src/service/copies.js';
import { flipByte, noise, writeTree } from '../support/files.js';
import { inverted } from '../support/harm.js';
import { allOf, BY_PATH, planOf, session } from './session.js';

const FILES = { 'a.bin': noise(100_000), 'b.txt': 'notes' };
const IN_DATA = 50_000;

test('each copy keeps its own checks and damage, whatever is done to another', async () => {
  const { ask, pack, restart, archive, folder, view } = session(FILES);
  await ask('protect', { ...(await pack()), parity: 5 });
  const whole = await view();
  const [harmed, mended] = [join(folder, 'harmed.cfa'), join(folder, 'mended.cfa')];
  fs.copyFileSync(archive, harmed);
  flipByte(harmed, IN_DATA);
  await ask('verify', { ...whole, archive: harmed });
  await ask('repair', { archive: harmed, output: mended });
  await ask('verify', whole);

  restart();
  expect(await ask('open', { archive: harmed })).toMatchObject({
    damaged: true,
    damagedFiles: { rows: expect.arrayContaining(['lab/a.bin']) },
    protection: { mendable: true, repairable: true },
  });
  for (const path of [archive, mended]) {
    expect(await ask('open', { archive: path })).toMatchObject({
      damaged: false,
      checks: { identical: 2 },
      warned: { total: 0 },
      protection: { repairable: false },
    });
  }
});

test('damage shows at every commit, and after an addition', async () => {
  const { add, ask, pack, rotAfterCheck, summary, view, folder } = session(FILES);
  await pack();
  await add(writeTree(join(folder, 'more'), { c: 'more' }));
  await rotAfterCheck(inverted(IN_DATA, 10));
  await ask('verify', await view());
  const damaged = { damaged: true, damage: { total: 1 } };
  expect(await summary(1)).toMatchObject({ ...damaged, protection: { repairable: false } });
  await add(writeTree(join(folder, 'last'), { d: 'last' }));
  expect(await summary()).toMatchObject({ ...damaged, commit: 3 });
});

test('what the archive is said to survive after an addition is what it survives', async () => {
  const { add, ask, pack, summary, view, archive, folder } = session({ 'a.bin': noise(3_000_000) });
  await ask('protect', { ...(await pack()), parity: 5 });
  const before = await summary();
  await add(writeTree(join(folder, 'more'), { c: noise(3_000_001).subarray(-30_000).reverse() }));
  const { protection, archiveBytes } = await summary();
  const survivesBytes = protection?.survivesBytes ?? 0;
  expect(survivesBytes).toBeGreaterThanOrEqual(65_536);
  expect(survivesBytes).toBeLessThan(before.protection?.survivesBytes ?? 0);
  await ask('verify', await view());
  expect((await summary()).protection).toMatchObject({ survivesBytes });

  fs.truncateSync(archive, archiveBytes - survivesBytes);
  const output = join(folder, 'mended.cfa');
  expect(await ask('repair', { archive, output })).toMatchObject({ whole: true });
  expect(await ask('open', { archive: output })).toMatchObject({ checks: { identical: 2 } });
});

test('after Add and after Remove, the protection is what a verification would say', async () => {
  const files = { 'a.bin': noise(3_000_000), 'b.txt': 'goes' };
  const { add, ask, erase, pack, summary, view, folder } = session(files);
  await ask('protect', { ...(await pack()), parity: 5 });
  const more = writeTree(join(folder, 'more'), { c: 'added' });
  for (const change of [() => add(more), () => erase('b.txt')]) {
    await change();
    const { protection } = await summary();
    await ask('verify', await view());
    expect(protection).toEqual((await summary()).protection);
  }
});

test('an earlier commit has its own size, and one of Protect has no changes', async () => {
  const { ask, pack, summary, archive } = session(FILES);
  const view = await pack();
  const { size } = fs.statSync(archive);
  await ask('protect', { ...view, parity: 20 });
  expect(await summary(1)).toMatchObject({
    commitBytes: size,
    commits: [{ changes: 3 }, { changes: 0 }],
  });
  const output = `${archive}.html`;
  await ask('report', { ...view, format: 'html', output });
  expect(fs.readFileSync(output, 'utf8')).toContain(`→ ${sized(size)}.`);
});

test('an addition that takes nothing still shows what differs, and where the archive lies', async () => {
  const { ask, pack, lab, archive } = session(FILES);
  await pack();
  const moved = join(lab, '../moved/lab');
  fs.cpSync(lab, moved, { recursive: true });
  writeTree(moved, { 'b.txt': 'other notes' });
  const inside = join(moved, 'lab.cfa');
  fs.renameSync(archive, inside);
  await ask('add', { ...planOf(moved), archive: inside, replace: false, resume: false });
  expect(await ask('open', { archive: inside })).toMatchObject({
    commit: 1,
    changed: { rows: ['lab/b.txt'] },
    inside: [moved],
  });
});

test('the archive is said to lie inside its originals for as long as it does', async () => {
  const { ask, archive, lab } = session(FILES);
  const output = join(lab, 'lab.cfa');
  await ask('pack', { ...planOf(lab), output, parity: 0, force: false, resume: false });
  const told = (inside: string[]) => ({ inside, packed: { warnings: [] } });
  expect(await ask('open', { archive: output })).toMatchObject(told([lab]));
  fs.renameSync(output, archive);
  expect(await ask('open', { archive })).toMatchObject(told([]));
});

test('a file whose original has changed is not called identical, until it is taken in', async () => {
  const { add, ask, pack, restart, statuses, lab } = session(FILES);
  const view = await pack();
  writeTree(lab, { 'b.txt': 'other notes' });
  await ask('verify', { ...view, against: [lab] });
  await ask('verify', view);
  restart();
  expect(await statuses()).toEqual({
    lab: 'changed',
    'lab/a.bin': 'identical',
    'lab/b.txt': 'changed',
  });
  await add(lab);
  expect(await statuses()).toMatchObject({ lab: 'identical', 'lab/b.txt': 'identical' });
});

test('a comparison of a part says how much it left out, and clears only that part', async () => {
  const { ask, pack, summary, lab } = session({ ...FILES, 'eeg/rest.txt': 'rest' });
  const view = await pack();
  writeTree(lab, { 'b.txt': 'other notes' });
  await ask('verify', { ...view, against: [lab] });
  const { comparison: part } = await ask('verify', { ...view, against: [join(lab, 'eeg')] });
  expect(part).toMatchObject({ identical: 1, filesOutside: 2 });
  expect((await summary()).changed.rows).toEqual(['lab/b.txt']);
});

test('a record of version 0.1.0 still gives its places, times, checks and damage', async () => {
  const { ask, pack, restart, statuses, summary, archive, folder, records } = session(FILES);
  const view = await pack();
  const other = join(folder, 'other.cfa');
  fs.copyFileSync(archive, other);
  const explanation = { reason: null, scores: [], warnings: [], measures: {} };
  const time = '2026-01-02T03:04:05.000Z';
  const old = {
    sources: [['lab', folder]],
    followed: [],
    packed: {
      ...{ device: 'CPU', threads: 2, elapsedMs: 9 },
      stageMs: { scan: 1, code: 2, commit: 3, readBack: 3 },
      warnings: ['The archive lies inside /lab. Move it before you delete that folder.', 'Slow.'],
    },
    lateOmissions: [{ path: 'lab/late', reason: 'it appeared later', missing: true }],
    checkup: {
      time,
      damage: [{ offset: 9, length: 9, what: 'frame 0 is damaged' }],
      outlook: 'It has no repair data.',
      uncommittedBytes: 0,
    },
    checkedFile: await stampOf(archive),
    notes: {
      checks: [3, 0, 3],
      encodeMicroseconds: [null, 1500, 20],
      recoveryMicroseconds: [null, null, 250],
      explained: [0, 1, 0],
      explanations: [explanation, { ...explanation, warnings: ['It is damaged: frame 0.'] }],
    },
  };
  fs.rmSync(records, { recursive: true });
  writeTree(records, { [`${view.digest}.json`]: JSON.stringify(old) });

  restart();
  const unchecked = { checkup: null, damaged: false, warned: { total: 0 } };
  expect(await ask('open', { archive: other })).toMatchObject(unchecked);
  restart();
  expect(await summary()).toMatchObject({
    checkup: { time },
    damage: { rows: ['frame 0 is damaged'] },
    inside: [folder],
    packed: { elapsedMs: 9, warnings: ['Slow.'] },
  });
  expect(await statuses()).toEqual({
    lab: 'damaged',
    'lab/a.bin': 'damaged',
    'lab/b.txt': 'identical',
    'lab/late': 'skipped',
  });
  const { rows } = await ask('rows', { ...view, query: BY_PATH, offset: 0 });
  expect(rows[2]).toMatchObject({ path: 'lab/b.txt', recoveryMs: 0.25 });

  // The archive knows nothing of that name, and erasing it checks nothing.
  const chosen = { ...view, selection: allOf({ search: 'late' }) };
  const { fingerprint } = await ask('previewRemoval', chosen);
  await ask('remove', { ...chosen, fingerprint });
  expect(await summary()).toMatchObject({ skipped: { total: 0 }, damaged: true });
});

test('an original that differed under version 0.1.0 keeps its place', async () => {
  const { ask, pack, restart, summary, folder, lab, records } = session(FILES);
  const view = await pack();
  const copy = join(folder, 'copy', 'lab');
  fs.cpSync(lab, copy, { recursive: true });
  const { notes } = JSON.parse(fs.readFileSync(join(records, `${view.digest}.json`), 'utf8'));
  const old = { sources: [['lab', lab]], changed: ['lab/b.txt'], checkedFile: '' };
  writeTree(records, {
    [`${view.digest}.json`]: JSON.stringify({ ...old, notes: { ...notes, checks: [] } }),
  });
  restart();
  await ask('verify', { ...view, against: [copy] });
  expect((await summary()).changed.rows).toEqual(['lab/b.txt']);
  await ask('verify', { ...view, against: [lab] });
  expect((await summary()).changed.total).toBe(0);
});
