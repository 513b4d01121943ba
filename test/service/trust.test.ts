// The window calls an archive safe when its summary has a checkup, no damage and nothing missing.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Runtime } from '../../src/engine/runtime/runtime.js';
import { noise, writeTree } from '../support/files.js';
import { inverted, zeroed } from '../support/harm.js';
import { needs, ON_WINDOWS } from '../support/platform.js';
import { planOf, session } from './session.js';

const FILES = { 'a.bin': noise(100_000), 'b.txt': 'notes' };
const IN_DATA = inverted(50_000, 10);
const UNCHECKED = { checkup: null, checks: { identical: 0 } };

test('a verification that cannot read the archive takes back the last one', async () => {
  const { ask, pack, restart, rotAfterCheck, summary, archive } = session(FILES);
  const view = await pack();
  const whole = fs.readFileSync(archive);
  await rotAfterCheck((bytes) => Buffer.alloc(bytes.length));
  await expect(ask('verify', view)).rejects.toThrow('not a Coldframe archive');
  await expect(summary()).rejects.toThrow('not a Coldframe archive');

  const { mtime } = fs.statSync(archive);
  fs.writeFileSync(archive, whole);
  fs.utimesSync(archive, mtime, mtime);
  restart();
  expect(await summary()).toMatchObject(UNCHECKED);
});

test('a verification of a commit that is lost shows the damage', async () => {
  const { add, ask, pack, rotAfterCheck, summary, view, archive, folder } = session(FILES);
  await pack();
  const { size } = fs.statSync(archive);
  await add(writeTree(join(folder, 'more'), { c: 'more' }));
  const last = await view();
  await rotAfterCheck(zeroed(size, Infinity));
  await expect(ask('verify', last)).rejects.toThrow('has no commit 2');
  expect(await summary()).toMatchObject({ ...UNCHECKED, commit: 1, damage: { total: 1 } });
});

test('comparing with the wrong folder costs no check', async () => {
  const { ask, pack, summary, folder } = session(FILES);
  const against = [writeTree(join(folder, 'other'), {})];
  await expect(ask('verify', { ...(await pack()), against })).rejects.toThrow('holds nothing');
  expect((await summary()).checks.identical).toBe(2);
});

test('damage that a report meets is damage that the window shows', async () => {
  const { ask, pack, rotAfterCheck, summary, folder } = session(FILES);
  const report = { ...(await pack()), output: join(folder, 'report') };
  await rotAfterCheck(IN_DATA);
  expect(await ask('report', { ...report, format: 'md5sum' })).toMatchObject({ damaged: true });
  expect(await summary()).toMatchObject(UNCHECKED);
  expect(await ask('report', { ...report, format: 'html' })).toMatchObject({ damaged: true });
  expect((await summary()).damagedFiles.rows).toContain('lab/a.bin');
});

test('a report checks again after an hour', async () => {
  const { ask, pack, rotAfterCheck, folder } = session(FILES);
  const output = join(folder, 'report.html');
  const view = await pack();
  await rotAfterCheck(IN_DATA);
  vi.setSystemTime(Date.now() + 3_601_000);
  onTestFinished(() => void vi.useRealTimers());
  await ask('report', { ...view, format: 'html', output });
  expect(fs.readFileSync(output, 'utf8')).toContain('The archive is damaged.');
});

test('damage found at one commit takes back the checks of the others', async () => {
  const { add, ask, pack, rotAfterCheck, summary, view, folder } = session(FILES);
  await pack();
  await add(writeTree(join(folder, 'more'), { c: 'more' }));
  await rotAfterCheck(IN_DATA);
  await ask('verify', await view(1));
  expect(await summary(2)).toMatchObject(UNCHECKED);
  expect((await summary(1)).damagedFiles.rows).toContain('lab/a.bin');
});

test('an archive that changes while it is verified has earned no check', async () => {
  const { ask, pack, summary, archive } = session(FILES);
  await ask('verify', await pack(), () => fs.utimesSync(archive, 1, 1));
  expect(await summary()).toMatchObject(UNCHECKED);
});

test("a sound copy is not blamed for another copy's damage", async () => {
  const { ask, pack, rotAfterCheck, archive, folder } = session(FILES);
  const view = await pack();
  const copy = join(folder, 'copy.cfa');
  fs.copyFileSync(archive, copy);
  await rotAfterCheck(IN_DATA);
  await ask('verify', view);
  expect(await ask('open', { archive: copy })).toMatchObject({
    ...UNCHECKED,
    warned: { total: 0 },
  });
});

test('what changed during packing stays missing until it is packed again', async () => {
  const { add, ask, pack, restart, summary, view, folder, lab, records } = session(FILES);
  async function missing() {
    const { outdated, skipped } = await summary();
    return [outdated, skipped].map(({ rows }) => rows.map(({ path }) => path));
  }
  await pack(planOf(lab), ({ stage }) => {
    if (stage === 'checking') writeTree(lab, { 'b.txt': 'longer notes', 'late.txt': 'new' });
  });
  await add(writeTree(join(folder, 'more'), { c: 'more' }));
  await ask('protect', { ...(await view()), parity: 5 });
  // As on another machine.
  fs.rmSync(records, { recursive: true });
  restart();
  expect(await missing()).toEqual([['lab/b.txt'], ['lab/late.txt']]);

  const output = join(folder, 'report.html');
  await ask('report', { ...(await view()), format: 'html', output });
  expect(fs.readFileSync(output, 'utf8')).toMatch(
    /keep the originals of 2 paths.*Every file in it.*lab\/late\.txt/s,
  );

  await add(lab);
  expect(await missing()).toEqual([[], []]);
});

test('a folder whose links were followed is compared the same way', async () => {
  needs('links');
  const { ask, pack, folder, lab } = session(FILES);
  fs.writeFileSync(join(folder, 'annexed'), 'data');
  fs.symlinkSync('../annexed', join(lab, 'link'));
  const view = await pack(planOf(lab, { followLinks: true }));
  expect((await ask('verify', { ...view, against: [lab] })).comparison).toMatchObject({
    identical: 3,
    changed: { total: 0 },
  });
});

test('a report that cannot be written says why in plain words', async () => {
  const { ask, pack, lab } = session(FILES);
  await expect(ask('report', { ...(await pack()), format: 'csv', output: lab })).rejects.toThrow(
    `Cannot write ${lab}: illegal operation on a directory.`,
  );
  expect(fs.readdirSync(join(lab, '..')).sort()).toEqual(['lab', 'lab.cfa', 'records']);
});

test('an Add that meets damage takes back the checks of the files that it did not read', async () => {
  const { add, lab, pack, rotAfterCheck, summary } = session({ a: noise(3000), b: noise(3000, 2) });
  await pack();
  await rotAfterCheck(inverted(3000, 2000));
  fs.rmSync(join(lab, 'b'));
  expect(await add(lab)).toMatchObject({ added: 1 });
  expect(await summary()).toMatchObject({ doubted: true, checks: { identical: 0 } });
});

test.each(['verify', 'restore'] as const)(
  'a %s that is cancelled after it has met damage takes back the checks',
  async (name) => {
    const app = session({ a: noise(100_000), b: noise(100_000, 2) });
    await app.pack();
    await app.rotAfterCheck(inverted(50_000, 1));
    const request = { ...(await app.view()), target: join(app.folder, 'out'), force: false };
    const cancel = new AbortController();
    const { advance } = Runtime.prototype;
    const spy = vi.spyOn(Runtime.prototype, 'advance');
    spy.mockImplementation(function (this: Runtime, bytes, files) {
      if (this.doneBytes + (bytes ?? 0) > 150_000) cancel.abort();
      return advance.call(this, bytes, files);
    });
    const job = app.ask(name, request, undefined, undefined, cancel.signal);
    await expect(job.finally(() => spy.mockRestore())).rejects.toMatchObject({ kind: 'cancelled' });
    app.restart();
    expect(await app.summary()).toMatchObject({ doubted: true, checks: { identical: 0 } });
  },
);

test.skipIf(ON_WINDOWS)('damage that is found through a link shows under every name', async () => {
  const { archive, ask, folder, pack, rotAfterCheck, summary } = session({ a: noise(100_000) });
  const view = await pack();
  await rotAfterCheck(inverted(50_000, 1));
  const link = join(folder, 'link.cfa');
  fs.symlinkSync(archive, link);
  await ask('verify', { ...view, archive: link });
  expect(await summary()).toMatchObject({ archive, damaged: true });
});

test('damage that another read meets during an Add outlasts it', async () => {
  const { archive, ask, folder, pack, rotAfterCheck, summary } = session({ a: noise(100_000) });
  const view = await pack();
  await rotAfterCheck(inverted(50_000, 1));
  const { advance } = Runtime.prototype;
  const spy = vi.spyOn(Runtime.prototype, 'advance');
  onTestFinished(() => spy.mockRestore());
  let read: Promise<void> | undefined;
  spy.mockImplementation(async function (this: Runtime, bytes, files) {
    // As a program does that reads the mounted folder.
    if (fs.statSync(archive).mtimeMs > 1e12)
      await (read ??= expect(ask('prove', { ...view, path: 'lab/a' })).rejects.toMatchObject({
        kind: 'damage',
      }));
    return advance.call(this, bytes, files);
  });
  const more = planOf(writeTree(join(folder, 'more'), { b: 'new' }));
  await ask('add', { ...more, archive, replace: false, resume: false });
  expect(read).toBeDefined();
  expect(await summary()).toMatchObject({ commit: 2, doubted: true, checks: { identical: 0 } });
});
