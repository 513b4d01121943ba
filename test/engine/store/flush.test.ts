import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { extract } from '../../../src/engine/index.js';
import { systemError } from '../../support/storage.js';
import { packedLab } from '../../support/trees.js';

const drive = vi.hoisted(() => ({ flushed: [] as bigint[], fault: null as Error | null }));

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  const fsync = (descriptor: number, done: (error: Error | null) => void) => {
    drive.flushed.push(real.fstatSync(descriptor, { bigint: true }).ino);
    if (drive.fault) done(drive.fault);
    else real.fsync(descriptor, done);
  };
  return { ...real, fsync };
});

async function site(files: Record<string, string>) {
  const { folder, archive } = await packedLab(files, {}, (source) =>
    fs.chmodSync(join(source, 'a'), 0o444),
  );
  drive.flushed = [];
  onTestFinished(() => void (drive.fault = null));
  return { folder, archive, out: join(folder, 'out') };
}

// There, files go through the addon.
it.skipIf(process.platform === 'darwin')('flushes a few files, and each new name', async () => {
  const { folder, archive, out } = await site({ a: 'read-only', 'sub/b': 'b' });
  expect((await extract(archive, out)).flushed).toBe(true);
  const paths = ['.', 'out', 'out/lab', 'out/lab/a', 'out/lab/sub', 'out/lab/sub/b'];
  const inodes = paths.map((path) => fs.statSync(join(folder, path), { bigint: true }).ino);
  expect(new Set(drive.flushed)).toEqual(new Set(inodes));
  expect(fs.statSync(join(out, 'lab/a')).mode & 0o200).toBe(0);
});

it.runIf(process.platform === 'linux')('flushes many files with one call', async () => {
  const many = Object.fromEntries(Array.from({ length: 100 }, (_, at) => [at, String(at)]));
  const { archive, out } = await site({ a: 'a', ...many });
  expect([(await extract(archive, out)).flushed, drive.flushed]).toEqual([true, []]);
});

it('fails where the drive could not store the files, unless it was not to wait', async () => {
  const { archive, out } = await site({ a: 'a' });
  drive.fault = systemError('EIO');
  expect(await extract(archive, out, { skipFlush: true })).toMatchObject({ flushed: false });
  // The files are there already, but only in the system's cache.
  await expect(extract(archive, out)).rejects.toThrow(/^Cannot store .* on the drive/);
});
