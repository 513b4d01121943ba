import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Keyring } from '../../src/engine/archive/keys/keyring.js';
import { JobFolder } from '../../src/engine/commands/cluster/job-folder.js';
import { OpenJob } from '../../src/engine/commands/cluster/open-job.js';
import {
  add,
  discardJob,
  finishJob,
  jobStatus,
  pack,
  planExtract,
  planPack,
  planVerify,
  runShares,
} from '../../src/engine/index.js';
import { filesUnder } from '../support/cluster.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { keyPair } from '../support/keys.js';
import { needs } from '../support/platform.js';
import { KIB, labFor, partsIn, subjects } from '../support/sets.js';
import { fullDriveAt } from '../support/storage.js';
import { SIZES, packed, planned } from '../support/cluster-jobs.js';

describe('what a job has found earlier', () => {
  const runAll = async (job: string) => (await runShares(job), (await finishJob(job)).report);

  it('does not make a set whole whose part has gone since, nor damaged once it is back', async () => {
    const { set, folder, jobFolder } = await packed();
    const [part, away] = [join(set, partsIn(set)[0]!), join(folder, 'away')];
    await planVerify(set, { jobFolder });
    await runShares(jobFolder);
    fs.renameSync(part, away);
    await expect(finishJob(jobFolder)).rejects.toThrow('Share 1: A part has changed, gone');
    expect(await runAll(jobFolder)).toMatchObject({ ok: false });
    const again = () => planVerify(join(set, 'index.cfi'), { jobFolder, resume: true });
    expect((await again()).ended).toBe(true);
    fs.renameSync(away, part);
    expect((await again()).ended).toBe(false);
    expect(await runAll(jobFolder)).toMatchObject({ ok: true });
  });

  it('is not the report of a finish that failed after it had made that', async () => {
    const { source, set, jobFolder } = await packed();
    await planVerify(set, { against: [source], jobFolder });
    await runShares(jobFolder);
    fullDriveAt(/ended/);
    await expect(finishJob(jobFolder)).rejects.toThrow();
    writeTree(source, { later: 'new' });
    expect((await finishJob(jobFolder)).report).toMatchObject({
      ok: false,
      differences: { added: ['lab/later'] },
    });
  });

  it('is not taken for a new look at the sources of a pack', async () => {
    const { job } = await planned();
    await runShares(job);
    fullDriveAt(/ended/);
    await expect(finishJob(job)).rejects.toThrow();
    expect((await finishJob(job)).report).toMatchObject({
      warnings: [expect.stringContaining('not been looked at since')],
    });
  });

  it('is not the report of a set that has grown, or of a wider command', async () => {
    const { recipient, file } = await keyPair(scratchFolder());
    const { set, source, folder, jobFolder } = await packed({ recipients: [recipient] });
    const key = { identityFiles: [file] };
    const options = { ...key, jobFolder, jobKeyFile: join(folder, 'job.key'), resume: true };
    await planVerify(set, { ...options, include: ['sub-10'] });
    await expect(planVerify(set, options)).rejects.toThrow('its include option');
    await runAll(jobFolder);
    expect((await planVerify(set, options)).ended).toBe(false);
    await runAll(jobFolder);
    expect((await planVerify(set, options)).ended).toBe(true);
    fs.writeFileSync(join(source, 'new.txt'), 'new');
    await add(set, [source], key);
    expect((await planVerify(set, options)).ended).toBe(false);
  });

  it('does not call files restored that have gone since', async () => {
    needs('any names');
    const { set, source, folder } = labFor({ ...subjects(4, 12 * KIB), 'a:b/c': 'c' });
    await pack([source], set, SIZES);
    const [target, jobFolder] = [join(folder, 'out'), join(folder, 'job')];
    const plan = () => planExtract(set, target, { jobFolder, resume: true, names: 'windows' });
    await plan();
    await runShares(jobFolder);
    expect((await plan()).sharesLeft).toEqual([]);
    fs.rmSync(join(target, 'lab/a%3Ab'), { recursive: true });
    await expect(finishJob(jobFolder)).rejects.toThrow('Share 1: A restored file');
    fs.rmSync(target, { recursive: true });
    await runAll(jobFolder);
    expect(filesUnder(target)).toHaveLength(13);
    expect((await plan()).ended).toBe(true);
    fs.rmSync(target, { recursive: true });
    expect((await plan()).ended).toBe(false);
  });

  it('does not come from a task of a discarded job', async () => {
    const { set, jobFolder } = await packed();
    await planVerify(set, { jobFolder, storedOnly: true });
    const late = new OpenJob(new JobFolder(jobFolder), new Keyring());
    await discardJob(jobFolder);
    await planVerify(set, { jobFolder });
    await expect(late.settle('done-1', {})).rejects.toThrow('has been discarded');
    expect((await jobStatus(jobFolder)).sharesLeft).toEqual([1, 2]);
  });

  it('does not speak for other sources, where there is no key to the report', async () => {
    const keys = scratchFolder();
    const options = { recipients: [(await keyPair(keys)).recipient], resume: true };
    const { job, set, source } = await planned(
      { ...options, jobKeyFile: join(keys, 'job.key') },
      { a: 'a' },
    );
    await runAll(job);
    expect((await planPack([source], set, options)).ended).toBe(true);
    await expect(planPack([source, keys], set, options)).rejects.toThrow('encrypted');
  });
});
