import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  add,
  extract,
  info,
  list,
  pack,
  reindex,
  remove,
  verify,
} from '../../../src/engine/index.js';
import { QUICK, expectSoundSet, textOfSet } from '../../support/changed-sets.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { PATIENT } from '../../support/keys.js';
import {
  KIB,
  PART_BYTES,
  filesOfSet,
  labFor,
  packedSet,
  partsIn,
  subjects,
} from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const pathsIn = async (set: string) => (await list(set)).entries.map(({ path }) => path);

describe('remove of a set', () => {
  it('leaves no trace of a name or its data, in any commit', async () => {
    const { source, set } = labFor({
      ...subjects(2),
      [`${PATIENT}/big`]: Buffer.concat([noise(130 * KIB, 50), Buffer.from(PATIENT)]),
      [`${PATIENT}/linked`]: 'the same inode',
      [`${PATIENT}/notes`]: `Patient: ${PATIENT}`,
      [`${PATIENT}/x.tmp`]: '',
    });
    for (const name of ['y', 'z']) fs.linkSync(join(source, PATIENT, 'linked'), join(source, name));
    await pack([source], set, { ...QUICK, partSize: PART_BYTES, exclude: [`${PATIENT}/*.tmp`] });
    for (const path of [`${PATIENT}/big`, 'sub-10/run-0.bin', 'z'])
      fs.chmodSync(join(source, path), 0o400);
    await add(set, [source], { ...QUICK, exclude: [`${PATIENT}/*.tmp`] });
    writeTree(source, { [`${PATIENT}/notes`]: `${PATIENT} again`, later: 'text' });
    await add(set, [source], { ...QUICK, replace: true });
    expect(await textOfSet(set)).toContain(`Patient: ${PATIENT}`);

    const report = await remove(set, [`lab/${PATIENT}`], QUICK);
    expect(report).toMatchObject({ commit: 3, files: 9, copiesKept: ['lab/y', 'lab/z'] });
    expect(report.removed).toHaveLength(5);
    expect(await textOfSet(set)).not.toContain(PATIENT);
    await expectSoundSet(set);
    const target = scratchFolder();
    await extract(set, target, QUICK);
    expect(fs.statSync(join(target, 'lab/z')).nlink).toBe(2);
    expect(fs.statSync(join(target, 'lab/sub-10/run-0.bin')).mode & 0o222).toBe(0);
  });

  it('needs and touches only the parts concerned, and names those that are away', async () => {
    const files = { a: 'shares a part with a piece', big: noise(300 * KIB, 99), ...subjects(3) };
    const { set, folder, report } = await packedSet(files, QUICK);
    const partsOf = (path: string) => report.entries.find((one) => one.path === path)!.parts!;
    const [concerned] = partsOf('lab/a') as [string];
    expect(partsOf('lab/big')).toContain(concerned);
    const [before, names] = [filesOfSet(set), partsIn(set)];
    for (const name of names) fs.renameSync(join(set, name), join(folder, name));
    expect((await remove(set, ['lab/a'], { dryRun: true })).rewritten).toEqual([
      { name: concerned, present: false, replacedBy: [] },
    ]);
    await expect(remove(set, ['lab/a'])).rejects.toMatchObject({
      message: expect.stringContaining(concerned),
      absentParts: [{ name: concerned }],
    });
    expect(fs.readdirSync(set)).toEqual(['index.cfi']);

    fs.copyFileSync(join(folder, concerned), join(set, concerned));
    await remove(set, ['lab/a'], QUICK);
    for (const name of names.filter((one) => one !== concerned)) {
      fs.renameSync(join(folder, name), join(set, name));
      expect(filesOfSet(set)[`/${name}`]).toBe(before[`/${name}`]);
    }
    await expectSoundSet(set);

    fs.renameSync(join(folder, concerned), join(set, concerned));
    fs.rmSync(join(set, 'index.cfi'));
    expect((await reindex(set)).passedOver).toMatchObject([{ name: concerned, kind: 'replaced' }]);
    expect(await pathsIn(set)).not.toContain('lab/a');
  });

  it('keeps a part that ends up empty, and erases the pieces of a file that was given up', async () => {
    const { source, set } = labFor({ [PATIENT]: noise(300 * KIB), other: 'text' });
    const onEntries = () => fs.appendFileSync(join(source, PATIENT), 'more');
    expect((await pack([source], set, { ...QUICK, partSize: PART_BYTES, onEntries })).files).toBe(
      1,
    );
    const count = partsIn(set).length;
    expect((await remove(set, [`lab/${PATIENT}`], QUICK)).archiveBytes).toBeLessThan(40 * KIB);
    expect(partsIn(set)).toHaveLength(count);
    expect(await textOfSet(set)).not.toContain(PATIENT);
    await expectSoundSet(set);
  });

  it('refuses a second writer, and keeps the work of an interrupted add', async () => {
    const { set, source } = await packedSet({ a: 'one', b: 'two' }, QUICK);
    let refusal: unknown;
    const onEntries = async () => {
      refusal = await remove(set, ['lab/a']).catch((error: unknown) => error);
      throw systemError('ENOSPC');
    };
    await expect(
      add(set, [writeTree(source, subjects(3))], { ...QUICK, onEntries }),
    ).rejects.toThrow();
    expect(String(refusal)).toContain('Another job is writing');
    const saved = filesOfSet(set);
    await expect(remove(set, ['lab/a'])).rejects.toThrow("another job's work");
    expect(filesOfSet(set)).toEqual(saved);
  });

  it('leaves the set as before or after, whichever call fails or is the last before a kill', async () => {
    const { set, folder } = await packedSet({ a: 'one', b: 'two' }, { ...QUICK, parity: 0 });
    const [start, killed] = [join(folder, 'start'), join(folder, 'killed')];
    const copy = (from: string, to: string) => {
      fs.rmSync(to, { recursive: true, force: true });
      fs.cpSync(from, to, { recursive: true });
    };
    copy(set, start);
    const seen = new Set<number>();
    for (let failing = 1, calls = Infinity; failing <= calls + 1; failing++) {
      copy(start, set);
      calls = 0;
      const storage = watchedStorage((_, tear) => {
        if (++calls !== failing) return;
        tear();
        copy(set, killed);
        throw systemError('EIO');
      });
      await remove(set, ['lab/a'], { ...QUICK, storage }).catch(() => undefined);
      for (const left of [set, killed]) {
        const { ok, files } = await verify(left, QUICK);
        expect(ok).toBe(true);
        seen.add(files);
      }
      // The next job clears away what is left, even if it then has nothing to do.
      await expect(remove(killed, ['nothing'])).rejects.toThrow('is not in');
      expect(fs.readdirSync(killed)).toEqual([
        (await info(killed)).set!.parts[0]!.name,
        'index.cfi',
      ]);
    }
    expect([...seen]).toEqual([2, 1]);
  });
});
