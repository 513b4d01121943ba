import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { hasFaultyIndex, verdictOf } from '../../src/renderer/screens/archive/verdict.js';
import { protect } from '../../src/engine/index.js';
import * as entryLimit from '../../src/engine/runtime/entry-limit.js';
import { diskStorage } from '../../src/engine/store/storage.js';
import { flipByte, noise, writeTree } from '../support/files.js';
import { KIB, PART_BYTES, partsIn, subjects } from '../support/sets.js';
import { fullDriveAt, systemError } from '../support/storage.js';
import { allOf, BY_PATH, planOf, session } from './session.js';

const ALL_MATCHED = { tone: 'good', text: 'Every file was restored and matched.' };
const [FIRST, LAST] = ['lab/sub-10/run-0.bin', 'lab/sub-13/run-0.bin'];

/** A set of four subjects in two parts, unless there are other files. */
async function setSession(files = subjects(4), parity = 0) {
  const app = session(files, PART_BYTES);
  const { archive, ask, folder, lab, summary } = app;
  const packing = { output: archive, partSize: PART_BYTES, force: false, resume: false } as const;
  await ask('pack', { ...planOf(lab), ...packing, parity });
  return {
    ...app,
    parts: partsIn(archive) as [string, string, ...string[]],
    verdict: async () => verdictOf(await summary()),
    states: async () => (await summary()).set!.parts.map(({ status }) => status),
    sendAway: (name: string) => fs.renameSync(join(archive, name), join(folder, name)),
    bringBack: (name: string) => fs.renameSync(join(folder, name), join(archive, name)),
    recall: (name: string) => fs.copyFileSync(join(folder, name), join(archive, name)),
  };
}

test('the verdict lapses for the files of a part that goes or changes, and for no others', async () => {
  const app = await setSession();
  const { ask, parts, restart, sendAway, states, statuses, summary, verdict, view } = app;
  expect(await verdict()).toEqual(ALL_MATCHED);

  sendAway(parts[1]);
  restart();
  expect(await summary()).toMatchObject({ damaged: false, absent: { names: [parts[1]] } });
  expect((await verdict()).text).toBe('6 files lie in parts that are not here.');
  expect(await statuses()).toMatchObject({ [FIRST]: 'identical', [LAST]: 'absent' });

  await ask('verify', await view());
  expect(await states()).toEqual(['whole', 'missing']);
  expect((await verdict()).text).toContain('until the missing parts are back');

  app.recall(parts[1]);
  expect(await summary()).toMatchObject({ damaged: false, absent: null, protection: null });
  expect((await verdict()).text).toBe('6 files not checked here yet.');
  await ask('verify', { ...(await view()), against: [app.lab] });
  expect(await verdict()).toEqual(ALL_MATCHED);

  flipByte(join(app.archive, parts[0]), 20 * KIB);
  expect(await states()).toEqual(['unchecked', 'whole']);
  await ask('verify', await view());
  sendAway(parts[1]);
  expect(await states()).toEqual(['damaged', 'absent']);
  expect(await verdict()).toMatchObject({ tone: 'bad' });
});

test('reads name the parts to recall, and take no check back', async () => {
  const { ask, bringBack, folder, parts, sendAway, verdict, view } = await setSession();
  sendAway(parts[1]);
  const shown = await view();
  const absent = { names: [parts[1]] };
  const of = (search: string) => ({ ...shown, selection: allOf({ search }) });
  expect(await ask('absentParts', of('sub-10'))).toBeNull();
  expect(await ask('absentParts', of('sub-13'))).toMatchObject({ ...absent, files: 3 });

  const { rows } = await ask('rows', { ...shown, query: BY_PATH, offset: 0 });
  const partsOf = async (path: string) => {
    const { id } = rows.find((row) => row.path === path)!;
    return (await ask('detail', { ...shown, query: BY_PATH, id })).parts;
  };
  expect([await partsOf('lab'), await partsOf(LAST)]).toEqual([parts, [parts[1]]]);

  const zip = { format: 'zip', followLinks: false, skipOwners: false, plain: true } as const;
  const output = join(folder, 'out');
  for (const refused of [
    () => ask('inspect', { ...shown, path: LAST }),
    () => ask('openCopy', { ...shown, path: LAST }),
    () => ask('export', { ...shown, ...zip, output }),
    () => ask('protect', { ...shown, parity: 5 }),
  ])
    await expect(refused()).rejects.toMatchObject({ kind: 'absent', absent });
  expect(await ask('previewRemoval', of('sub-13'))).toMatchObject({ rewritten: 1, absent });
  expect(await ask('export', { ...of('sub-10'), ...zip, output })).toMatchObject({ files: 3 });
  for (const format of ['csv', 'md5sum'] as const)
    expect(await ask('report', { ...shown, format, output })).toMatchObject({
      damaged: false,
      absent,
    });
  const restored = await ask('restore', { ...shown, target: join(folder, 'to'), force: false });
  expect(restored).toMatchObject({ files: 6, absent, failed: { total: 0 }, damage: { total: 0 } });

  bringBack(parts[1]);
  expect(await verdict()).toEqual(ALL_MATCHED);
});

test('a change vouches only for the parts that it has written', async () => {
  const app = await setSession();
  const { add, ask, erase, folder, parts, states, statuses, verdict, view } = app;
  app.sendAway(parts[1]);
  await add(app.lab);
  expect((await app.summary()).changed.total).toBe(0);
  await add(writeTree(join(folder, 'more'), { a: 'new' }));
  await erase('sub-11');
  app.recall(parts[1]);
  expect(await states()).toEqual(['whole', 'unchecked', 'whole']);
  expect(await statuses()).toMatchObject({ [FIRST]: 'identical', [LAST]: 'unchecked' });

  await ask('verify', await view());
  await ask('protect', { ...(await view()), parity: 5 });
  expect(await verdict()).toEqual(ALL_MATCHED);
  await ask('report', { ...(await view()), format: 'html', output: join(folder, 'lab.html') });
  expect(fs.readFileSync(join(folder, 'lab.html'), 'utf8')).toContain('sub-10');
});

test('a damaged set is repaired into a new one', async () => {
  const { archive, ask, folder, parts, summary, view } = await setSession(subjects(3), 10);
  flipByte(join(archive, parts[0]), 20 * KIB);
  await ask('verify', await view());
  expect((await summary()).protection).toMatchObject({ mendable: true });
  const output = join(folder, 'mended.cfs');
  expect(await ask('repair', { archive, output })).toMatchObject({ whole: true });
  expect(verdictOf(await ask('open', { archive: output }))).toEqual(ALL_MATCHED);
  expect((await summary()).damaged).toBe(true);
});

test('an encrypted copy takes keys, and its lost index is rebuilt once it is unlocked', async () => {
  const { ask, folder, restart, view } = await setSession();
  const [archive, keyFile] = [join(folder, 'secret.cfs'), join(folder, 'key.txt')];
  const { recipient } = await ask('saveRecoveryKey', { output: keyFile, sources: [] });
  await ask('encrypt', {
    ...(await view()),
    output: archive,
    keys: { passphrase: 'p', recipient },
  });
  const { commit, digest } = await ask('open', { archive });
  const held = await ask('keys', { archive, commit, digest });
  const remove = held.filter(({ type }) => type === 'passphrase').map(({ name }) => name);
  await ask('changeKeys', { archive, commit, digest, addRecipients: [], remove });
  expect(verdictOf(await ask('open', { archive }))).toEqual(ALL_MATCHED);

  fs.rmSync(join(archive, 'index.cfi'));
  restart();
  await expect(ask('open', { archive })).rejects.toMatchObject({ needsIndex: true });
  await expect(ask('reindex', { archive, force: false })).rejects.toMatchObject({ kind: 'locked' });
  await ask('unlock', { path: archive, of: 'parts', secret: { keyFile } });
  await ask('reindex', { archive, force: false });
  expect(await ask('open', { archive })).toMatchObject({ files: 12, checkup: null });
});

test.each([
  ['emptied', () => Buffer.alloc(0)],
  ['overwritten', ({ length }: Buffer) => noise(length)],
])('an index that was %s is offered to be rebuilt', async (_how, harm) => {
  const { archive, ask, summary } = await setSession(subjects(1));
  const index = join(archive, 'index.cfi');
  fs.writeFileSync(index, harm(fs.readFileSync(index)));
  await expect(summary()).rejects.toMatchObject({ needsIndex: true });
  await ask('reindex', { archive, force: false });
  expect((await summary()).files).toBe(3);
});

test('an index that is cut short opens, and is told from a damaged part', async () => {
  const { archive, summary } = await setSession(subjects(1));
  fs.truncateSync(join(archive, 'index.cfi'), 700);
  expect(hasFaultyIndex(await summary())).toBe(true);
});

test('a part alone names its set and its pieces, and gives no leave to delete', async () => {
  const { archive: set, ask, parts } = await setSession({ large: Buffer.from(noise(200 * KIB)) });
  const archive = join(set, parts.at(-1)!);
  const { commit, digest } = await ask('open', { archive });
  await ask('verify', { archive, commit, digest });
  const summary = await ask('open', { archive });
  expect(summary).toMatchObject({ setFolder: set, partOf: { pieces: [{ path: 'lab/large' }] } });
  expect(verdictOf(summary).tone).toBe('warn');
});

test('a set that the window has no room for is refused in words', async () => {
  const { restart, summary, verdict } = await setSession();
  restart();
  vi.spyOn(entryLimit, 'roomForEntries').mockReturnValueOnce(10);
  await expect(summary()).rejects.toThrow('It holds 17 files and folders, and the window has room');
  expect(await verdict()).toEqual(ALL_MATCHED);
});

test('a Remove that is cut short after its index is shown, and can be finished', async () => {
  const app = await setSession({ 'Jane Doe': Buffer.from('one'), other: Buffer.from('two') });
  const { archive, ask, erase, parts, recorded, restart, summary, view } = app;
  await ask('verify', { ...(await view()), against: [writeTree(app.lab, { 'Jane Doe': 'new' })] });
  fullDriveAt(/index\.cfi/);
  await expect(erase('jane')).rejects.toThrow('no space');
  restart();
  expect(await summary()).toMatchObject({ files: 2, oldParts: { total: 0 } });
  expect(recorded()).toContain('Jane Doe');

  const { remove } = diskStorage;
  const failing = vi.spyOn(diskStorage, 'remove').mockImplementation((path) => {
    if (path.endsWith(parts[0])) throw systemError('EIO');
    remove(path);
  });
  await expect(erase('jane').finally(() => failing.mockRestore())).rejects.toThrow('changed');
  restart();
  expect(await summary()).toMatchObject({ files: 1, oldParts: { rows: parts } });
  expect(recorded()).not.toContain('Jane Doe');

  await ask('verify', await view());
  await ask('clearOldParts', await view());
  expect((await summary()).oldParts.total).toBe(0);
  expect(fs.readdirSync(archive)).toHaveLength(2);
  expect(await app.verdict()).toEqual(ALL_MATCHED);
});

test('Remove erases a name from the records that a set had before its parts were written again', async () => {
  const app = await setSession({ 'Jane Doe': Buffer.from('one'), other: Buffer.from('two') });
  const { archive, ask, erase, recorded, view } = app;
  await ask('verify', { ...(await view()), against: [writeTree(app.lab, { 'Jane Doe': 'new' })] });
  await ask('protect', { ...(await view()), parity: 5 });
  await protect(archive, 10);
  expect(recorded()).toContain('Jane Doe');
  await erase('jane');
  expect(recorded()).not.toContain('Jane Doe');
});

/** Harms a part as a failing disk would: with no change of its times. */
async function rottingSet() {
  const app = await setSession();
  const paths = app.parts.map((name) => join(app.archive, name));
  const setTimes = (path: string) => fs.utimesSync(path, 1e9, 1e9);
  paths.forEach(setTimes);
  await app.ask('verify', await app.view());
  function rot(at: number) {
    flipByte(paths[at]!, 20 * KIB);
    setTimes(paths[at]!);
  }
  return { ...app, part: paths[0]!, rot };
}

test.each(['verify', 'restore'] as const)(
  'damage that a %s meets in a part alone counts for its set, and the other way round',
  async (name) => {
    for (const isMetAlone of [true, false]) {
      const { archive: set, ask, folder, part, rot } = await rottingSet();
      await ask('verify', await ask('open', { archive: part }));
      rot(0);
      const [read, other] = isMetAlone ? [part, set] : [set, part];
      const { archive, commit, digest } = await ask('open', { archive: read });
      await ask(name, { archive, commit, digest, target: join(folder, 'to'), force: false });
      expect(await ask('open', { archive: other })).toMatchObject({ checks: { identical: 0 } });
    }
  },
);

test('a part that Verify has missed does not shield the checks of the others', async () => {
  const { ask, folder, parts, rot, sendAway, states, summary, view } = await rottingSet();
  sendAway(parts[1]);
  await ask('verify', await view());
  rot(0);
  await ask('restore', { ...(await view()), target: join(folder, 'to'), force: false });
  expect(await states()).toEqual(['unchecked', 'missing']);
  expect((await summary()).checks).toMatchObject({ identical: 0, damaged: 6 });
});

test('Remove erases the copies and records that were made from a part alone', async () => {
  const app = await setSession({ 'Jane Doe': Buffer.from('one'), other: Buffer.from('two') });
  const { ask, erase, parts, recorded } = app;
  const { archive, commit, digest } = await ask('open', { archive: join(app.archive, parts[0]) });
  const against = [writeTree(app.lab, { 'Jane Doe': 'new' })];
  await ask('verify', { archive, commit, digest, against });
  const { location } = await ask('openCopy', { archive, commit, digest, path: 'lab/Jane Doe' });
  expect(recorded()).toContain('Jane Doe');
  await erase('jane');
  expect([fs.existsSync(location), recorded().includes('Jane Doe')]).toEqual([false, false]);
});
