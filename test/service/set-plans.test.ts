import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { WorkFolder } from '../../src/engine/archive/set/work-folder.js';
import { finishJob, pack, planPack, runShares } from '../../src/engine/index.js';
import { openingOf } from '../../src/main/openings.js';
import { Picks } from '../../src/main/picks.js';
import { snapshot, writeTree } from '../support/files.js';
import { PART_BYTES, partsIn, subjects } from '../support/sets.js';
import { planOf, session } from './session.js';

/** A set whose job was cancelled after its first part. */
async function interrupted() {
  const app = session(subjects(6), PART_BYTES);
  const controller = new AbortController();
  const { signal } = controller;
  const options = { partSize: PART_BYTES, signal, onEntries: () => controller.abort() };
  await expect(pack([app.lab], app.archive, options)).rejects.toThrow('Cancelled');
  const other = writeTree(join(app.folder, 'other'), { a: '1' });
  const choices = { partSize: PART_BYTES, parity: 0, force: false, resume: false } as const;
  const otherJob = { ...planOf(other), ...choices, output: app.archive };
  return { ...app, path: `${app.archive}.partial`, otherJob };
}

test('the estimate is near the size of a set and the number of its parts', async () => {
  const { archive, ask, folder, lab, pack: packLab, summary } = session(subjects(12), PART_BYTES);
  const estimate = await ask('estimate', { ...planOf(lab), parity: 0, partSize: PART_BYTES });
  await packLab();
  expect(Math.abs(estimate.parts! - partsIn(archive).length)).toBeLessThanOrEqual(1);
  expect(estimate.archiveBytes / (await summary()).archiveBytes).toBeCloseTo(1, 1);
  const more = writeTree(join(folder, 'more'), subjects(1));
  expect(await ask('estimate', { ...planOf(more), addTo: archive })).toMatchObject({ parts: 1 });
});

test('a set replaces only a set or an empty folder, and nothing is saved among its parts', async () => {
  const { archive, ask, folder, lab, pack: packLab } = session({ a: '1' }, PART_BYTES);
  const stateOf = (path: string, more = {}) =>
    ask('destination', { path, sources: [lab], adding: false, asSet: true, ...more });
  fs.mkdirSync(archive);
  expect(await stateOf(archive)).toMatchObject({ exists: false, problem: null });
  await packLab();
  expect(await stateOf(archive)).toMatchObject({ exists: true, problem: null, saved: null });
  expect(await stateOf(archive, { adding: true })).toMatchObject({ problem: null, saved: null });
  expect((await stateOf(join(lab, 'x.cfs'))).insideSources).toEqual([lab]);
  for (const [path, more, problem] of [
    [writeTree(join(folder, 'data.cfs'), { a: '1' }), {}, 'is no set'],
    [archive, { sources: [join(archive, 'index.cfi')] }, 'holds a source'],
    [archive, { asSet: false }, 'is not a file'],
    [join(archive, 'x.cfa'), { asSet: false }, 'only its own parts'],
  ] as const)
    expect((await stateOf(path, more)).problem).toContain(problem);
});

test('an unfinished set is resumed', async () => {
  const { ask, path, summary } = await interrupted();
  const [job] = await ask('unfinished', { paths: [path] });
  expect(job).toMatchObject({ isShared: false, options: { partSize: PART_BYTES } });
  await ask('pack', { resume: true, path, fingerprint: job!.fingerprint });
  expect((await summary()).checks).toMatchObject({ identical: 18, unchecked: 0 });
});

test('an unfinished set is discarded only with leave', async () => {
  const { archive, ask, lab, otherJob, path, summary } = await interrupted();
  const place = { path: archive, sources: [lab], adding: false, asSet: true };
  const { saved } = await ask('destination', place);
  await expect(ask('pack', otherJob)).rejects.toThrow('saved its work');
  await ask('pack', { ...otherJob, discard: saved!.fingerprint });
  expect([(await summary()).files, fs.existsSync(path)]).toEqual([1, false]);
});

test("a cluster's job is shown, and neither resumed nor discarded", async () => {
  const { archive, ask, lab, otherJob, path } = await interrupted();
  const work = new WorkFolder(path);
  await work.stake({ ...work.claim!, isShared: true });
  const before = snapshot(path);
  const [job] = await ask('unfinished', { paths: [path] });
  expect(job).toMatchObject({ isShared: true, sources: [lab] });
  const place = { path: archive, sources: [lab], adding: false, asSet: true };
  expect((await ask('destination', place)).problem).toContain('cluster');
  const resumption = { resume: true, path, fingerprint: job!.fingerprint } as const;
  for (const request of [resumption, { ...otherJob, discard: 'any', force: true }])
    await expect(ask('pack', request)).rejects.toThrow('cluster');
  expect(snapshot(path)).toEqual(before);
});

test("a set that a cluster's job is to replace is not changed", async () => {
  const { archive, ask, erase, lab, pack: packLab } = session({ a: '1', z: '2' }, PART_BYTES);
  const view = await packLab();
  const { job } = await planPack([lab], archive, { partSize: PART_BYTES, force: true });
  for (const change of [
    () => erase('lab/z'),
    () => ask('protect', { ...view, parity: 10 }),
    () => ask('reindex', { archive, force: false }),
    () => ask('changeKeys', { ...view, addRecipients: [], remove: [] }),
  ])
    await expect(change()).rejects.toThrow('cluster');
  await runShares(job);
  await finishJob(job);
});

test('a dropped set opens by its folder, and a folder of data with a stray part does not', async () => {
  const { archive, ask, lab, path } = await interrupted();
  const dropped = (one: string) => openingOf([one], new Picks());
  expect(dropped(path)).toEqual({ type: 'open-partial', path });
  const [job] = await ask('unfinished', { paths: [path] });
  await ask('pack', { resume: true, path, fingerprint: job!.fingerprint });
  const index = join(archive, 'index.cfi');
  const opened = { type: 'open-archive', archive };
  expect([dropped(archive), dropped(index)]).toEqual([opened, opened]);
  fs.rmSync(index);
  expect(dropped(archive)).toEqual(opened);
  const [part] = partsIn(archive);
  fs.copyFileSync(join(archive, part!), join(lab, part!));
  expect(dropped(lab)).toEqual({ type: 'open-sources', sources: [lab] });
});
