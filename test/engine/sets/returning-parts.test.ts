// Parts that come back after the index was rebuilt without them.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  add,
  keys,
  list,
  protect,
  reindex,
  remove,
  repair,
  verify,
  type KeyOptions,
} from '../../../src/engine/index.js';
import { QUICK, expectSoundSet } from '../../support/changed-sets.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { needs } from '../../support/platform.js';
import { KIB, filesOfSet, packedSet, partsIn } from '../../support/sets.js';
import { pathsIn } from '../../support/mixed-up-sets.js';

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
