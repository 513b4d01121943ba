import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { add, mount } from '../../../src/engine/index.js';
import { noise, snapshot, writeTree } from '../../support/files.js';
import { MIB } from '../../support/genomes.js';
import { encryptedLab } from '../../support/keys.js';
import { CAN_MOUNT, isMounted, mountProcess, mounted } from '../../support/mounts.js';
import {
  addOddities,
  appendCopies,
  damageFrame,
  losePage,
  packedLab,
} from '../../support/trees.js';

const NOBODY = 65534;

/** The id of the process that holds the mount for this one. */
function childOf(pid: number) {
  const lists = fs
    .readdirSync(`/proc/${pid}/task`)
    .map((thread) => fs.readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8'));
  const child = Number(lists.join('').trim());
  expect(fs.readFileSync(`/proc/${child}/comm`, 'utf8')).toBe('coldframe-mount\n');
  return child;
}

describe.skipIf(!CAN_MOUNT)('a mounted archive', () => {
  it('is the folder that was packed, read-only and private', async () => {
    const { archive, source } = await packedLab({ big: noise(9 * MIB) }, {}, addOddities);
    const { folder, unmount } = await mounted(archive);
    const lab = join(folder, 'lab');
    expect(snapshot(lab)).toEqual(snapshot(source));
    const [first, twin] = ['a.txt', 'twin'].map((name) => fs.statSync(join(lab, name)));
    expect([twin!.ino, twin!.nlink, first!.nlink]).toEqual([first!.ino, 2, 2]);
    expect(fs.readFileSync(join(lab, 'to-folder/to-file'), 'utf8')).toBe('beside');
    expect(fs.existsSync(join(lab, 'absent'))).toBe(false);
    expect(fs.statfsSync(folder).files).toBe(14);

    expect(() => fs.writeFileSync(join(lab, 'new'), '')).toThrow('EROFS');
    expect(() => fs.openSync(join(lab, 'big'), 'r+')).toThrow('EROFS');
    expect(fs.readFileSync('/proc/mounts', 'utf8')).toMatch(
      new RegExp(`${folder} fuse.coldframe ro,nosuid,nodev,relatime,user_id=\\d+,group_id=\\d+ `),
    );
    if (process.getuid?.() === 0) {
      const asOther = (root: string) =>
        spawnSync('cat', [join(root, 'a/inner')], { uid: NOBODY, gid: NOBODY }).status;
      expect([asOther(source), asOther(lab)]).toEqual([0, 1]);
    }

    // A file that is still open does not hold it up.
    const open = fs.openSync(join(lab, 'big'), 'r');
    expect(await unmount()).toMatchObject({ folder, failures: [] });
    expect([isMounted(folder), fs.existsSync(folder)]).toEqual([false, false]);
    fs.closeSync(open);
  });

  it('gives many readers at once their own bytes, from wherever they start', async () => {
    const all = noise(14 * MIB + 77);
    const files = Object.fromEntries([0, 1, 2].map((index) => [index, all.subarray(index * 999)]));
    const { folder } = await mounted((await packedLab(files, { mode: 'store' })).archive);
    const readers = Array.from({ length: 12 }, async (_, index) => {
      const [name, start] = [index % 3, (index * 1_234_567) % (11 * MIB)];
      const stream = fs.createReadStream(join(folder, `lab/${name}`), {
        start,
        highWaterMark: 100_000 * (1 + index),
      });
      return (await buffer(stream)).equals(files[name]!.subarray(start));
    });
    expect(await Promise.all(readers)).not.toContain(false);
  });

  it('lists a folder of many entries, and the folders that paths only imply', async () => {
    const { archive } = await packedLab({ a: 'a' });
    const many = Array.from({ length: 20_000 }, (_, index) => `${100_000 + index}`);
    await appendCopies(archive, 'lab/a', ['x/y.z', ...many.map((name) => `x/y/${name}`)]);
    const { folder } = await mounted(archive);
    expect(fs.readFileSync(join(folder, 'x/y/112345'), 'utf8')).toBe('a');
    expect(fs.readdirSync(join(folder, 'x/y'))).toEqual(many);
    expect(String(execFileSync('ls', ['-a', join(folder, 'x')]))).toBe('.\n..\ny\ny.z\n');
  });

  it('gives I/O errors for lost entries, and the rest as ever', async () => {
    const { archive } = await packedLab({ a: 'a' });
    await appendCopies(
      archive,
      'lab/a',
      Array.from({ length: 2500 }, (_, index) => `lab/many/${1000 + index}`),
    );
    await losePage(archive, 'lab/many/2200');
    const onFailure = vi.fn();
    const { folder, unmount } = await mounted(archive, { onFailure });
    const many = join(folder, 'lab/many');
    expect(() => fs.statSync(join(many, '2200'))).toThrow('EIO');
    const { status, stdout } = spawnSync('ls', [many], { encoding: 'utf8' });
    expect([status === 0, stdout.includes('1000\n'), stdout.includes('3499\n')]).toEqual([
      false,
      true,
      true,
    ]);
    expect(fs.readFileSync(join(many, '3499'), 'utf8')).toBe('a');
    expect((await unmount()).failures).toMatchObject([{ kind: 'damage' }]);
    expect(onFailure).toHaveBeenCalledOnce();
  });

  it('is refused on a folder that it would hide, and leaves nothing behind if it fails', async () => {
    const { archive, folder, source } = await packedLab({ a: 'a' });
    await expect(mount(archive, source)).rejects.toThrow('it is not empty');
    await expect(mount(archive, folder)).rejects.toThrow('it holds the archive');
    await expect(mount(archive, join(source, 'a'))).rejects.toThrow('not a directory');
    const fresh = join(folder, 'fresh');
    await expect(mount(archive, fresh, { commit: 2 })).rejects.toMatchObject({ kind: 'usage' });
    await expect(mount(archive, fresh, { signal: AbortSignal.abort() })).rejects.toMatchObject({
      kind: 'cancelled',
    });
    expect(fs.existsSync(fresh)).toBe(false);
  });

  it('may lie on a folder of any name', async () => {
    const { archive, folder } = await packedLab({ a: 'a' });
    const name = `${folder}/-o a,b\xe9`;
    const { unmount } = await mount(archive, name.replace('\xe9', '\udce9'));
    try {
      expect(fs.readFileSync(Buffer.from(`${name}/lab/a`, 'latin1'), 'utf8')).toBe('a');
    } finally {
      await unmount();
    }
    expect(fs.readdirSync(folder)).toEqual(['lab', 'lab.cfa']);
  });
});

describe.skipIf(!CAN_MOUNT)('coldframe mount', () => {
  it('says what is damaged, which programs meet as an I/O error', async () => {
    const bytes = noise(9 * MIB);
    const { archive, folder } = await packedLab({ a: bytes }, { mode: 'store' });
    await damageFrame(archive, 'lab/a', 1);
    const { pid, ended } = await mountProcess(archive, join(folder, 'm'));
    const { stdout, stderr } = spawnSync('cat', [join(folder, 'm/lab/a')], { maxBuffer: 10 * MIB });
    expect(String(stderr)).toContain('Input/output error');
    expect(stdout.length).toBeGreaterThan(4 * MIB);
    expect(stdout.equals(bytes.subarray(0, stdout.length))).toBe(true);
    process.kill(pid);
    expect(await ended).toEqual({ status: 4, err: expect.stringContaining('lab/a is damaged') });
  });

  it('opens an encrypted archive, with its key alone', async () => {
    const { archive, folder, source, file } = await encryptedLab(3);
    const point = join(folder, 'm');
    expect(await (await mountProcess(archive, point)).ended).toEqual({
      status: 1,
      err: expect.stringContaining('is encrypted'),
    });
    expect(fs.existsSync(point)).toBe(false);
    const { pid, ended } = await mountProcess(archive, point, '--identity', file);
    expect(snapshot(join(point, basename(source)))).toEqual(snapshot(source));
    process.kill(pid);
    expect(await ended).toEqual({ status: 0, err: '' });
  });

  const STOPS: [string, (pid: number, folder: string) => unknown, number | null][] = [
    ['Ctrl-C', (pid) => process.kill(-pid, 'SIGINT'), 0],
    ['SIGTERM', (pid) => process.kill(pid, 'SIGTERM'), 0],
    ['fusermount3 -u', (_, folder) => execFileSync('fusermount3', ['-u', folder]), 0],
    ['SIGKILL', (pid) => process.kill(pid, 'SIGKILL'), null],
    ['SIGKILL of its group', (pid) => process.kill(-pid, 'SIGKILL'), null],
    ['SIGKILL of its helper', (pid) => process.kill(childOf(pid), 'SIGKILL'), 1],
  ];
  it.each(STOPS)('leaves no mount after %s', async (_, stop, status) => {
    const { archive, folder, source } = await packedLab({ a: 'old' });
    await add(archive, [writeTree(source, { a: 'new' })], { replace: true });
    const point = writeTree(join(folder, 'm'), {});
    const { pid, ended } = await mountProcess(archive, point, '--commit', '1');
    expect(fs.readFileSync(join(point, 'lab/a'), 'utf8')).toBe('old');
    stop(pid, point);
    expect((await ended).status).toBe(status);
    if (status === null) await vi.waitFor(() => expect(isMounted(point)).toBe(false), 10_000);
    expect([isMounted(point), fs.readdirSync(point)]).toEqual([false, []]);
  });
});
