import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import {
  add,
  encrypt,
  info,
  keys,
  protect,
  reindex,
  remove,
  saveWrappedKeys,
  verify,
} from '../../../src/engine/index.js';
import { received } from '../../receiver/decoders.js';
import { QUICK, expectSoundSet, textOfSet } from '../../support/changed-sets.js';
import { flipByte, noise, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import {
  KIB,
  expectSetRestores,
  filesOfSet,
  packedSet,
  partsIn,
  subjects,
} from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

describe('protect of a set', () => {
  it('divides parts, files and pieces that would exceed the size', async () => {
    const files = {
      ...subjects(2),
      'x/big': noise(200 * KIB, 90),
      'y/lone': noise(100 * KIB, 91),
      'z/text.gz': gzipSync(noise(90 * KIB, 92).toString('base64')),
    };
    const { set, source, folder } = await packedSet(files, { threads: 1 });
    const report = await protect(set, 50, QUICK);
    expect(report.parityPercent).toBe(50);
    await expectSoundSet(set);
    await expectSetRestores(set, source);
    expect(report.set!.parts.filter(({ files }) => files === 0)).toEqual([]);
    expect(await received(set)).toMatchObject({ status: 0, problems: '' });
    expect((await protect(set, 50, QUICK)).digest).toBe(report.digest);

    const { replacedBy } = report.rewritten.find((one) => one.replacedBy.length > 1)!;
    fs.rmSync(join(set, 'index.cfi'));
    fs.renameSync(join(set, replacedBy[1]!), join(folder, 'away'));
    await expect(reindex(set)).rejects.toThrow(`${replacedBy[1]} is missing`);
  });

  it('leaves in each of two parts nothing of the other', async () => {
    const files = {
      ...subjects(2),
      'sub-10/run-0.txt': 'first secret',
      'sub-11/run-2.txt': 'second secret',
    };
    const { set } = await packedSet(files, QUICK);
    expect((await protect(set, 50, QUICK)).set!.parts).toHaveLength(2);
    expect((await remove(set, ['lab/sub-11'], QUICK)).rewritten).toHaveLength(1);
    expect((await textOfSet(set)).match(/\w+ secret/g)?.map((text) => text.slice(-12))).toEqual([
      'first secret',
    ]);
    await expectSoundSet(set);
  });

  it('refuses a damaged set, and changes nothing', async () => {
    const { set } = await packedSet(subjects(3), QUICK);
    flipByte(join(set, partsIn(set).at(-1)!), 20_000);
    const before = filesOfSet(set);
    for (const percent of [5, 10])
      await expect(protect(set, percent, QUICK)).rejects.toMatchObject({ kind: 'damage' });
    expect(filesOfSet(set)).toEqual(before);
  });
});

describe('the keys of a set', () => {
  it('are added to the index alone, and removed from every part', async () => {
    const home = scratchFolder();
    const [first, second] = [await keyPair(home), await keyPair(home, 'second')];
    const { set, source } = await packedSet(subjects(3), {
      ...QUICK,
      recipients: [first.recipient],
    });
    const [oldest, other] = partsIn(set) as [string, string];
    fs.renameSync(join(set, other), join(home, other));
    const added = await keys(set, { ...first.key, addRecipients: [second.recipient] });
    expect(added).toMatchObject({
      commit: 2,
      rewritten: [],
      warnings: [expect.stringContaining('only with the keys that they were written with')],
    });
    fs.renameSync(join(home, other), join(set, other));
    await expect(info(join(set, oldest), second.key)).rejects.toThrow('does not open it');
    expect(await saveWrappedKeys(set, home)).toHaveLength(1);

    await add(set, [writeTree(source, { later: 'text' })], second.key);
    await expectSoundSet(set, second.key);
    await remove(set, ['lab/sub-10/run-0.bin'], second.key);
    const removal = { ...second.key, remove: [first.recipient] };
    const storage = watchedStorage((call) => {
      if (call === 'remove') throw systemError('EIO');
    });
    await expect(keys(set, { ...removal, storage })).rejects.toThrow(
      'has been changed all the same',
    );
    await expect(keys(set, removal)).rejects.toThrow('is not among');
    expect(await info(set, second.key)).toMatchObject({ commit: 3, files: 9 });
    for (const name of fs.readdirSync(set))
      await expect(info(join(set, name), first.key)).rejects.toThrow('does not open it');
    await expectSoundSet(set, second.key);
  });
});

describe('encrypt of a set', () => {
  it('writes a set of its own, with all the commits, after any failure too', async () => {
    const { set, source, folder } = await packedSet({ big: noise(150 * KIB) }, QUICK);
    await add(set, [writeTree(source, { later: 'text' })], QUICK);
    const { key, recipient } = await keyPair(folder);
    const [copy, killed, before] = [
      join(folder, 'copy.cfs'),
      join(folder, 'killed'),
      filesOfSet(set),
    ];
    const options = { ...QUICK, recipients: [recipient] };
    await expect(encrypt(set, set, { ...options, force: true })).rejects.toThrow('leaves alone');
    const storage = watchedStorage((call) => {
      if (call !== 'create' || partsIn(`${copy}.partial`).length === 0) return;
      fs.cpSync(`${copy}.partial`, killed, { recursive: true });
      throw systemError('ENOSPC');
    });
    await expect(encrypt(set, copy, { ...options, storage })).rejects.toThrow('no space');
    expect([copy, `${copy}.partial`].filter((path) => fs.existsSync(path))).toEqual([]);
    fs.renameSync(killed, `${copy}.partial`);

    const report = await encrypt(set, copy, options);
    expect(report).toMatchObject({ encrypted: true, commit: 2, files: 2 });
    expect(report.set!.id).not.toBe((await info(set)).set!.id);
    await expectSoundSet(copy, key);
    expect((await verify(copy, { ...key, against: [source] })).ok).toBe(true);
    expect(filesOfSet(set)).toEqual(before);
  });
});
