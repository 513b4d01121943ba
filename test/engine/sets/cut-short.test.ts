// Jobs other than `add` that are killed, or whose set changes while they run.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { indexDigestIn } from '../../../src/engine/archive/set/work-folder.js';
import { add, encrypt, keys, pack, repair, verify } from '../../../src/engine/index.js';
import type { Storage } from '../../../src/engine/store/storage.js';
import { QUICK } from '../../support/changed-sets.js';
import { coldframe } from '../../support/cli.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { AS_SET, pathsIn, savedIndex } from '../../support/mixed-up-sets.js';
import { packedSet, partsIn } from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

/** Leaves the folder as the job would if it were killed as soon as `isDue` holds. */
async function killed(
  folder: string,
  isDue: () => boolean,
  run: (storage: Storage) => Promise<unknown>,
) {
  const saved = join(scratchFolder(), 'saved');
  await run(
    watchedStorage(() => {
      if (!fs.existsSync(saved) && isDue()) fs.cpSync(folder, saved, { recursive: true });
    }),
  );
  fs.rmSync(folder, { recursive: true });
  fs.renameSync(saved, folder);
}

async function withOlderIndex(key = {}) {
  const lab = await packedSet({ a: 'one' }, { ...QUICK, ...key });
  const putBack = savedIndex(lab.set);
  await add(lab.set, [writeTree(lab.source, { b: 'two' })], { ...QUICK, ...key });
  putBack();
  return { ...lab, copy: join(lab.folder, 'copy') };
}

describe('repair', () => {
  it('leaves no set that seems whole when it is killed, and can be run again', async () => {
    const { set, folder, copy } = await withOlderIndex();
    const partial = `${copy}.partial`;
    await killed(
      folder,
      () => fs.existsSync(partial) && partsIn(partial).length === 1,
      (storage) => repair(set, copy, { ...QUICK, storage }),
    );
    await expect(verify(partial)).rejects.toThrow(/never finished.*run again/);
    expect(await repair(set, copy, QUICK)).toMatchObject({ ok: true, commit: 2 });
  });

  it('does not call a set beyond mending for want of its key', async () => {
    const { key } = await keyPair(scratchFolder());
    const { set, copy } = await withOlderIndex(key);
    await expect(repair(set, copy, QUICK)).rejects.toThrow('without its key');
    expect(await repair(set, copy, key)).toMatchObject({ ok: true, commit: 2 });
  });
});

it.each(Object.entries({ encrypt, repair }))(
  '%s fails if the set is added to meanwhile',
  async (_, command) => {
    const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
    const [later, copy] = [join(folder, 'later'), join(folder, 'copy')];
    fs.cpSync(set, later, { recursive: true });
    await add(later, [writeTree(source, { b: 'two' })], QUICK);
    const storage = watchedStorage(() => {
      if (fs.existsSync(join(`${copy}.partial`, 'index.cfi')) && partsIn(`${copy}.partial`)[0])
        fs.cpSync(later, set, { recursive: true });
    });
    const { recipient } = await keyPair(folder);
    const options = {
      threads: 1,
      storage,
      ...(command === encrypt && { recipients: [recipient] }),
    };
    await expect(command(set, copy, options)).rejects.toThrow('has been changed');
    expect(fs.readdirSync(folder).filter((name) => name.startsWith('copy'))).toEqual([]);
    expect(await pathsIn(set)).toContain('lab/b');
  },
);

it('the resumed pack names the set that it was killed while deleting', async () => {
  const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
  const { key } = await keyPair(scratchFolder());
  const options = { ...AS_SET, ...key, force: true };
  await killed(
    folder,
    () => fs.existsSync(set) && fs.existsSync(`${set}.replaced`),
    (storage) => pack([source], set, { ...options, storage }),
  );
  const { warnings } = await pack([source], set, { ...options, resume: true });
  expect(warnings).toContainEqual(expect.stringContaining('lab.cfs.replaced'));
});

describe('the removal of a passphrase', () => {
  async function withTwoPassphrases() {
    const { key } = await keyPair(scratchFolder());
    const lab = await packedSet({ a: 'one' }, { ...QUICK, ...key });
    const addPassphraseFile = join(writeTree(scratchFolder(), { pass: 'stays' }), 'pass');
    const added = await keys(lab.set, { ...key, addPassphrase: 'leaves', addPassphraseFile });
    const before = indexDigestIn(lab.set);
    const removal = { ...key, remove: [added.keys[1]!.name] };
    return { ...lab, key, removal, hasCounted: () => indexDigestIn(lab.set) !== before };
  }

  it('clears away when it is run again with that very passphrase', async () => {
    const { set, removal, hasCounted } = await withTwoPassphrases();
    const own = { remove: removal.remove, passphrase: 'leaves' };
    await killed(set, hasCounted, (storage) => keys(set, { ...own, storage }));
    expect(coldframe(['verify', set, '--stored-only'])).toMatchObject({
      status: 0,
      err: expect.stringContaining('left old parts'),
    });
    await expect(keys(set, own)).rejects.toThrow('have now been cleared away');
    expect(fs.readdirSync(set)).toHaveLength(2);
  });

  it('takes no other with it when it is run again', async () => {
    const { set, key, removal, hasCounted } = await withTwoPassphrases();
    await killed(set, hasCounted, (storage) => keys(set, { ...removal, storage }));
    await expect(keys(set, removal)).rejects.toThrow('is not among');
    expect((await keys(set, key)).keys).toHaveLength(2);
    expect(fs.readdirSync(set)).toHaveLength(2);
  });

  it('does not ask to be run again when nothing is left of it', async () => {
    const { set, removal, hasCounted } = await withTwoPassphrases();
    let failures = 0;
    const storage = watchedStorage(() => {
      if (hasCounted() && failures++ === 0) throw systemError('EIO');
    });
    await expect(keys(set, { ...removal, storage })).rejects.toThrow(/changed all the same\.$/);
  });
});
