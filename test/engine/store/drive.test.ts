import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, extract, pack, repair, verify } from '../../../src/engine/index.js';
import { golden } from '../../receiver/decoders.js';
import { noise, overwrite, scratchFolder, writeTree } from '../../support/files.js';
import { appendedTo, zeroed } from '../../support/harm.js';
import { ONE_THREAD, expectMended, harmedCopy, protectedArchive } from '../../support/protected.js';
import { SECTOR, withBadSectors } from '../../support/read-faults.js';
import { watchedStorage } from '../../support/storage.js';

const sectorsOf = (path: string) => [...Array(Math.ceil(fs.statSync(path).size / SECTOR)).keys()];

describe('by default, an archive survives a lost sector anywhere', () => {
  it.each([1, 3000, 30_000])('with %i bytes in it, and after an add', async (bytes) => {
    const folder = scratchFolder();
    const archive = join(folder, 'a.cfa');
    await pack([writeTree(join(folder, 'lab'), { a: noise(bytes) })], archive);
    for (const sector of sectorsOf(archive))
      await expectMended(archive, zeroed(sector * SECTOR, SECTOR));
    await add(archive, [writeTree(join(folder, 'more'), { b: 'b' })]);
    for (const sector of sectorsOf(archive))
      await expectMended(archive, zeroed(sector * SECTOR, SECTOR));
  });

  it('once an add has been made to one of format 1 that had no repair data', async () => {
    const folder = scratchFolder();
    const archive = join(folder, 'a.cfa');
    fs.copyFileSync(golden('valid/zstd.cfa'), archive);
    const header = fs.readFileSync(archive).subarray(0, 64);
    const report = await add(archive, [writeTree(join(folder, 'more'), { b: 'b' })]);
    expect(report).toMatchObject({ formatVersion: 2, parityPercent: 5 });
    expect(fs.readFileSync(archive).subarray(0, 64)).toEqual(header);
    for (const sector of sectorsOf(archive))
      await expectMended(archive, zeroed(sector * SECTOR, SECTOR));
  });
});

describe('a sector that cannot be read', () => {
  it('is mended wherever it lies', async () => {
    const { archive } = await protectedArchive(40_000);
    for (const sector of sectorsOf(archive)) {
      await withBadSectors(archive, [sector], async () => {
        const { damage, protection } = await verify(archive, ONE_THREAD);
        expect(damage.map(({ what }) => what).join()).toContain('the drive cannot read');
        expect(protection.mendable).toBe(true);
        await repair(archive, `${archive}.${sector}`, ONE_THREAD);
      });
      expect(fs.readFileSync(`${archive}.${sector}`).equals(fs.readFileSync(archive))).toBe(true);
    }
  });

  it('costs only the files that it touches, though it holds the header', async () => {
    const { archive } = await protectedArchive(600_000, { parity: 0 });
    const { entries, failed } = await withBadSectors(archive, [0], () =>
      extract(archive, scratchFolder(), ONE_THREAD),
    );
    expect([failed, entries].map((list) => list.map(({ path }) => path))).toEqual([
      ['lab/a'],
      ['lab', 'lab/b'],
    ]);
  });
});

describe('a backup that was brought up to date by appending', () => {
  it.each([0, 5])('keeps its last commit, at %i percent', async (parity) => {
    const { folder, archive } = await protectedArchive(10_000, { parity });
    const earlier = fs.readFileSync(archive);
    const more = writeTree(join(folder, 'more'), { c: 'c' });
    await add(archive, [more]);
    await add(archive, [writeTree(more, { d: 'd' })]);
    const { damaged } = harmedCopy(archive, appendedTo(earlier));
    const before = fs.readFileSync(damaged);
    expect(await verify(damaged)).toMatchObject({ ok: false, commit: 3, damagedFiles: [] });
    await expect(add(damaged, [writeTree(more, { e: 'e' })], { force: true })).rejects.toThrow(
      'commit 3 follows',
    );
    expect(fs.readFileSync(damaged).equals(before)).toBe(true);
    const { warnings } = await expectMended(archive, appendedTo(earlier));
    expect(warnings.join()).toContain('did not name commit 3');
  });
});

it('neither drops nor overwrites a commit that was copied before its job had named it', async () => {
  const { folder, archive } = await protectedArchive(10_000);
  const [backup, mended] = [join(folder, 'backup.cfa'), join(folder, 'mended.cfa')];
  const firstLength = fs.statSync(archive).size;
  const storage = watchedStorage((call) => {
    if (call === 'sync' && !fs.existsSync(backup)) fs.copyFileSync(archive, backup);
  });
  await add(archive, [writeTree(join(folder, 'more'), { c: 'c' })], { storage });
  expect(await verify(backup)).toMatchObject({ commit: 1 });
  await expect(add(backup, [writeTree(join(folder, 'other'), { d: 'd' })])).rejects.toThrow(
    "another job's work",
  );
  expect(await repair(backup, mended)).toMatchObject({ ok: true, commit: 2 });
  expect(fs.readFileSync(mended).equals(fs.readFileSync(archive))).toBe(true);

  // Where that commit is not whole, the one before it is still mended.
  overwrite(backup, 1000, Buffer.alloc(100));
  overwrite(backup, firstLength + 20, Buffer.from('damage'));
  const fallen = await repair(backup, mended, { force: true });
  expect(fallen).toMatchObject({
    ok: true,
    commit: 1,
    warnings: [expect.stringContaining('not copied')],
  });
});

const TMPFS = 0x01021994;

it('reads back from the drive, and not from the cache', async ({ skip }) => {
  const folder = scratchFolder();
  skip(
    process.platform !== 'linux' || fs.statfsSync(folder).type === TMPFS,
    'no drive to count on',
  );
  const source = writeTree(join(folder, 'lab'), { a: noise(2_000_000) });
  const archive = join(folder, 'a.cfa');
  const bytesFromDrive = async (job: () => Promise<unknown>) => {
    const before = process.resourceUsage().fsRead;
    await job();
    return 512 * (process.resourceUsage().fsRead - before);
  };
  expect(await bytesFromDrive(() => pack([source], archive))).toBeGreaterThan(2_000_000);
  fs.copyFileSync(archive, `${archive}.copy`);
  expect(await bytesFromDrive(() => verify(`${archive}.copy`))).toBeGreaterThan(2_000_000);
});
