import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { HEADER_BYTES, IDENTITY_BYTES } from '../../../src/engine/archive/header.js';
import {
  add,
  cat,
  extract,
  framesOf,
  list,
  pack,
  remove,
  verify,
  withArchive,
} from '../../../src/engine/index.js';
import { flipByte, noise, scratchFolder, writeTree } from '../../support/files.js';
import { ON_WINDOWS, needs } from '../../support/platform.js';

async function packed(files: Parameters<typeof writeTree>[1]) {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'study'), files);
  const archive = join(folder, 'a.cfa');
  await pack([source], archive);
  return { folder, source, archive };
}

async function textOf(archive: string, path: string, commit?: number) {
  let text = '';
  await cat(archive, path, (bytes) => void (text += Buffer.from(bytes).toString()), { commit });
  return text;
}

/** Everything that any frame decodes to, used by a file or not. */
function everyFrame(path: string) {
  return withArchive(path, {}, ({ frames, last }) =>
    Buffer.concat(
      Array.from({ length: last.commit.frameCount }, (_, number) => frames.decode(number)),
    ),
  );
}

describe('add', () => {
  it('rewrites nothing but a slot, and stores a duplicate of old data once', async () => {
    const { source, archive } = await packed({ a: noise(100_000) });
    const before = fs.readFileSync(archive);
    const report = await add(archive, [writeTree(source, { copy: noise(100_000), new: 'new' })]);
    const after = fs.readFileSync(archive);
    expect(after.subarray(0, IDENTITY_BYTES)).toEqual(before.subarray(0, IDENTITY_BYTES));
    expect(after.subarray(HEADER_BYTES, before.length).equals(before.subarray(HEADER_BYTES))).toBe(
      true,
    );
    expect(after.length - before.length).toBeLessThan(8000);
    expect(report).toMatchObject({ commit: 2, files: 3, unchanged: ['study/a'] });
    expect((await verify(archive, { against: [source] })).ok).toBe(true);
  });

  it('writes only the pages that changed', async () => {
    const { source, archive } = await packed(
      Object.fromEntries(Array.from({ length: 4000 }, (_, index) => [index, `${index}`])),
    );
    const before = fs.statSync(archive).size;
    await add(archive, [writeTree(source, { '2000.5': 'new' })]);
    expect(fs.statSync(archive).size - before).toBeLessThan(before / 3);
    expect((await verify(archive, { against: [source] })).differences).toMatchObject({
      identical: 4001,
      added: [],
    });
  });

  it('takes a changed file only with replace, and keeps the earlier version', async () => {
    const { source, archive } = await packed({ a: 'one' });
    writeTree(source, { a: 'two' });
    expect(await add(archive, [source])).toMatchObject({
      commit: 1,
      omitted: [{ path: 'study/a', missing: true }],
    });
    await add(archive, [source], { replace: true });
    expect([await textOf(archive, 'study/a', 1), await textOf(archive, 'study/a')]).toEqual([
      'one',
      'two',
    ]);
    await expect(list(archive, { commit: 3 })).rejects.toMatchObject({ kind: 'usage' });
  });

  it('never puts a file in the place of a folder, or below a file', async () => {
    const { source, archive } = await packed({ 'was-folder/a': 'a', 'was-file': 'b' });
    fs.rmSync(source, { recursive: true });
    writeTree(source, { 'was-folder': 'c', 'was-file/d': 'd' });
    expect((await add(archive, [source])).omitted.map(({ path }) => path)).toEqual([
      'study/was-file',
      'study/was-folder',
    ]);
    expect(
      (await add(archive, [source], { replace: true })).omitted.map(({ path }) => path),
    ).toEqual(['study/was-folder']);
    expect((await list(archive)).entries.map(({ type }) => type)).toEqual([
      'folder',
      'folder',
      'file',
      'folder',
      'file',
    ]);
  });

  it('adds repair data that is asked for, though no file is new', async () => {
    const { source, archive } = await packed({ a: noise(1000) });
    expect(await add(archive, [source], { parity: 5 })).toMatchObject({ parityPercent: 5 });
    expect((await verify(archive)).protection.survivesBytes).toBeGreaterThan(0);
  });

  it('does not call a file different that it could not read', async () => {
    const { source, archive } = await packed({ a: 'a' });
    const onProgress = ({ stage = '' }) =>
      stage === 'comparing' && fs.rmSync(join(source, 'a'), { force: true });
    expect((await add(archive, [source], { onProgress })).omitted).toMatchObject([
      { path: 'study/a', reason: expect.stringContaining('it cannot be read') },
    ]);
  });

  it('relies on old data only if it is whole on disk', async () => {
    const { source, archive } = await packed({ a: noise(1000) });
    flipByte(archive, (await framesOf(archive, 'study/a'))[0]!.offset + 100);
    const report = await add(archive, [writeTree(source, { copy: noise(1000) })]);
    expect(report.unchanged).toEqual([]);
    expect(report.warnings).toEqual([expect.stringContaining('study/a was damaged')]);
    expect((await verify(archive)).damagedFiles).toEqual([]);
  });
});

describe('remove', () => {
  it('erases every version of a file, and keeps those of the others', async () => {
    const { source, archive } = await packed({
      secret: 'SECRET one',
      other: 'other one',
      large: noise(300_000),
    });
    fs.linkSync(join(source, 'large'), join(source, 'twin'));
    await add(archive, [writeTree(source, { secret: 'SECRET two', other: 'other two' })], {
      replace: true,
    });
    fs.chmodSync(archive, 0o600);
    expect((await everyFrame(archive)).includes('SECRET')).toBe(true);

    const bytes = fs.readFileSync(archive);
    expect(await remove(archive, ['study/secret'], { dryRun: true })).toMatchObject({
      removed: ['study/secret'],
      recoded: ['study/other'],
    });
    expect(fs.readFileSync(archive).equals(bytes)).toBe(true);

    await remove(archive, ['study/secret']);
    expect((await everyFrame(archive)).includes('SECRET')).toBe(false);
    expect(JSON.stringify([await list(archive, { commit: 1 }), await list(archive)])).not.toContain(
      'secret',
    );
    expect([await textOf(archive, 'study/other', 1), await textOf(archive, 'study/other')]).toEqual(
      ['other one', 'other two'],
    );
    if (!ON_WINDOWS) expect(fs.statSync(archive).mode & 0o777).toBe(0o600);
    expect(fs.statSync(archive).size).toBeLessThan(1.07 * 300_000);
    expect((await verify(archive)).ok).toBe(true);
  });

  it('erases a name that is recorded only as left out', async () => {
    const { source, archive } = await packed({ a: 'a', 'Jane Doe/b': 'b' });
    await pack([source], archive, { force: true, exclude: ['Jane*'] });
    expect((await remove(archive, ['study/Jane Doe'])).omitted).toEqual([]);
  });

  it('keeps the other names of a hard-linked file linked', async () => {
    const { folder, source, archive } = await packed({ a: 'a' });
    for (const name of ['b', 'c']) fs.linkSync(join(source, 'a'), join(source, name));
    await pack([source], archive, { force: true });
    await remove(archive, ['study/a']);
    await extract(archive, join(folder, 'out'));
    expect(fs.statSync(join(folder, 'out/study/c')).nlink).toBe(2);
  });

  it('says where the same bytes stay under another name', async () => {
    const { archive } = await packed({ a: 'same', b: 'same' });
    expect((await remove(archive, ['study/a'])).copiesKept).toEqual(['study/b']);
    expect(await textOf(archive, 'study/b')).toBe('same');
  });

  it('reaches the archive behind a link', async () => {
    needs('links');
    const { folder, archive } = await packed({ a: 'a', b: 'b' });
    fs.symlinkSync(archive, join(folder, 'link.cfa'));
    await remove(join(folder, 'link.cfa'), ['study/a']);
    expect((await list(archive)).files).toBe(1);
  });

  it('takes out a damaged file, but changes nothing if a kept one is damaged', async () => {
    const { archive } = await packed({ a: noise(300_000), b: 'b' });
    flipByte(archive, (await framesOf(archive, 'study/a'))[0]!.offset + 100);
    const bytes = fs.readFileSync(archive);
    await expect(remove(archive, ['study/b'])).rejects.toMatchObject({ kind: 'damage' });
    expect(fs.readFileSync(archive).equals(bytes)).toBe(true);
    await remove(archive, ['study/a']);
    expect((await verify(archive)).ok).toBe(true);
  });
});
