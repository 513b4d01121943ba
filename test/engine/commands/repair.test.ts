import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { rootFrame } from '../../../src/engine/archive/catalog/format.js';
import { seal } from '../../../src/engine/frames/frame.js';
import { HEADER_BYTES, IDENTITY_BYTES, slotOffset } from '../../../src/engine/archive/header.js';
import { LIMITS } from '../../../src/engine/frames/limits.js';
import { Cover } from '../../../src/engine/archive/parity/cover.js';
import { add, pack, repair, verify, withArchive } from '../../../src/engine/index.js';
import { coldframe } from '../../support/cli.js';
import { noise, overwrite, scratchFolder, writeTree } from '../../support/files.js';
import { cut, flipped, inverted, promisedHarms, together, zeroed } from '../../support/harm.js';
import { HAS_LINKS, needs } from '../../support/platform.js';
import {
  ONE_THREAD,
  expectMended,
  harmedCopy,
  protectedArchive,
  saysMendable,
} from '../../support/protected.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const lastCommit = (archive: string) => withArchive(archive, {}, ({ last }) => last.commit);

async function structureHarms(archive: string) {
  const { copies, rootBytes, recordOffset } = await lastCommit(archive);
  return {
    header: zeroed(0, HEADER_BYTES),
    slots: zeroed(IDENTITY_BYTES, HEADER_BYTES - IDENTITY_BYTES),
    firstCatalog: zeroed(copies[0], rootBytes + 20),
    secondCatalog: zeroed(copies[1], rootBytes + 20),
    record: zeroed(recordOffset, 30),
  };
}

describe('5% of repair data', () => {
  it.each([120_000, 700_000, 5_000_000])('mends an archive of %i bytes', async (bytes) => {
    const { archive, length } = await protectedArchive(bytes);
    const plain = await protectedArchive(bytes, { parity: 0 });
    expect(length / plain.length).toBeLessThan(1.06);
    for (const [name, harm] of Object.entries(promisedHarms(length))) {
      await expectMended(archive, harm, name);
    }
  });

  it.skipIf(!process.env.COLDFRAME_CORPUS)('mends the corpus (COLDFRAME_CORPUS)', async () => {
    const archive = join(scratchFolder(), 'ct.cfa');
    const source = join(process.env.COLDFRAME_CORPUS ?? '', 'ct');
    const { archiveBytes } = await pack([source], archive, { parity: 5 });
    await expectMended(archive, flipped(50, 1));
    await expectMended(archive, zeroed(0, Math.ceil(0.03 * archiveBytes)));
  });

  it('mends flips in every cell, and flips beside a run of bad bytes', async () => {
    const { archive } = await protectedArchive(700_000);
    await expectMended(archive, flipped(600, 1));
    await expectMended(archive, together(inverted(300_000, 14_000), flipped(50, 2)));
  });

  it('mends flips past places that too many cells have lost', async () => {
    const { archive } = await protectedArchive(700_000);
    const cover = Cover.of(await lastCommit(archive))!;
    const holes = Array.from({ length: cover.parityCells - 2 }, (_, index) =>
      inverted(cover.dataRange(0, 9 + 3 * index)[0], 600),
    );
    const flips = [100, 110, 120, 130].map((cell) =>
      inverted(cover.dataRange(0, cell)[0] + 600 + cell, 1),
    );
    await expectMended(archive, together(...holes, ...flips));
  });

  it('mends the loss of the header, both slots and both catalogs, and of the end too', async () => {
    const { archive, length } = await protectedArchive(700_000);
    const harms = await structureHarms(archive);
    const catalogs = together(harms.firstCatalog, harms.secondCatalog);
    await expectMended(archive, catalogs);
    await expectMended(archive, together(harms.header, catalogs));
    await expectMended(archive, together(harms.header, catalogs, cut(length >> 6)));
    const { warnings } = await expectMended(archive, harms.slots);
    expect(warnings.join()).toContain('no longer said which commit is the last');
  });
});

describe('the run that verify promises', () => {
  it.each([
    [300, 5],
    [40_000, 0.5],
    [200_000, 100],
    [2_100_000, 5],
  ])('is mended anywhere in %i bytes at %d percent', async (bytes, parity) => {
    const { archive, length } = await protectedArchive(bytes, { parity });
    const { survivesBytes } = (await verify(archive, ONE_THREAD)).protection;
    const { recordEnd } = await lastCommit(archive);
    const offsets = [0, recordEnd >> 1, recordEnd - (survivesBytes >> 1) - 1, recordEnd - 1];
    for (const offset of offsets) {
      await expectMended(archive, inverted(Math.max(0, offset), survivesBytes), `at ${offset}`);
    }
    await expectMended(archive, cut(survivesBytes));
    expect(survivesBytes).toBeLessThan(length - recordEnd);
  });

  it('shrinks with the damage that is already there', async () => {
    const { archive } = await protectedArchive(700_000);
    const whole = (await verify(archive, ONE_THREAD)).protection.survivesBytes;
    const first = inverted(100_000, 20_000);
    const { protection, damagedFiles } = await verify(harmedCopy(archive, first).damaged);
    expect(damagedFiles).toContain('lab/a');
    expect(protection.survivesBytes).toBeGreaterThan(0);
    expect(protection.survivesBytes).toBeLessThanOrEqual(whole - 20_000);
    await expectMended(archive, together(first, inverted(500_001, protection.survivesBytes)));
  });
});

describe('repair', () => {
  it('needs no repair data for what an archive holds twice', async () => {
    const { folder, archive } = await protectedArchive(10_000, { parity: 0 });
    await add(archive, [writeTree(join(folder, 'more'), { c: 'c' })], ONE_THREAD);
    const { header, firstCatalog, secondCatalog, record } = await structureHarms(archive);
    await expectMended(archive, together(header, firstCatalog, record));
    await expectMended(archive, secondCatalog);
    await expectMended(archive, cut(100));
  });

  it('writes nothing when it can mend nothing', async () => {
    for (const parity of [0, 5]) {
      const { folder, archive } = await protectedArchive(700_000, { parity });
      const { damaged, mended } = harmedCopy(archive, inverted(100_000, 70_000));
      expect(await saysMendable(damaged)).toBe(false);
      await expect(repair(damaged, mended)).rejects.toMatchObject({ kind: 'damage' });
      expect(fs.readdirSync(folder)).toEqual(['lab', 'lab.cfa', 'lab.cfa.damaged']);
    }
  });

  it('keeps what it could mend, and names what is still lost', async () => {
    const { folder, archive, length } = await protectedArchive(700_000);
    await add(archive, [writeTree(join(folder, 'more'), { c: noise(200_000, 3) })], ONE_THREAD);
    const harm = together(inverted(5000, 10), inverted(length + 5000, 100_000));
    const { damaged, mended } = harmedCopy(archive, harm);
    expect(await saysMendable(damaged)).toBe(false);
    expect(await repair(damaged, mended)).toMatchObject({
      ok: false,
      mendedBytes: 10,
      damagedFiles: ['more/c'],
    });
  });

  it('is not promised for a cut that no slot is left to show', async () => {
    const { folder, archive, length } = await protectedArchive(100_000);
    const more = writeTree(join(folder, 'more'), { c: noise(20_000, 3) });
    const added = (await add(archive, [more], ONE_THREAD)).archiveBytes - length;
    const { damaged } = harmedCopy(archive, together(zeroed(0, 200), cut(added >> 1)));
    const { damage, protection } = await verify(damaged, ONE_THREAD);
    expect(damage.map(({ what }) => what).join()).toContain('cut short');
    expect(protection.mendable).toBe(false);
  });

  it('never passes an earlier commit off as the last', async () => {
    const { folder, archive, length } = await protectedArchive(700_000);
    const more = writeTree(join(folder, 'more'), { c: 'c' });
    const added = (await add(archive, [more], ONE_THREAD)).archiveBytes - length;
    const shortened = harmedCopy(archive, cut(added));
    expect(await saysMendable(shortened.damaged)).toBe(false);
    await expect(repair(shortened.damaged, shortened.mended)).rejects.toThrow('beyond');

    const wiped = harmedCopy(archive, together(zeroed(0, HEADER_BYTES), zeroed(length, added)));
    const { status, err } = coldframe(['repair', wiped.damaged, '-o', wiped.mended]);
    expect([status, err]).toEqual([3, expect.stringContaining('a later commit that is lost')]);
  });

  it('owns up to a later commit that one damaged slot may have named', async () => {
    const { folder, archive, length } = await protectedArchive(1000, { parity: 0 });
    const more = writeTree(join(folder, 'more'), { c: 'c' });
    const added = (await add(archive, [more], ONE_THREAD)).archiveBytes - length;
    const slot = inverted(slotOffset(2), 1);
    const wiped = harmedCopy(archive, together(slot, zeroed(length, added)));
    expect(await saysMendable(wiped.damaged)).toBe(false);

    const { damaged, mended } = harmedCopy(archive, together(slot, cut(added)));
    const { warnings } = await repair(damaged, mended, ONE_THREAD);
    expect(warnings).toEqual([expect.stringContaining('Commit 1 is the last in the file')]);
    expect((await expectMended(archive, slot)).warnings).toEqual([]);
  });

  it('is not promised for a whole record that disagrees with its commit', async () => {
    const { archive } = await protectedArchive(1000, { parity: 0 });
    const commit = await lastCommit(archive);
    overwrite(archive, commit.recordOffset, seal(commit.record(noise(32)), commit.recordOffset));
    expect(await saysMendable(archive)).toBe(false);
  });

  it('spends no time on terabytes that a catalog only claims', async () => {
    const { archive, length } = await protectedArchive(1000);
    const { root, copies } = await lastCommit(archive);
    const late = Array<number>(20_000).fill(LIMITS.frameBytes);
    overwrite(archive, copies[0], seal(rootFrame({ ...root, late }), copies[0]));
    expect(await saysMendable(archive)).toBe(false);
    expect((await repair(archive, `${archive}.mended`)).archiveBytes).toBe(length);
  });

  it('keeps a private archive private', async () => {
    needs('modes');
    const { archive } = await protectedArchive(1000);
    fs.chmodSync(archive, 0o400);
    await repair(archive, `${archive}.mended`, ONE_THREAD);
    expect(fs.statSync(`${archive}.mended`).mode & 0o777).toBe(0o600);
  });

  it('is not fooled by a protected archive stored inside', async () => {
    const inner = await protectedArchive(100_000);
    const archive = join(scratchFolder(), 'outer.cfa');
    await pack([inner.archive], archive, { parity: 10, mode: 'store' });
    const { header, firstCatalog, secondCatalog } = await structureHarms(archive);
    await expectMended(archive, together(header, firstCatalog, secondCatalog));
  });

  it('leaves the damaged archive alone under any name, and refuses other files', async () => {
    const { folder, source, archive } = await protectedArchive(1000);
    (HAS_LINKS ? fs.symlinkSync : fs.linkSync)(archive, join(folder, 'link'));
    fs.linkSync(archive, join(folder, 'other.partial'));
    for (const output of [archive, join(folder, 'link'), join(folder, 'other')]) {
      await expect(repair(archive, output, { force: true })).rejects.toThrow('leaves alone');
    }
    await expect(repair(archive, join(source, 'a'))).rejects.toThrow('already exists');
    for (const path of [join(source, 'a'), source]) {
      await expect(repair(path, join(folder, 'new'))).rejects.toThrow('not a Coldframe archive');
    }
  });

  it('leaves no output when a write fails', async () => {
    const { archive } = await protectedArchive(100_000);
    const { damaged, mended } = harmedCopy(archive, inverted(5000, 10));
    for (const failing of ['create', 'write', 'sync']) {
      const storage = watchedStorage((call) => {
        if (call === failing) throw systemError('ENOSPC');
      });
      await expect(repair(damaged, mended, { storage })).rejects.toThrow('no space left');
      expect([mended, `${mended}.partial`].filter((path) => fs.existsSync(path))).toEqual([]);
    }
  });

  it('is offered and carried out on the command line', async () => {
    const { folder, archive } = await protectedArchive(100_000);
    const { damaged, mended } = harmedCopy(archive, inverted(50_000, 7));
    expect(coldframe(['verify', damaged])).toMatchObject({
      status: 4,
      err: expect.stringContaining('All of the damage can be mended by "repair"'),
    });
    expect(coldframe(['extract', damaged, '-o', join(folder, 'out')]).err).toContain('repair');
    expect(coldframe(['repair', damaged, '-o', mended])).toMatchObject({
      status: 0,
      out: expect.stringContaining('7 bytes mended'),
    });
    expect(coldframe(['protect', mended, '--parity', '10']).out).toContain('10% repair data');
    expect(coldframe(['protect', mended, '--parity', '0']).status).toBe(2);
  });
});
