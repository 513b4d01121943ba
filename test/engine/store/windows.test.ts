// What is peculiar to the drives of Windows.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { add, extract, list, pack, remove, verify } from '../../../src/engine/index.js';
import { onceFree } from '../../../src/engine/store/held-files.js';
import { WriterLocks } from '../../../src/engine/store/lock.js';
import { receiver } from '../../receiver/decoders.js';
import { scratchFolder, writeTree } from '../../support/files.js';
import { ON_WINDOWS, needs } from '../../support/platform.js';
import { systemError } from '../../support/storage.js';
import { packedLab } from '../../support/trees.js';

/** libuv's flag for opening a file that nobody else may then open. */
const EXCLUSIVELY = 0x10000000;

/** Another process opens the file as a virus scanner might, and ends a moment later. */
async function holdForAMoment(path: string, flags: number) {
  const script = `fs.openSync(process.argv[1], ${flags}); console.log(); setTimeout(() => {}, 1500)`;
  const holder = spawn(process.execPath, ['-e', script, path]);
  const ended = once(holder, 'close');
  onTestFinished(async () => void (await ended));
  await once(holder.stdout, 'data');
}

describe('a file that is held', () => {
  const failing = (code: string, times: number) => () => {
    if (times-- > 0) throw systemError(code);
    return 'done';
  };

  it('is waited for, but only on Windows and not for ever', () => {
    expect(onceFree(failing('EBUSY', 3), 'win32')).toBe('done');
    expect(() => onceFree(failing('EPERM', Infinity), 'win32', 20)).toThrow();
    expect(() => onceFree(failing('ENOENT', 1), 'win32')).toThrow();
    expect(() => onceFree(failing('EBUSY', 1), 'linux')).toThrow();
  });

  it('is replaced once it is free, though it is read-only', async () => {
    needs('Windows');
    const { folder, source, archive } = await packedLab({ a: 'archived' });
    const path = join(writeTree(source, { a: 'newer' }), 'a');
    fs.chmodSync(path, 0o444);
    await holdForAMoment(path, EXCLUSIVELY);
    expect((await extract(archive, folder, { force: true })).failed).toEqual([]);
    expect(fs.readFileSync(path, 'utf8')).toBe('archived');
  });

  it('does not stop a removal, where a reader has the archive', async () => {
    needs('Windows');
    const { archive } = await packedLab({ a: 'a', b: 'b' });
    await holdForAMoment(archive, fs.constants.O_RDONLY);
    await remove(archive, ['lab/a']);
    expect(await verify(archive)).toMatchObject({ ok: true, files: 1 });
  });
});

it('locks, packs and restores beyond 260 characters', async () => {
  const deep = (letter: string) => join(...Array<string>(3).fill(`${letter.repeat(90)} 💾`));
  const folder = join(scratchFolder(), deep('f'));
  const source = writeTree(join(folder, 'lab'), { [join(deep('s'), 'a')]: 'a' });
  const archive = join(folder, 'a.cfa');
  expect((await pack([source], archive)).warnings).toEqual([]);

  const locks = new WriterLocks();
  locks.take(archive);
  await expect(add(archive, [source]).finally(() => locks.release())).rejects.toThrow(
    'Another job',
  );

  await extract(archive, join(folder, 'one'));
  expect(receiver('extract', archive, '-o', join(folder, 'two')).status).toBe(0);
  for (const copy of ['one', 'two'])
    expect((await verify(archive, { against: [join(folder, copy)] })).ok).toBe(true);
});

it('names a source as the drive spells it', async () => {
  needs('Windows');
  const folder = writeTree(scratchFolder(), { 'Study/a': 'a' });
  await pack([`${join(folder, 'STUDY')}\\`], join(folder, 'a.cfa'));
  const { entries } = await list(join(folder, 'a.cfa'));
  expect(entries.map(({ path }) => path)).toEqual(['Study', 'Study/a']);
});

/** The tops of empty drives and shares, which .ci/windows provides. */
const ROOTS = (ON_WINDOWS && process.env.COLDFRAME_EMPTY_DRIVES?.split(';')) || [];

it.each(ROOTS)('restores into, writes to and packs all of %s', async (root) => {
  const { folder, archive } = await packedLab({ a: 'a' });
  onTestFinished(() => {
    for (const name of ['lab', 'a.cfa'])
      fs.rmSync(join(root, name), { recursive: true, force: true });
  });
  expect((await extract(archive, root)).failed).toEqual([]);
  expect(receiver('extract', archive, '-o', join(root, 'lab', 'again')).status).toBe(0);
  const whole = join(folder, 'whole.cfa');
  await pack([root], whole);
  const name = /(\w+)\W*$/.exec(root)![1];
  expect((await list(whole)).entries.map(({ path }) => path)).toContain(`${name}/lab/a`);
  expect((await verify(whole, { against: [root] })).ok).toBe(true);
  expect((await pack([join(root, 'lab')], join(root, 'a.cfa'))).warnings).toEqual([]);
});
