// Parts that lie in a set, but that its index does not list.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { WorkFolder, indexDigestIn } from '../../../src/engine/archive/set/work-folder.js';
import {
  add,
  encrypt,
  exportFiles,
  extract,
  protect,
  reindex,
  remove,
  repair,
  verify,
} from '../../../src/engine/index.js';
import { QUICK } from '../../support/changed-sets.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { KIB, filesOfSet, packedSet, partsIn } from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';
import { pathsIn, savedIndex } from '../../support/mixed-up-sets.js';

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
