import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import {
  add,
  encrypt,
  exportFiles,
  info,
  pack,
  protect,
  remove,
  verify,
} from '../../../src/engine/index.js';
import { noise, scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';

const quick = { threads: 1, mode: 'store' } as const;

async function smallSet() {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), {
    'a/1': noise(30_000, 1),
    'a/2': noise(30_000, 2),
  });
  const set = join(folder, 'lab.cfs');
  const { set: made } = await pack([source], set, { ...quick, partSize: 65_536 });
  const more = writeTree(join(folder, 'more'), { note: 'text' });
  return { folder, set, more, part: join(set, made!.parts.at(-1)!.name) };
}

test('nothing changes a part in its set, or an index under another name', async () => {
  const { folder, set, more, part } = await smallSet();
  const [index, linked] = [join(folder, 'index.cfa'), join(folder, 'linked.cfa')];
  fs.linkSync(join(set, 'index.cfi'), index);
  fs.linkSync(part, linked);
  const before = snapshot(set);
  for (const [path, words] of [
    [part, 'is a part of a set'],
    [index, 'is the index of a set'],
  ] as const) {
    await expect(add(path, [more], quick)).rejects.toThrow(words);
    await expect(protect(path, 20, quick)).rejects.toThrow(words);
    await expect(remove(path, ['lab/a/2'], quick)).rejects.toThrow(words);
  }
  await expect(add(linked, [more], quick)).rejects.toThrow('is a part of a set');
  for (const output of [part, join(set, 'index.cfi')])
    await expect(pack([more], output, { ...quick, force: true })).rejects.toThrow('Choose another');
  expect(snapshot(set)).toEqual(before);
});

test('an archive that is made of a set, or of a part, says nothing of a set', async () => {
  const { folder, set, part } = await smallSet();
  const { recipient, key } = await keyPair(folder);
  const [exported, encrypted, copy] = ['a.cfa', 'b.cfa', 'c.cfa'].map((name) =>
    join(folder, name),
  ) as [string, string, string];
  await exportFiles(set, exported, quick);
  await encrypt(part, encrypted, { ...quick, recipients: [recipient] });
  fs.copyFileSync(part, copy);
  await remove(copy, ['lab/a/2'], quick);
  for (const [path, options] of [
    [exported, {}],
    [encrypted, key],
    [copy, {}],
  ] as const) {
    expect(await info(path, options)).toMatchObject({ set: null, partOf: null });
    expect((await verify(path, { ...quick, ...options })).ok).toBe(true);
    await withArchive(path, options, ({ catalog }) => {
      expect(catalog.commit.root.requires).toEqual(['format-2']);
      expect([...catalog.entries()].filter((one) => one.parts ?? one.isRepeated)).toEqual([]);
    });
  }
});
