// A job's folder may outlast the job: after a crash, or in a backup that was made while it ran.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { indexDigestIn } from '../../../src/engine/archive/set/work-folder.js';
import {
  add,
  exportFiles,
  protect,
  reindex,
  remove,
  repair,
  verify,
} from '../../../src/engine/index.js';
import { QUICK } from '../../support/changed-sets.js';
import { flipByte, noise, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { pathsIn, savedIndex } from '../../support/mixed-up-sets.js';
import { KIB, filesOfSet, packedSet, partsIn } from '../../support/sets.js';
import { watchedStorage } from '../../support/storage.js';

/** The add has ended, and its source is gone. Its folder is back as it was early on, or just after the commit. */
async function afterAdd(moment: 'early' | 'late', isEncrypted = false, b: Buffer | string = 'new') {
  const { key = QUICK } = isEncrypted ? await keyPair(scratchFolder()) : {};
  const { set, source, folder } = await packedSet({ a: 'one' }, { ...QUICK, ...key });
  const [work, saved] = [join(set, 'unfinished'), join(folder, 'saved')];
  const [putBack, before] = [savedIndex(set), indexDigestIn(set)];
  const storage = watchedStorage(() => {
    const isDue =
      moment === 'early' ? fs.existsSync(join(work, 'claim')) : indexDigestIn(set) !== before;
    if (isDue && !fs.existsSync(saved)) fs.cpSync(work, saved, { recursive: true });
  });
  await add(set, [writeTree(source, { b })], { ...key, storage });
  fs.renameSync(saved, work);
  fs.rmSync(join(source, 'b'));
  return { set, source, key, work, putBack, parts: partsIn(set), copy: join(folder, 'copy') };
}

describe('an add that has written all its parts', () => {
  it.each([
    ['early', 'lost', true],
    ['early', 'older', false],
    ['late', 'older', true],
  ] as const)(
    'is taken in, with its %s record and an index that is %s',
    async (moment, how, isEncrypted) => {
      const { set, key, putBack, parts, copy } = await afterAdd(moment, isEncrypted);
      if (how === 'lost') fs.rmSync(join(set, 'index.cfi'));
      else putBack();
      expect(await repair(set, copy, key)).toMatchObject({ ok: true, commit: 2 });
      expect(await reindex(set, key)).toMatchObject({ commit: 2, passedOver: [] });
      await protect(set, 1, key);
      expect(partsIn(set)).toEqual(parts);
    },
  );

  it.each(['early', 'late'] as const)(
    'is not undone by the next, with its %s record',
    async (moment) => {
      const { set, source, key, putBack, parts } = await afterAdd(moment);
      putBack();
      expect((await verify(set)).ok).toBe(false);
      await expect(exportFiles(set, `${set}.cfa`)).rejects.toThrow('older than some of its parts');
      const { warnings } = await add(set, [source], key);
      expect(warnings).toContainEqual(expect.stringContaining('it was resumed'));
      expect(partsIn(set)).toEqual(expect.arrayContaining(parts));
      expect(await pathsIn(set)).toContain('lab/b');
    },
  );

  it('goes only by force, even without its plan', async () => {
    const { set, source, key, work, putBack, parts } = await afterAdd('late');
    putBack();
    fs.rmSync(join(work, 'plan'));
    await expect(protect(set, 1, key)).rejects.toThrow('may have counted');
    expect(partsIn(set)).toEqual(parts);
    await add(set, [source], { ...key, force: true });
    expect(partsIn(set)).not.toContain(parts[1]);
  });

  it('is named by a repair that has no key to read it', async () => {
    const { set, putBack, copy } = await afterAdd('early', true);
    putBack();
    const { warnings } = await repair(set, copy, QUICK);
    expect(warnings).toContainEqual(expect.stringContaining('may have counted'));
  });

  it('is not called missing when a later one follows it', async () => {
    const { set, source, key, work, copy } = await afterAdd('early');
    fs.renameSync(work, copy);
    await add(set, [writeTree(source, { c: 'later' })], key);
    fs.renameSync(copy, work);
    fs.rmSync(join(set, 'index.cfi'));
    expect(await reindex(set, key)).toMatchObject({ commit: 3 });
  });
});

describe('an add that seems to have stopped halfway, and whose source is gone,', () => {
  it.each([
    ['away', false],
    ['away', true],
    ['renamed', false],
    ['damaged', false],
    ['damaged', true],
  ] as const)('keeps its parts while one is %s (resumed: %s)', async (how, resume) => {
    const { set, source, key, putBack, parts, copy } = await afterAdd(
      'early',
      false,
      noise(200 * KIB),
    );
    putBack();
    const first = join(set, parts[1]!);
    if (how === 'damaged') flipByte(first, 50 * KIB);
    else fs.renameSync(first, how === 'away' ? copy : `${first}.bak`);
    const before = filesOfSet(set);
    await expect(add(set, [source], { ...key, resume })).rejects.toThrow('the only copy');
    expect(filesOfSet(set)).toMatchObject(before);
    if (how === 'away') fs.renameSync(copy, first);
    expect((await repair(set, copy, key)).ok).toBe(true);
    expect(await pathsIn(copy)).toContain('lab/b');
  });

  it("keeps them beside another job's plan", async () => {
    const { set, source, key, work, putBack, parts } = await afterAdd(
      'early',
      false,
      noise(200 * KIB),
    );
    putBack();
    fs.rmSync(join(set, parts[1]!));
    const other = await afterAdd('early');
    fs.copyFileSync(join(other.work, 'plan'), join(work, 'plan'));
    await expect(add(set, [source], key)).rejects.toThrow('the only copy');
    expect(partsIn(set)).toEqual(parts.toSpliced(1, 1));
  });
});

it('a part is no second copy of one that a resumed add wrote under its name', async () => {
  const { set, source, key, putBack, parts, copy } = await afterAdd(
    'late',
    false,
    noise(200 * KIB),
  );
  putBack();
  const last = join(set, parts.at(-1)!);
  fs.renameSync(last, `${last}.bak`);
  await add(set, [source], { ...key, resume: true });
  expect(fs.existsSync(last)).toBe(true);
  expect((await verify(set)).ok).toBe(false);
  expect((await repair(set, copy, key)).ok).toBe(false);
  expect(fs.readdirSync(copy)).toContain(`${parts.at(-1)}.bak`);
});

it.each([false, true])(
  "one job's plan is not taken for another's (encrypted: %s)",
  async (isEncrypted) => {
    const { set, source, key, work, copy } = await afterAdd('early', isEncrypted);
    fs.renameSync(work, copy);
    const putBack = savedIndex(set);
    const old = partsIn(set).map((name) => [name, fs.readFileSync(join(set, name))]);
    const storage = watchedStorage(() => {
      if (fs.existsSync(join(work, 'claim'))) fs.cpSync(join(work, 'claim'), join(copy, 'claim'));
    });
    await protect(set, 20, { ...key, storage });
    writeTree(set, Object.fromEntries(old));
    fs.renameSync(copy, work);
    putBack();
    await add(set, [writeTree(source, { c: 'later' })], { ...key, resume: true });
    expect((await verify(set, key)).entries.map(({ path }) => path)).toContain('lab/c');
  },
);

it('the early record of a removal does not hide its parts once the old ones are gone', async () => {
  const { set, folder } = await packedSet({ a: 'one', b: 'two' }, QUICK);
  const [work, saved] = [join(set, 'unfinished'), join(folder, 'saved')];
  const storage = watchedStorage(() => {
    if (fs.existsSync(join(work, 'claim')) && !fs.existsSync(saved))
      fs.cpSync(work, saved, { recursive: true });
  });
  await remove(set, ['lab/a'], { storage });
  fs.renameSync(saved, work);
  fs.rmSync(join(set, 'index.cfi'));
  await reindex(set);
  expect(await pathsIn(set)).toEqual(['lab', 'lab/b']);
  expect((await repair(set, join(folder, 'copy'), QUICK)).ok).toBe(true);
});

it('an index that is cut short still tells of a last commit whose parts are away', async () => {
  const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
  const { size } = fs.statSync(join(set, 'index.cfi'));
  await add(set, [writeTree(source, { b: 'new' })], QUICK);
  const last = partsIn(set)[1]!;
  fs.renameSync(join(set, last), join(folder, last));
  fs.truncateSync(join(set, 'index.cfi'), size);
  const repaired = await repair(set, join(folder, 'copy'), QUICK).catch(() => ({ ok: false }));
  expect(repaired.ok).toBe(false);
  await expect(reindex(set)).rejects.toThrow('Part 002-0001-01-*.cfa is missing');
  expect((await reindex(set, { force: true })).lacking).toHaveLength(1);
  await expect(reindex(set)).rejects.toThrow('is missing');
  fs.renameSync(join(folder, last), join(set, last));
  await reindex(set);
  expect(await verify(set)).toMatchObject({ ok: true, commit: 2 });
});
