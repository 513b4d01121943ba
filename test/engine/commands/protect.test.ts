import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { HEADER_BYTES } from '../../../src/engine/archive/header.js';
import { BODY_AT, Cover } from '../../../src/engine/archive/parity/cover.js';
import { addon } from '../../../src/engine/base/addon.js';
import { seal, unsealed } from '../../../src/engine/frames/frame.js';
import {
  add,
  extract,
  pack,
  protect,
  remove,
  verify,
  withArchive,
} from '../../../src/engine/index.js';
import { protectionSentence } from '../../../src/engine/protection-words.js';
import { flipByte, noise, writeTree } from '../../support/files.js';
import { cut, inverted, promisedHarms } from '../../support/harm.js';
import { ONE_THREAD, expectMended, harmedCopy, protectedArchive } from '../../support/protected.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const coverOf = (archive: string) => withArchive(archive, {}, ({ last }) => Cover.of(last.commit)!);

async function expectFullyProtected(archive: string) {
  const { protection, archiveBytes } = await verify(archive, ONE_THREAD);
  expect(protection.survivesBytes).toBeGreaterThan(0.04 * archiveBytes);
  for (const harm of Object.values(promisedHarms(archiveBytes))) await expectMended(archive, harm);
}

describe('a cover', () => {
  it('holds its whole range in a bounded group, at any size and percentage', () => {
    const sizes = fc.double({ min: 8, max: 46, noNaN: true }).map((bits) => Math.ceil(2 ** bits));
    fc.assert(
      fc.property(sizes, fc.double({ min: 0.001, max: 100, noNaN: true }), (bytes, percent) => {
        const cover = Cover.atPercent(HEADER_BYTES, HEADER_BYTES + bytes, percent);
        const cells = cover.dataCells + cover.parityCells;
        expect(cells).toBeLessThanOrEqual(255);
        expect(cells * cover.cellBytes).toBeLessThan(2 ** 26);
        expect(cover.dataRange(0, 0)[0]).toBe(cover.from);
        expect(cover.dataRange(cover.groups - 1, cover.dataCells - 1)[1]).toBe(cover.to);
        expect(cover.end - cover.to).toBeGreaterThan((bytes * (percent - 0.005)) / 100);
      }),
      { numRuns: 2000 },
    );
  });

  it('at 5% adds under 6% to anything from 120 kB up', () => {
    for (let bytes = 120_000; bytes < 2 ** 44; bytes = Math.ceil(bytes * 1.001)) {
      const cover = Cover.atPercent(HEADER_BYTES, bytes, 5);
      expect(cover.end / bytes).toBeLessThan(1.06);
      expect(cover.mendableRunBytes() / cover.end).toBeGreaterThan(0.03);
    }
  });
});

describe('repair data', () => {
  it('is the same on every instruction set', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1');
    const { source, archive } = await protectedArchive(300_000);
    const first = fs.readFileSync(archive);
    onTestFinished(() => void vi.unstubAllEnvs());
    for (const name of addon().instructionSets()) {
      addon().useInstructionSet(name);
      await pack([source], archive, { parity: 5, force: true });
      expect(fs.readFileSync(archive).equals(first), name).toBe(true);
    }
  });

  it('is covered by verify in every frame', async () => {
    const { archive } = await protectedArchive(1000);
    const { to, end } = await coverOf(archive);
    for (let offset = to; offset < end; offset += 97) {
      const report = await verify(harmedCopy(archive, inverted(offset, 1)).damaged, ONE_THREAD);
      expect([report.ok, report.protection.mendable], `at ${offset}`).toEqual([false, true]);
    }
  });

  it('is found wrong even under a valid digest', async () => {
    const { archive } = await protectedArchive(1000);
    const cover = await coverOf(archive);
    await expectMended(archive, (bytes) => {
      const offset = cover.parityOffset(0, 1);
      const copy = inverted(offset + BODY_AT, 1)(bytes);
      seal(unsealed(copy.subarray(offset, offset + cover.cellFrameBytes)), offset);
      return copy;
    });
  });
});

describe('protect', () => {
  it('appends a cover of every commit, once', async () => {
    const { folder, archive } = await protectedArchive(400_000, { parity: 0 });
    await add(archive, [writeTree(join(folder, 'more'), { c: 'c' })], ONE_THREAD);
    expect((await verify(archive)).protection).toEqual({
      mendable: null,
      repairable: false,
      survivesBytes: 0,
      fullBytes: 0,
    });
    const before = fs.readFileSync(archive).subarray(HEADER_BYTES);
    expect(await protect(archive, 5)).toMatchObject({ commit: 3, files: 3, parityPercent: 5 });
    expect(fs.readFileSync(archive).indexOf(before)).toBe(HEADER_BYTES);
    await expectFullyProtected(archive);
    expect((await protect(archive, 5)).commit).toBe(3);
  });

  it('refuses a damaged archive', async () => {
    const { archive } = await protectedArchive(1000, { parity: 0 });
    flipByte(archive, 900);
    const before = fs.readFileSync(archive);
    await expect(protect(archive, 5)).rejects.toMatchObject({ kind: 'damage' });
    expect(fs.readFileSync(archive)).toEqual(before);
  });

  it('leaves the archive whole whichever call fails', async () => {
    const { archive } = await protectedArchive(1000, { parity: 0 });
    const original = fs.readFileSync(archive);
    for (let failing = 0, done = false; !done; failing++) {
      fs.writeFileSync(archive, original);
      let calls = 0;
      const storage = watchedStorage(() => {
        if (calls++ === failing) throw systemError('EIO');
      });
      const outcome = await protect(archive, 5, { ...ONE_THREAD, storage }).catch(() => undefined);
      done = outcome !== undefined;
      expect(done).toBe(calls <= failing);
      expect((await verify(archive, ONE_THREAD)).ok).toBe(true);
    }
  });
});

describe('a protected archive', () => {
  it('survives 64 KiB after any adds, and its old part as much as before', async () => {
    const { folder, archive, length } = await protectedArchive(3_000_000);
    const atFirst = (await verify(archive, ONE_THREAD)).protection.survivesBytes;
    let survivesBytes = 0;
    for (let count = 0; count < 12; count++) {
      const more = writeTree(join(folder, `more-${count}`), { c: `${count}` });
      ({ survivesBytes } = await add(archive, [more], ONE_THREAD));
      expect(survivesBytes).toBeGreaterThanOrEqual(65_536);
    }
    const report = await verify(archive, ONE_THREAD);
    expect(report.protection.survivesBytes).toBe(survivesBytes);
    expect(protectionSentence(report)).toContain('"protect" would raise that');
    for (const offset of [length - 100, length + 70_000, report.archiveBytes - 100_000]) {
      await expectMended(archive, inverted(offset, survivesBytes));
    }
    await expectMended(archive, cut(survivesBytes));
    await expectMended(archive, inverted(0, atFirst));
    await protect(archive, 5);
    await expectFullyProtected(archive);
  });

  it('survives 64 KiB everywhere, once small adds have taken it past 2 MB', async () => {
    const { folder, archive } = await protectedArchive(1000);
    for (let count = 0, archiveBytes = 0; archiveBytes <= 2_000_000; count++) {
      const bytes = count === 0 ? 1_400_000 : count % 2 ? 10 : 150_000;
      const more = writeTree(join(folder, `more-${count}`), { c: noise(bytes, count + 9) });
      ({ archiveBytes } = await add(archive, [more], ONE_THREAD));
    }
    for (const offset of [0, 1_440_000, 1_600_000])
      await expectMended(archive, inverted(offset, 65_536));
  });

  it('still gives its old files when a run wipes out the commit that last listed them', async () => {
    const { folder, source, archive, length } = await protectedArchive(100_000);
    const second = await add(archive, [writeTree(source, { c: 'c' })], ONE_THREAD);
    await protect(archive, 5);
    const { damaged } = harmedCopy(archive, inverted(length, second.archiveBytes - length));
    const { entries, damage } = await extract(damaged, join(folder, 'out'));
    expect(entries.map(({ path }) => path)).toEqual(['lab', 'lab/a', 'lab/b']);
    expect(damage[0]?.what).toContain('listed as they were at commit 1');
  });

  it('is covered afresh by a large add, and by remove', async () => {
    const { folder, archive } = await protectedArchive(300_000);
    await add(archive, [writeTree(join(folder, 'more'), { c: noise(300_000, 3) })], ONE_THREAD);
    await expectFullyProtected(archive);
    const { archiveBytes } = await remove(archive, ['lab/a']);
    expect(archiveBytes).toBeLessThan(1.07 * 450_000);
    await expectFullyProtected(archive);
  });

  it('keeps its percentage through an add that asks for less', async () => {
    const { folder, archive } = await protectedArchive(1000);
    const more = writeTree(join(folder, 'more'), { c: 'c' });
    expect((await add(archive, [more], { ...ONE_THREAD, parity: 0 })).parityPercent).toBe(5);
  });

  it('never gets repair data that vouches for old damage', async () => {
    const { folder, archive } = await protectedArchive(100_000);
    flipByte(archive, 50_000);
    const more = writeTree(join(folder, 'more'), { c: noise(300_000, 3) });
    expect((await add(archive, [more])).warnings.join()).toContain('An earlier commit is damaged');
    flipByte(archive, 50_000);
    await expectMended(archive, inverted(50_000, 1));
  });
});
