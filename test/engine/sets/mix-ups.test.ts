// A set's folder as people leave it: with an old index, other parts, other files and other names.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { WorkFolder, indexDigestIn } from '../../../src/engine/archive/set/work-folder.js';
import {
  add,
  cat,
  encrypt,
  exportFiles,
  extract,
  finishJob,
  keys,
  list,
  pack,
  planPack,
  planVerify,
  protect,
  reindex,
  remove,
  repair,
  runShares,
  verify,
  type KeyOptions,
} from '../../../src/engine/index.js';
import { receive } from '../../../src/receiver/receive.js';
import { QUICK, expectSoundSet } from '../../support/changed-sets.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { needs } from '../../support/platform.js';
import { KIB, PART_BYTES, filesOfSet, labFor, packedSet, partsIn } from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const AS_SET = { ...QUICK, partSize: PART_BYTES };
const pathsIn = async (set: string) => (await list(set)).entries.map(({ path }) => path);
const modeOf = (...path: string[]) => fs.statSync(join(...path)).mode & 0o777;

/** Returns a function that puts the index back as it is now. */
function savedIndex(set: string) {
  const bytes = fs.readFileSync(join(set, 'index.cfi'));
  return () => fs.writeFileSync(join(set, 'index.cfi'), bytes);
}

describe('an index that is older than its parts', () => {
  it('is not changed, and repair keeps the later parts', async () => {
    const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
    const putBack = savedIndex(set);
    await add(set, [writeTree(source, { a: 'two', b: 'new' })], { ...QUICK, replace: true });
    const whole = filesOfSet(set);
    putBack();
    expect(await verify(set)).toMatchObject({
      damage: [{ what: expect.stringContaining('the index is older') }],
      protection: { mendable: false },
    });
    await expect(remove(set, ['lab/a'])).rejects.toThrow('older than some of its parts');
    await repair(set, join(folder, 'copy'), QUICK);
    expect(filesOfSet(join(folder, 'copy'))).toEqual(whole);
  });

  it('gives no copy without the later parts, where there is no key', async () => {
    const { key, recipient } = await keyPair(scratchFolder());
    const { set, source, folder } = await packedSet({}, { ...QUICK, recipients: [recipient] });
    const putBack = savedIndex(set);
    await add(set, [writeTree(source, { b: 'new' })], key);
    putBack();
    await expect(repair(set, join(folder, 'copy'), QUICK)).rejects.toThrow('the index is older');
  });

  it('does not cost the parts of a removal that was killed at its end', async () => {
    const { set } = await packedSet({ a: 'one', b: 'two' }, QUICK);
    const [putBack, [old]] = [savedIndex(set), partsIn(set)];
    const storage = watchedStorage(() => {
      if (!partsIn(set).includes(old!)) throw systemError('EIO');
    });
    await expect(remove(set, ['lab/a'], { storage })).rejects.toThrow();
    putBack();
    await expect(remove(set, ['lab/a'])).rejects.toThrow('older than some of its parts');
    await reindex(set);
    expect(await pathsIn(set)).toEqual(['lab', 'lab/b']);
  });
});

describe.each(['plain', 'encrypted'])('a part that the index does not list: %s', (kind) => {
  const NEEDED = 'may hold what no other part does';

  async function lab(files: Parameters<typeof packedSet>[0] = { a: 'one' }) {
    const { key = QUICK } = kind === 'encrypted' ? await keyPair(scratchFolder()) : {};
    const packed = await packedSet(files, { ...QUICK, ...key });
    const strayText = async () =>
      (await verify(packed.set, key)).damage.find(({ what }) => what.includes('is stray'))?.what;
    return { ...packed, key, strayText, copy: join(packed.folder, 'copy') };
  }

  it('is left out of no copy, and a restore tells of it', async () => {
    const { set, source, folder, key, copy } = await lab();
    const putBack = savedIndex(set);
    await add(set, [writeTree(source, { b: 'new' })], key);
    putBack();
    const { recipient } = await keyPair(scratchFolder());
    if (kind === 'plain')
      await expect(encrypt(set, copy, { recipients: [recipient] })).rejects.toThrow(NEEDED);
    await expect(exportFiles(set, `${copy}.cfa`, key)).rejects.toThrow(NEEDED);
    for (const { warnings } of [
      await exportFiles(set, `${copy}.cfa`, { ...key, paths: ['lab/a'] }),
      await extract(set, join(folder, 'out'), key),
    ])
      expect(warnings).toEqual([expect.stringContaining(NEEDED)]);
  });

  it('is kept if another copy of the set has added it', async () => {
    const { set, folder, key, copy, strayText } = await lab();
    const other = join(folder, 'other.cfs');
    fs.cpSync(set, other, { recursive: true });
    await add(set, [writeTree(join(folder, 'mine'), { b: 'two' })], key);
    await add(other, [writeTree(join(folder, 'theirs'), { c: 'three' })], key);
    const theirs = partsIn(other)[1]!;
    fs.copyFileSync(join(other, theirs), join(set, theirs));
    expect(await strayText()).toContain(NEEDED);
    expect((await repair(set, copy, key)).ok).toBe(false);
    expect(partsIn(copy)).toContain(theirs);
  });

  it('is taken back under any name', async () => {
    const { set, source, key, copy, strayText } = await lab();
    await add(set, [writeTree(source, { b: 'new' })], key);
    const whole = partsIn(set);
    fs.renameSync(join(set, whole[1]!), join(set, `${whole[1]}.1`));
    expect(await strayText()).toContain(NEEDED);
    fs.rmSync(join(set, 'index.cfi'));
    expect((await repair(set, copy, key)).ok).toBe(true);
    expect(partsIn(copy)).toEqual(whole);
  });

  it('is spare only while all that came of it is there', async () => {
    const files = { a: noise(50 * KIB), b: noise(50 * KIB, 2) };
    const { set, key, copy, strayText } = await lab(files);
    const old = join(set, partsIn(set)[0]!);
    const bytes = fs.readFileSync(old);
    await protect(set, 50, key);
    const heirs = partsIn(set);
    fs.writeFileSync(old, bytes);
    expect(await strayText()).not.toContain(NEEDED);
    expect(await repair(set, copy, key)).toMatchObject({ ok: true, mendedParts: [] });
    fs.rmSync(join(set, heirs[1]!));
    expect(await strayText()).toContain(NEEDED);
    await reindex(set, { ...key, force: true });
    expect(await strayText()).toContain(NEEDED);
  });

  it.each(['with', 'without'])(
    'outlasts a repair %s an index if its heir is ruined',
    async (how) => {
      const { set, key, copy, strayText } = await lab({
        a: noise(80 * KIB),
        b: noise(80 * KIB, 2),
      });
      const old = partsIn(set);
      const bytes = old.map((name) => fs.readFileSync(join(set, name)));
      await protect(set, 8, key);
      for (const [at, name] of partsIn(set).entries()) {
        const heir = fs.readFileSync(join(set, name));
        fs.writeFileSync(join(set, name), heir.fill(0, 5000, at === 0 ? 50_000 : 5010));
      }
      old.forEach((name, at) => fs.writeFileSync(join(set, name), bytes[at]!));
      expect(await strayText()).toContain(NEEDED);
      if (how === 'without') fs.rmSync(join(set, 'index.cfi'));
      expect((await repair(set, copy, key)).ok).toBe(false);
      expect(partsIn(copy).filter((name) => old.includes(name))).toEqual([old[0]]);
    },
  );

  it.each(['before', 'after'])(
    'outlasts a crash %s the new index if its twin is ruined',
    async (when) => {
      const files = { a: noise(80 * KIB), b: noise(80 * KIB, 2) };
      const { set, folder, key, copy } = await lab(files);
      const [old, crashed] = [partsIn(set), join(folder, 'crashed.cfs')];
      const index = () => fs.readFileSync(join(set, 'index.cfi'));
      const before = index();
      const storage = watchedStorage(() => {
        const isDue = when === 'before' ? partsIn(set).length === 4 : !index().equals(before);
        if (isDue && !fs.existsSync(crashed)) fs.cpSync(set, crashed, { recursive: true });
      });
      await protect(set, 8, { ...key, storage });
      const [listed, left] = when === 'before' ? [old, partsIn(set)] : [partsIn(set), old];
      for (const [at, name] of listed.entries()) {
        const bytes = fs.readFileSync(join(crashed, name));
        fs.writeFileSync(join(crashed, name), bytes.fill(0, 5000, at === 0 ? 50_000 : 5010));
      }
      const more = writeTree(join(folder, 'more'), { c: 'new' });
      await expect(add(crashed, [more], key)).rejects.toThrow('the only good copy');
      expect(partsIn(crashed)).toHaveLength(4);
      const { parts } = await verify(crashed, key);
      expect(parts?.filter(({ status }) => status === 'stray')).toMatchObject([{ name: left[0] }]);
      const expectKept = async () => {
        expect((await repair(crashed, copy, key)).ok).toBe(false);
        expect(partsIn(copy)).toEqual([...listed, left[0]].sort());
        fs.rmSync(copy, { recursive: true });
      };
      await expectKept();
      fs.rmSync(join(crashed, 'index.cfi'));
      await expectKept();
    },
  );

  it('is not cleared away after a crash while only a sibling of its forerunner is here', async () => {
    const { set, folder, key } = await lab({ a: noise(50 * KIB), b: noise(50 * KIB, 2) });
    await protect(set, 50, key);
    const [old, crashed] = [partsIn(set), join(folder, 'crashed.cfs')];
    const storage = watchedStorage(() => {
      if (partsIn(set).length > old.length && !fs.existsSync(crashed))
        fs.cpSync(set, crashed, { recursive: true });
    });
    const { rewritten } = await remove(set, ['lab/b'], { ...key, storage });
    expect(rewritten.length).toBeLessThan(old.length);
    fs.rmSync(join(crashed, rewritten[0]!.name));
    await expect(protect(crashed, 1, key)).rejects.toThrow('the only copy');
  });

  it('outlasts a crash if the index and its forerunner are lost', async () => {
    const { set, source, folder, key, copy } = await lab();
    await add(set, [writeTree(source, { b: 'new' })], key);
    const [old, crashed] = [partsIn(set), join(folder, 'crashed.cfs')];
    const storage = watchedStorage(() => {
      if (partsIn(set).length === 4 && !fs.existsSync(crashed))
        fs.cpSync(set, crashed, { recursive: true });
    });
    await protect(set, 8, { ...key, storage });
    const twin = partsIn(set)[1]!;
    for (const name of ['index.cfi', old[1]!]) fs.rmSync(join(crashed, name));
    expect((await repair(crashed, copy, key)).ok).toBe(false);
    expect(partsIn(copy)).toEqual([old[0], twin]);
    await expect(reindex(crashed, key)).rejects.toThrow(`${old[1]} is missing`);
    await reindex(crashed, { ...key, force: true });
    await expect(protect(crashed, 1, key)).rejects.toThrow(NEEDED);
    expect(partsIn(crashed)).toContain(twin);
  });

  it.each([0, 1])(
    'is missed after a crash that wrote %i others, if the index is lost',
    async (written) => {
      const { set, source, folder, key, copy } = await lab();
      await add(set, [writeTree(source, { b: 'new' })], key);
      const [old, crashed] = [partsIn(set), join(folder, 'crashed.cfs')];
      const storage = watchedStorage(() => {
        const isDue = partsIn(set).length === old.length + written && new WorkFolder(set).claim;
        if (isDue && !fs.existsSync(crashed)) fs.cpSync(set, crashed, { recursive: true });
      });
      await protect(set, 8, { ...key, storage });
      for (const name of ['index.cfi', old[1]!]) fs.rmSync(join(crashed, name));
      await expect(repair(crashed, copy, key)).rejects.toThrow(`${old[1]} is missing`);
      await expect(reindex(crashed, key)).rejects.toThrow(`${old[1]} is missing`);
    },
  );

  it.each(['lost', 'cut short'])(
    'is taken in if its add had counted before a crash, and the index is %s',
    async (how) => {
      const { set, source, folder, key, copy } = await lab();
      const [before, crashed] = [indexDigestIn(set), join(folder, 'crashed.cfs')];
      const { size } = fs.statSync(join(set, 'index.cfi'));
      const storage = watchedStorage(() => {
        if (indexDigestIn(set) !== before && !fs.existsSync(crashed))
          fs.cpSync(set, crashed, { recursive: true });
      });
      await add(set, [writeTree(source, { b: 'new' })], { ...key, storage });
      expect(await verify(crashed, { ...key, against: [source] })).toMatchObject({ ok: true });
      if (how === 'lost') fs.rmSync(join(crashed, 'index.cfi'));
      else fs.truncateSync(join(crashed, 'index.cfi'), size);
      expect(await repair(crashed, copy, key)).toMatchObject({ ok: true, commit: 2 });
      expect(await reindex(crashed, key)).toMatchObject({ commit: 2 });
      await protect(crashed, 1, key);
      expect(partsIn(crashed)).toHaveLength(2);
    },
  );

  it('is not what macOS keeps beside a part', async () => {
    const { set, source, key } = await lab();
    writeTree(set, { [`._${partsIn(set)[0]}`]: '\0\x05\x16\x07' });
    await add(set, [writeTree(source, { b: 'new' })], key);
    expect((await verify(set, key)).ok).toBe(true);
  });

  it('is not cleared away after a crash while its heir is away', async () => {
    const { set, folder, key } = await lab({ a: 'one', b: 'two' });
    const [old] = partsIn(set) as [string];
    const index = () => fs.readFileSync(join(set, 'index.cfi'));
    const before = index();
    const storage = watchedStorage(() => {
      if (!index().equals(before)) throw systemError('EIO');
    });
    await expect(remove(set, ['lab/a'], { ...key, storage })).rejects.toThrow();
    const heir = partsIn(set).find((name) => name !== old)!;
    fs.renameSync(join(set, heir), join(folder, heir));
    await expect(protect(set, 1, key)).rejects.toThrow('the only copy');
    expect(partsIn(set)).toEqual([old]);
    fs.renameSync(join(folder, heir), join(set, heir));
    await protect(set, 5, key);
    expect(partsIn(set)).not.toContain(old);
  });
});

describe('two copies of a set', () => {
  it('lose no commit when only its part with a new key has been sent', async () => {
    const [kept, gone] = [await keyPair(scratchFolder()), await keyPair(scratchFolder())];
    const { key } = kept;
    const recipients = [kept.recipient, gone.recipient];
    const files = { a: noise(80 * KIB), b: noise(80 * KIB, 2) };
    const { set, source, folder } = await packedSet(files, { ...QUICK, recipients });
    await add(set, [writeTree(source, { c: 'new' })], key);
    const store = join(folder, 'store.cfs');
    fs.cpSync(set, store, { recursive: true });
    await keys(set, { ...key, remove: [gone.recipient] });
    const send = (name: string) => fs.copyFileSync(join(set, name), join(store, name));
    send(partsIn(set).at(-1)!);
    await expect(reindex(store, key)).rejects.toThrow('another key');
    fs.rmSync(join(store, 'index.cfi'));
    await expect(reindex(store, key)).rejects.toThrow('another key');
    partsIn(set).forEach(send);
    await reindex(store, key);
    expect((await list(store, key)).entries.map(({ path }) => path)).toContain('lab/c');
  });

  it('do not bring back what each has erased', async () => {
    const { source, set, folder } = labFor({ a: 'one', b: 'two' });
    await pack([join(source, 'a'), join(source, 'b')], set, AS_SET);
    const other = join(folder, 'other.cfs');
    fs.cpSync(set, other, { recursive: true });
    await remove(set, ['a']);
    await remove(other, ['b']);
    const [theirs] = partsIn(other) as [string];
    fs.copyFileSync(join(other, theirs), join(set, theirs));
    expect((await reindex(set)).passedOver).toMatchObject([{ name: theirs }]);
    expect(await pathsIn(set)).toEqual(['b']);
    fs.rmSync(join(set, 'index.cfi'));
    await expect(reindex(set)).rejects.toThrow('changed in different ways');
    const said: string[] = [];
    const say = (line: string) => void said.push(line);
    expect(receive(['list', set], { log: say, error: say })).toBe(1);
    expect(said.join()).toContain('nothing says whether');
  });

  it('stay apart where one is made of hard links', async () => {
    const { key, recipient } = await keyPair(scratchFolder());
    const { set, source } = await packedSet({ a: 'one' }, { ...QUICK, recipients: [recipient] });
    const addRecipients = [(await keyPair(scratchFolder())).recipient];
    for (const change of [
      () => add(set, [writeTree(source, { b: 'new' })], key),
      () => keys(set, { ...key, addRecipients }),
    ]) {
      const snapshot = scratchFolder();
      for (const name of fs.readdirSync(set)) fs.linkSync(join(set, name), join(snapshot, name));
      const before = filesOfSet(snapshot);
      await change();
      expect(filesOfSet(snapshot)).toEqual(before);
    }
    expect(await verify(set, key)).toMatchObject({ ok: true, commit: 3 });
  });
});

describe('what else lies in and beside a set', () => {
  it('is kept, though its folder is named as a job names its own', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    const before = filesOfSet(writeTree(set, { 'unfinished/thesis': 'text' }));
    for (const change of [
      () => reindex(set),
      () => add(set, [source]),
      () => remove(set, ['lab/a']),
      () => pack([source], set, { ...AS_SET, force: true }),
    ])
      await expect(change()).rejects.toThrow('is in the way');
    expect(filesOfSet(set)).toEqual(before);
  });

  it('outlasts a pack that replaces the set', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    const other = await packedSet({ b: 'two' }, QUICK);
    const [theirs] = partsIn(other.set) as [string];
    fs.copyFileSync(join(other.set, theirs), join(set, theirs));
    const { warnings } = await pack([source], set, { ...AS_SET, force: true });
    expect(warnings).toEqual([expect.stringContaining(theirs)]);
    expect((await verify(set)).ok).toBe(true);
    fs.rmSync(set, { recursive: true });
    await pack([source], set, { ...AS_SET, force: true });
    expect(fs.readdirSync(`${set}.replaced`)).toEqual([theirs]);
  });

  it('is not taken into a new set', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    fs.rmSync(join(set, 'index.cfi'));
    fs.renameSync(set, `${set}.partial`);
    await expect(pack([source], set, AS_SET)).rejects.toThrow('that no job accounts for');
    expect(partsIn(`${set}.partial`)).toHaveLength(1);
  });

  it('is named by a repair that leaves it out', async () => {
    const { set, folder } = await packedSet({ a: 'one' }, QUICK);
    const { warnings } = await repair(writeTree(set, { README: 'text' }), join(folder, 'copy'));
    expect(warnings).toEqual([expect.stringContaining('README')]);
  });
});

it('an index that was rebuilt by force forgets no part, and takes one back when it comes', async () => {
  const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
  for (const name of ['b', 'c']) await add(set, [writeTree(source, { [name]: 'new' })], QUICK);
  const [whole, [, second, third]] = [filesOfSet(set), partsIn(set) as [string, string, string]];
  for (const name of [second, third]) fs.renameSync(join(set, name), join(folder, name));
  const missing = async () => (await reindex(set, { force: true })).omitted.map(({ path }) => path);
  expect(await missing()).toEqual(['lab/b', 'lab/c']);
  await expect(reindex(set)).rejects.toThrow(`Part ${second} is missing`);
  fs.renameSync(join(folder, second), join(set, second));
  expect(await missing()).toEqual(['lab/c']);
  fs.renameSync(join(folder, third), join(set, third));
  await repair(set, join(folder, 'copy'), QUICK);
  expect(filesOfSet(join(folder, 'copy'))).toEqual(whole);
});

describe('a part that was away when the index was rebuilt', () => {
  /** Returns a function that brings it back. */
  async function reindexWithout(set: string, name: string, key: KeyOptions = {}) {
    const away = join(scratchFolder(), name);
    fs.renameSync(join(set, name), away);
    await reindex(set, { ...key, force: true });
    return () => fs.renameSync(away, join(set, name));
  }

  it('is taken back after an add, though it was all of the last commit', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    await add(set, [writeTree(source, { b: 'two' })], QUICK);
    const bringBack = await reindexWithout(set, partsIn(set)[1]!);
    fs.rmSync(join(source, 'b'));
    await add(set, [writeTree(source, { c: 'three' })], QUICK);
    await reindex(set, { force: true });
    bringBack();
    expect(await reindex(set)).toMatchObject({ passedOver: [], omitted: [] });
    expect(await pathsIn(set)).toEqual(['lab', 'lab/a', 'lab/b', 'lab/c']);
    await expectSoundSet(set);
  });

  it('is remembered, though it holds only new permissions', async () => {
    needs('modes');
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    fs.chmodSync(join(source, 'a'), 0o600);
    await add(set, [source], QUICK);
    const name = partsIn(set)[1]!;
    await reindexWithout(set, name);
    expect((await list(set)).omitted).toMatchObject([{ path: name, missing: true }]);
    await expect(reindex(set)).rejects.toThrow(`Part ${name} is missing`);
  });

  it('is not called missing when it is back with a key that was removed', async () => {
    const [old, kept] = [await keyPair(scratchFolder()), await keyPair(scratchFolder())];
    const recipients = [old.recipient, kept.recipient];
    const { set, source } = await packedSet({ a: 'one' }, { ...QUICK, recipients });
    await add(set, [writeTree(source, { b: 'two' })], kept.key);
    const name = partsIn(set)[1]!;
    const bringBack = await reindexWithout(set, name, kept.key);
    await keys(set, { ...kept.key, remove: [old.recipient] });
    bringBack();
    await expect(reindex(set, kept.key)).rejects.toThrow(`${name} does not have the key`);
  });

  it.each(['plain', 'encrypted'])(
    'is kept by repair, though it shares a slot: %s',
    async (kind) => {
      const pair = kind === 'encrypted' ? await keyPair(scratchFolder()) : undefined;
      const { key = { threads: 1 } } = pair ?? {};
      const files = { a: noise(50 * KIB), b: noise(50 * KIB, 2) };
      const { set, folder } = await packedSet(files, { ...QUICK, ...key });
      await protect(set, 50, key);
      const whole = partsIn(set);
      expect(whole.map((name) => name.slice(0, 14))).toEqual(['001-0001-01-01', '001-0001-01-02']);
      (await reindexWithout(set, whole[1]!, key))();
      expect((await verify(set, key)).damage[0]?.what).toContain('the index is older');
      await repair(set, join(folder, 'copy'), key);
      expect(partsIn(join(folder, 'copy'))).toEqual(whole);
      await expectSoundSet(join(folder, 'copy'), key);
      if (pair)
        await expect(repair(set, join(folder, 'keyless'), QUICK)).rejects.toThrow('index is older');
    },
  );

  it('can be erased again by its folder, which no file replaces', async () => {
    const files = { 'sub/a': noise(80 * KIB), 'sub/b': noise(80 * KIB, 2) };
    const { set, source } = await packedSet(files, QUICK);
    const bringBack = await reindexWithout(set, partsIn(set)[1]!);
    await remove(set, ['lab/sub'], QUICK);
    bringBack();
    await reindex(set);
    fs.rmSync(join(source, 'sub'), { recursive: true });
    const { omitted } = await add(set, [writeTree(source, { sub: 'a file' })], QUICK);
    expect(omitted).toMatchObject([{ path: 'lab/sub', missing: true }]);
    expect((await remove(set, ['lab/sub'], QUICK)).removed).toContain('lab/sub/b');
    expect(await pathsIn(set)).toEqual(['lab']);
  });

  it('can be erased again by its folder, though it holds only a piece', async () => {
    const { set } = await packedSet({ 'sub/a': noise(200 * KIB) }, QUICK);
    const bringBack = await reindexWithout(set, partsIn(set).at(-1)!);
    await remove(set, ['lab/sub'], QUICK);
    bringBack();
    await reindex(set, { force: true });
    expect((await remove(set, ['lab/sub'], QUICK)).removed).toEqual(['lab/sub/a']);
    await expectSoundSet(set);
  });

  it('is not taken back if a file has the name of its folder', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    await add(set, [writeTree(source, { 'sub/b': 'two' })], QUICK);
    const name = partsIn(set)[1]!;
    const bringBack = await reindexWithout(set, name);
    fs.rmSync(join(source, 'sub'), { recursive: true });
    await add(set, [writeTree(source, { sub: 'a file' })], QUICK);
    bringBack();
    await expect(reindex(set, { force: true })).rejects.toThrow(`lab/sub is a folder in ${name}`);
    expect(await pathsIn(set)).toEqual(['lab', 'lab/a', 'lab/sub']);

    // Nor if it had that name in an earlier commit only, which could then not be restored.
    const away = join(scratchFolder(), name);
    fs.renameSync(join(set, name), away);
    fs.rmSync(join(source, 'sub'));
    await add(set, [writeTree(source, { 'sub/c': 'three' })], { ...QUICK, replace: true });
    fs.renameSync(away, join(set, name));
    await expect(reindex(set)).rejects.toThrow(`lab/sub is a folder in ${name}`);
  });

  it('gets the repair data that the others were given meanwhile', async () => {
    const { set } = await packedSet({ a: noise(80 * KIB), b: noise(80 * KIB, 2) }, QUICK);
    const name = partsIn(set).at(-1)!;
    const bringBack = await reindexWithout(set, name);
    await protect(set, 20, { threads: 1 });
    bringBack();
    await reindex(set);
    const { rewritten } = await protect(set, 20, { threads: 1 });
    expect(rewritten.map((part) => part.name)).toContain(name);
  });
});

it('a removal names the folder in which a job to verify keeps the erased names', async () => {
  const { set } = await packedSet({ a: 'one', b: 'two' }, QUICK);
  const jobFolder = `${set}.verify.job`;
  await planVerify(set, { jobFolder });
  await runShares(jobFolder, { threads: 1 });
  expect((await remove(set, ['lab/a'], QUICK)).warnings).toEqual([
    expect.stringContaining(jobFolder),
  ]);
});

it('a finished job in steps does not speak for another set in its place', async () => {
  const { set, source } = labFor({ a: 'one' });
  await planPack([source], set, AS_SET);
  await runShares(`${set}.job`);
  await finishJob(`${set}.job`);
  expect((await remove(set, ['lab/a'])).warnings).toEqual([expect.stringContaining('.job')]);
  await pack([labFor({ b: 'two' }).source], set, { ...AS_SET, force: true });
  await expect(planPack([source], set, { ...AS_SET, resume: true })).rejects.toThrow(
    'already exists',
  );
});

it.each([PART_BYTES, undefined])(
  'a gzip file that is taken by its content is no longer said to be missing (part size %s)',
  async (partSize) => {
    const { set, source } = labFor({ 'x.gz': gzipSync('one') });
    const options = { ...QUICK, gzip: 'content' } as const;
    await pack([source], set, { ...options, partSize });
    await add(set, [writeTree(source, { 'x.gz': gzipSync('two'), y: 'new' })], options);
    expect((await list(set)).omitted).toMatchObject([{ path: 'lab/x' }]);
    await add(set, [source], { ...options, replace: true });
    expect((await list(set)).omitted).toEqual([]);
  },
);

it('remove says that parts which the index has lost may hold what it erases', async () => {
  const { set, source } = await packedSet({ a: 'one' }, QUICK);
  await add(set, [writeTree(source, { a: 'two' })], { ...QUICK, replace: true });
  fs.rmSync(join(set, partsIn(set)[1]!));
  await reindex(set, { force: true });
  const { warnings } = await remove(set, ['lab/a']);
  expect(warnings).toEqual([expect.stringContaining('may still hold the removed files')]);
});

describe('who may read a set', () => {
  it('is no wider after a repair, a reindex or a pack in its place', async () => {
    needs('modes');
    const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
    fs.chmodSync(set, 0o700);
    fs.chmodSync(join(set, 'index.cfi'), 0o600);
    await reindex(set);
    expect(modeOf(set, 'index.cfi')).toBe(0o600);
    await repair(set, join(folder, 'copy'), QUICK);
    await pack([source], set, { ...AS_SET, force: true });
    expect([modeOf(set), modeOf(folder, 'copy')]).toEqual([0o700, 0o700]);
  });

  it('goes by all that a part tells of', async () => {
    needs('modes');
    const { set, source } = labFor({ 'closed/name': noise(40 * KIB), 'open/notes': 'text' });
    fs.linkSync(join(source, 'closed/name'), join(source, 'open/link'));
    fs.chmodSync(join(source, 'closed'), 0o700);
    const { entries } = await pack([source], set, { ...AS_SET, shareSize: 64 * KIB });
    expect(modeOf(set, entries.find(({ path }) => path === 'lab/open/link')!.parts![0]!)).toBe(
      0o600,
    );

    const open = await packedSet({ a: 'one' }, QUICK);
    fs.chmodSync(join(open.source, 'a'), 0o600);
    await add(open.set, [open.source], QUICK);
    for (const name of [partsIn(open.set)[1]!, 'index.cfi'])
      expect(modeOf(open.set, name)).toBe(0o600);
  });
});

it('an encrypted part that has lost its catalogs is read only from journals of its own', async () => {
  const { key, recipient } = await keyPair(scratchFolder());
  const MIB = 1024 * KIB;
  const files = { 'a/run': noise(27 * MIB, 1), 'b/run': noise(27 * MIB, 2) };
  const options = { ...QUICK, mode: 'store', parity: 0, partSize: 30 * MIB } as const;
  const { set } = await packedSet(files, { ...options, recipients: [recipient] });
  const paths = partsIn(set).map((name) => join(set, name));
  const [own, other] = paths.map((path) => fs.readFileSync(path).subarray(0, 20 * MIB));
  const rangeOf = async (part: Buffer) => {
    fs.writeFileSync(paths[0]!, part);
    const range = { start: 9 * MIB, end: 9 * MIB + 9 };
    let read = Buffer.alloc(0);
    await cat(set, 'lab/a/run', (bytes) => void (read = Buffer.from(bytes)), { ...key, range });
    return read;
  };
  expect(await rangeOf(own!)).toEqual(Buffer.from(files['a/run'].subarray(9 * MIB, 9 * MIB + 9)));
  const spliced = Buffer.concat([own!.subarray(0, 4 * MIB), other!.subarray(4 * MIB)]);
  await expect(rangeOf(spliced)).rejects.toThrow('not the one that the index lists');
});
