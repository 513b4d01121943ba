import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { NewSet } from '../../../src/engine/commands/sets/new-set.js';
import { planNewSet } from '../../../src/engine/commands/sets/write-set.js';
import { info, list, pack } from '../../../src/engine/index.js';
import { runJob } from '../../../src/engine/pipeline/job.js';
import { finishSet } from '../../../src/engine/pipeline/sets/finish-set.js';
import { runShare, type ShareHooks } from '../../../src/engine/pipeline/sets/run-share.js';
import { flipByte, noise, overwrite, reproducible, writeTree } from '../../support/files.js';
import {
  KIB,
  PART_BYTES,
  expectSetRestores,
  filesOfSet,
  labFor,
  partsIn,
  subjects,
} from '../../support/sets.js';

const OPTIONS = { partSize: PART_BYTES, shareSize: 220 * KIB };

/** A plan whose steps the test takes one by one. */
async function planned(files: Record<string, Uint8Array | string> = subjects(8)) {
  const lab = labFor(files);
  const made = new NewSet(lab.set);
  made.lock();
  const order = { sources: [lab.source], options: OPTIONS, warnings: [] };
  const set = await runJob({}, OPTIONS, (job) => planNewSet(made, order, job));
  made.release();
  const run = (share: number, hooks?: ShareHooks) =>
    runJob({}, OPTIONS, (job) => runShare(set, share, job, hooks));
  return {
    ...lab,
    parts: made.work.folder,
    run,
    async runAll() {
      for (let share = set.plan.shares.length; share > 0; share--) await run(share);
    },
    async finish() {
      made.lock();
      const finished = await runJob({}, OPTIONS, (job) => finishSet(set, lab.set, job)).finally(
        () => made.release(),
      );
      await made.name({});
      return finished;
    },
  };
}

const STOP = { onEntries: () => Promise.reject(new Error('stopped')) };

describe('the shares of a set', () => {
  it("give one machine's bytes in any order, stopped, and twice at once", async () => {
    reproducible();
    const job = await planned({ ...subjects(6), big: noise(300 * KIB, 99) });
    await expect(job.run(1, STOP)).rejects.toThrow('stopped');
    await Promise.all([job.runAll(), job.runAll()]);
    await job.finish();
    const alone = join(job.folder, 'alone.cfs');
    await pack([job.source], alone, OPTIONS);
    expect(filesOfSet(job.set)).toEqual(filesOfSet(alone));
  });

  it.each([
    ['missing', (path: string) => fs.rmSync(path)],
    ['cut short', (path: string) => fs.truncateSync(path, 5000)],
    ['damaged', (path: string) => flipByte(path, 60 * KIB)],
  ])('are not finished with a part that is %s, and write it again', async (_, harm) => {
    const job = await planned();
    await job.runAll();
    harm(join(job.parts, partsIn(job.parts)[2]!));
    await expect(job.finish()).rejects.toThrow(/run again: 2\./);
    await job.run(2);
    await job.finish();
    await expectSetRestores(job.set, job.source);
  });

  it('take a file as it is when they run, and report what happens to the sources otherwise', async () => {
    const job = await planned();
    const at = (path: string) => join(job.source, path);
    writeTree(job.source, {
      'sub-10/run-0.bin': 'changed before its task',
      'sub-11/appeared': 'early',
    });
    fs.rmSync(at('sub-12/run-0.bin'));
    fs.rmSync(at('sub-13/run-0.bin'));
    writeTree(at('sub-13/run-0.bin'), { inner: 'a folder now' });
    await job.runAll();
    writeTree(job.source, {
      'sub-14/run-0.bin': 'changed after its task',
      'sub-99/appeared': 'late',
    });
    fs.rmSync(at('sub-15/run-0.bin'));

    const { omitted } = await job.finish();
    expect(omitted.map(({ path, reason }) => `${path}: ${reason.split(':')[0]}`)).toEqual([
      'lab/sub-11/appeared: it appeared while the job ran',
      'lab/sub-12/run-0.bin: it cannot be read',
      'lab/sub-13/run-0.bin: it became another kind of thing while the job ran',
      'lab/sub-14/run-0.bin: it changed after it was packed',
      'lab/sub-15/run-0.bin: it was packed, but can no longer be checked for changes',
      'lab/sub-99: it appeared while the job ran',
    ]);
    expect((await info(job.set)).omitted).toEqual(omitted);
    expect(
      (await list(job.set, { paths: ['lab/sub-10/run-0.bin'] })).entries[0]!.originalBytes,
    ).toBe(23);
  });

  it.each([
    ['changes', (path: string) => overwrite(path, 10, Buffer.from('other bytes'))],
    ['grows', (path: string) => fs.appendFileSync(path, 'more')],
    ['goes', (path: string) => fs.rmSync(path)],
  ])('never join the pieces of a file that %s between two parts', async (_, change) => {
    const job = await planned({ big: noise(300 * KIB), small: 'kept' });
    await expect(job.run(1, STOP)).rejects.toThrow('stopped');
    change(join(job.source, 'big'));
    await job.runAll();
    expect((await job.finish()).omitted).toMatchObject([{ path: 'lab/big', missing: true }]);
    expect((await list(job.set)).entries.map(({ path }) => path)).toEqual(['lab', 'lab/small']);
  });
});
