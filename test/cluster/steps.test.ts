import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { deal } from '../../src/engine/commands/cluster/deal.js';
import { TargetFolder } from '../../src/engine/commands/extract/target-folder.js';
import {
  add,
  discardJob,
  extract,
  finishJob,
  jobStatus,
  pack,
  planExtract,
  planPack,
  planVerify,
  runShares,
  verify,
  type PackOptions,
  type PlanOptions,
} from '../../src/engine/index.js';
import { diskStorage } from '../../src/engine/store/storage.js';
import { filesUnder, timeless, workplace } from '../support/cluster.js';
import {
  flipByte,
  noise,
  reproducible,
  scratchFolder,
  snapshot,
  writeTree,
} from '../support/files.js';
import { PATIENT, keyPair } from '../support/keys.js';
import { needs } from '../support/platform.js';
import { KIB, expectSetRestores, filesOfSet, labFor, partsIn, subjects } from '../support/sets.js';
import { fullDriveAt } from '../support/storage.js';
import { SIZES, packed, planned } from '../support/cluster-jobs.js';

describe('the steps of a pack', () => {
  it('replace only the set that was there at the plan', async () => {
    const { folder, source, set, jobFolder } = await packed();
    const replace = async () => {
      await planPack([source], set, { ...SIZES, force: true, jobFolder });
      await runShares(jobFolder);
    };
    await replace();
    await finishJob(jobFolder);
    await replace();
    const later = writeTree(join(folder, 'later'), { a: 'a' });
    await add(set, [later]);
    await expect(finishJob(jobFolder)).rejects.toThrow('written since');
    fs.renameSync(set, `${set}.old`);
    await finishJob(jobFolder);
    expect((await verify(`${set}.old`, { against: [later] })).ok).toBe(true);
    expect((await verify(set, { against: [source] })).ok).toBe(true);
  });

  it('make the set and the report of one machine, in processes that are killed or run twice', async () => {
    needs('Unix tools');
    const { run, start, source, set, folder, env } = workplace(subjects(12, 12 * KIB));
    reproducible();
    const alone = join(folder, 'alone.cfs');
    const report = await pack([source], alone, { ...SIZES, shareSize: 240 * KIB });
    const plan = run(
      'plan',
      'pack',
      'lab',
      '-o',
      'lab.cfs',
      '--part-size=64K',
      '--share-size=240K',
      '-q',
    );
    expect(plan).toEqual({ status: 0, out: '2\n', err: '' });

    // The tasks take the time from the plan.
    delete env.SOURCE_DATE_EPOCH;
    const killed = start('run-share', 'lab.cfs.job', '1');
    await vi.waitUntil(() => partsIn(`${set}.partial`).length > 0, {
      timeout: 60_000,
      interval: 2,
    });
    killed.child.kill('SIGKILL');
    const tasks = [['1'], ['--task', '1/1']].map((which) =>
      start('run-share', 'lab.cfs.job', ...which),
    );
    for (const { ended } of tasks) expect(await ended).toMatchObject({ status: 0, err: '' });
    const finish = run('finish', 'lab.cfs.job', '--json');
    expect(finish.status).toBe(0);
    expect(filesOfSet(set)).toEqual(filesOfSet(alone));
    expect(timeless({ ...JSON.parse(finish.out), devices: [] })).toEqual(
      timeless({ ...report, devices: [] }),
    );

    const before = filesOfSet(folder);
    expect(await runShares(`${set}.job`)).toMatchObject({ ran: [], ended: true });
    expect((await finishJob(`${set}.job`)).report).toEqual(JSON.parse(finish.out));
    expect(filesOfSet(folder)).toEqual(before);
    await discardJob(`${set}.job`);
    expect(fs.readdirSync(folder).sort()).toEqual(['alone.cfs', 'lab', 'lab.cfs']);
  });

  it("shape genomes as the plan says, whatever a node's memory", async () => {
    reproducible();
    const bases = Buffer.from(noise(600 * KIB).map((byte) => 'ACGT'.charCodeAt(byte % 4)));
    const sizes = { partSize: 1024 * KIB, shareSize: undefined };
    const { job, source, set, folder } = await planned(sizes, { 'a.fa': `>a\n${bases}\n` });
    await pack([source], join(folder, 'alone.cfs'), sizes);
    const limit = vi.spyOn(process, 'constrainedMemory').mockReturnValue(130 * KIB * KIB);
    await runShares(job).finally(() => limit.mockRestore());
    await finishJob(job);
    expect(filesOfSet(set)).toEqual(filesOfSet(join(folder, 'alone.cfs')));
  });

  it('finish only once every share is there, and ask again for one that was lost', async () => {
    const { job, set, source } = await planned();
    await runShares(job, { shares: [1] });
    await expect(finishJob(job)).rejects.toThrow('1 of its 2 shares must still be run: 2.');
    await expect(runShares(job, { shares: [3] })).rejects.toThrow('There is no share 3');
    expect(await runShares(job)).toMatchObject({ ran: [2], alreadyDone: [1] });
    fs.rmSync(join(`${set}.partial`, partsIn(`${set}.partial`)[0]!));
    await expect(finishJob(job)).rejects.toThrow('is run again: 1');
    expect(await jobStatus(job)).toMatchObject({ sharesLeft: [1], errors: [{ share: null }] });
    await runShares(job);
    await finishJob(job);
    await expectSetRestores(set, source);
  });

  it.each(['index.cfi', 'lab.cfs', 'report'])(
    'report changed sources, though a finish failed after it had written %s',
    async (last) => {
      const { job, source, set } = await planned();
      await runShares(job);
      fs.writeFileSync(join(source, 'late.txt'), 'late');
      const { rename } = diskStorage;
      const spy = vi.spyOn(diskStorage, 'rename').mockImplementation((from, to) => {
        rename(from, to);
        if (to.endsWith(last)) throw new Error('the power is gone');
      });
      await expect(finishJob(job).finally(() => spy.mockRestore())).rejects.toThrow('power');
      const { report } = await finishJob(job);
      expect(report?.omitted).toMatchObject([{ path: 'lab/late.txt', missing: true }]);
      expect(report?.entries).toHaveLength(25);
      expect((await verify(set)).ok).toBe(true);
    },
  );

  it('take up only the same job, and discard all of it', async () => {
    const { job, source, set, folder } = await planned();
    await runShares(job, { task: [1, 2] });
    await expect(planPack([source], set, SIZES)).rejects.toThrow('Use --resume');
    await expect(planPack([source], set, { resume: true, mode: 'zstd' })).rejects.toThrow(
      'its mode option',
    );
    expect((await planPack([source], set, { resume: true })).sharesLeft).toHaveLength(1);
    expect((await planPack([source], set, { ...SIZES, force: true })).sharesLeft).toHaveLength(2);
    await runShares(job, { shares: [1] });
    await discardJob(job);
    expect(fs.readdirSync(folder)).toEqual(['lab']);
    await expect(discardJob(source)).rejects.toThrow('not the folder of a planned job');
  });

  it('do not take an ended job for a set that has gone since', async () => {
    const { job, source, set } = await planned({}, { a: 'a' });
    await runShares(job);
    await finishJob(job);
    const again = () => planPack([source], set, { ...SIZES, resume: true });
    expect((await again()).ended).toBe(true);
    fs.rmSync(set, { recursive: true });
    expect(await again()).toMatchObject({ ended: false, sharesLeft: [1] });
  });

  it('keep their own files out of the sources, the set and the folders of others', async () => {
    const { source, set, folder } = labFor({ a: 'a' });
    const { recipient } = await keyPair(folder);
    const refusals: [PackOptions & PlanOptions, string][] = [
      [{ jobFolder: join(source, 'new', 'job') }, 'would lie inside'],
      [{ jobFolder: join(set, 'job') }, 'would lie inside'],
      [{ jobFolder: folder }, 'not the folder of a job'],
      [{ recipients: [recipient], jobKeyFile: join(source, 'key') }, 'would lie inside'],
      [{ recipients: [recipient], jobKeyFile: join(folder, 'key.txt') }, 'already exists'],
    ];
    for (const [options, message] of refusals)
      await expect(planPack([source], set, { ...SIZES, ...options })).rejects.toThrow(message);
    expect(fs.readdirSync(folder).sort()).toEqual(['key.txt', 'lab']);
  });

  it('need only a public key, and show no name', async () => {
    needs('modes');
    const keys = scratchFolder();
    const { recipient, file } = await keyPair(keys);
    const jobKeyFile = join(keys, 'job.key');
    const files = { ...subjects(3), [`${PATIENT}.txt`]: Buffer.from('notes') };
    const { job, set, source } = await planned({ recipients: [recipient], jobKeyFile }, files);
    expect(fs.statSync(jobKeyFile).mode & 0o077).toBe(0);
    const moved = { identityFiles: [join(keys, 'moved.key')] };
    fs.renameSync(jobKeyFile, moved.identityFiles[0]!);
    await expect(runShares(job)).rejects.toThrow('is not here');
    await runShares(job, moved);
    await expect(
      verify(join(`${set}.partial`, partsIn(`${set}.partial`)[0]!), moved),
    ).rejects.toThrow('does not open it');
    fs.renameSync(moved.identityFiles[0]!, jobKeyFile);

    const own = { identityFiles: [jobKeyFile] };
    expect((await finishJob(job, own)).report?.files).toBe(10);
    expect(fs.existsSync(jobKeyFile)).toBe(false);
    expect((await runShares(job, own)).ended).toBe(true);
    expect((await finishJob(job, own)).report).toBeNull();
    expect((await finishJob(job, { identityFiles: [file] })).report?.files).toBe(10);
    for (const path of filesUnder(job)) expect(fs.readFileSync(path).includes(PATIENT)).toBe(false);
    await expectSetRestores(set, source, { identityFiles: [file] });
  });
});

it('resumes a plan whose key met a full drive', async () => {
  const { recipient, key } = await keyPair(scratchFolder());
  const { folder, set, jobFolder } = await packed({ recipients: [recipient] });
  const options = { ...key, jobFolder, jobKeyFile: join(folder, 'job.key'), resume: true };
  fullDriveAt(/job\.key$/);
  await expect(planVerify(set, options)).rejects.toThrow('Cannot write');
  await planVerify(set, options);
  await runShares(jobFolder);
  expect((await finishJob(jobFolder)).report).toMatchObject({ ok: true });
});

it("keeps others' files out of a job's folder, whatever their names", async () => {
  const { set, source, folder } = labFor({ 'job/order': 'data' });
  await pack([source], set, SIZES);
  for (const name of ['order', 'report', 'task-1.log']) {
    const jobFolder = writeTree(scratchFolder(), { [name]: 'data' });
    await expect(planVerify(set, { jobFolder })).rejects.toThrow('not the folder of a job');
    expect(fs.readdirSync(jobFolder)).toEqual([name]);
  }
  const target = join(folder, 'out');
  for (const jobFolder of [join(target, 'lab/job'), join(folder, 'both')]) {
    const plan = planExtract(set, jobFolder.startsWith(target) ? target : jobFolder, { jobFolder });
    await expect(plan).rejects.toThrow("restored into the job's folder");
  }
  expect((await planExtract(set, target, { jobFolder: join(target, 'job') })).shares).toBe(1);
});

describe('the steps of a verify', () => {
  it('find what one machine finds, and write nothing into the set', async () => {
    const { set, source, jobFolder } = await packed();
    const [first = '', , third = ''] = partsIn(set);
    flipByte(join(set, first), 9000);
    fs.rmSync(join(set, third));
    fs.writeFileSync(join(source, 'new.txt'), 'new');
    const before = filesOfSet(set);
    for (const options of [{ against: [source] }, { include: ['sub-10'] }, { storedOnly: true }]) {
      await planVerify(set, { ...options, jobFolder });
      for (const task of [2, 1]) await runShares(jobFolder, { task: [task, 2] });
      const [{ report }, alone] = [await finishJob(jobFolder), await verify(set, options)];
      expect(timeless({ ...report, devices: [] })).toEqual(timeless({ ...alone, devices: [] }));
      expect(alone.ok).toBe(false);
    }
    expect(filesOfSet(set)).toEqual(before);
  });

  it('refuse a set that has changed since the plan, and one archive', async () => {
    const { set, source, jobFolder, folder } = await packed();
    await planVerify(set, { jobFolder });
    fs.writeFileSync(join(source, 'new.txt'), 'new');
    await add(set, [source]);
    await expect(runShares(jobFolder)).rejects.toThrow('has changed since the job was planned');
    expect((await jobStatus(jobFolder)).errors).toHaveLength(2);
    const part = join(set, partsIn(set)[0]!);
    await expect(planVerify(part, { jobFolder: join(folder, 'other') })).rejects.toThrow(
      'only a set',
    );
  });
});

describe('the steps of an extract', () => {
  it('restore and report what one machine does, with shares that run at once', async () => {
    needs('links', 'modes');
    const { source, set, folder } = labFor(subjects(6, 12 * KIB));
    fs.symlinkSync('sub-10/run-0.bin', join(source, 'link'));
    fs.linkSync(join(source, 'sub-10/run-1.bin'), join(source, 'sub-15/same.bin'));
    fs.chmodSync(join(source, 'sub-11'), 0o750);
    await pack([source], set, SIZES);
    const [target, jobFolder] = [join(folder, 'out'), join(folder, 'job')];
    const { sharesLeft } = await planExtract(set, target, { jobFolder });
    expect(sharesLeft.length).toBeGreaterThan(2);
    const draft = join(target, 'lab/sub-10/.coldframe-0123456789ab-0.partial');
    fs.writeFileSync(draft, 'of a task on another node');
    await Promise.all([...sharesLeft, 1].map((share) => runShares(jobFolder, { shares: [share] })));
    expect(fs.existsSync(draft)).toBe(true);
    const [{ report }, alone] = [
      await finishJob(jobFolder),
      await extract(set, join(folder, 'alone')),
    ];
    expect(timeless({ ...report, devices: [] })).toEqual(timeless({ ...alone, devices: [] }));
    expect(snapshot(join(target, 'lab'))).toEqual(snapshot(source));
    expect(fs.statSync(join(target, 'lab/sub-15/same.bin')).nlink).toBe(2);
  });

  it('let no file replace that of another share, on a drive that ignores case', async () => {
    needs('any names');
    const { source, set, folder } = labFor({
      ...subjects(3),
      'Z/scan': 'first',
      'z/scan': 'second',
    });
    await pack([source], set, SIZES);
    const [target, jobFolder] = [join(folder, 'out'), join(folder, 'job')];
    const drive = vi
      .spyOn(TargetFolder.prototype, 'locationOf')
      .mockImplementation((path) => join(target, path.toLowerCase()));
    onTestFinished(() => drive.mockRestore());
    expect((await planExtract(set, target, { jobFolder, force: true })).shares).toBeGreaterThan(1);
    await runShares(jobFolder);
    expect(fs.readFileSync(join(target, 'lab/z/scan'), 'utf8')).toBe('first');
  });

  it('name the parts that are absent', async () => {
    const { set, folder, jobFolder } = await packed();
    const [first = ''] = partsIn(set);
    fs.rmSync(join(set, first));
    await planExtract(set, join(folder, 'out'), { jobFolder, paths: ['lab/sub-10'] });
    await runShares(jobFolder);
    expect((await finishJob(jobFolder)).report).toMatchObject({ absentParts: [{ name: first }] });
  });
});

it('deals every share once, and about as many bytes to each task', () => {
  const shares = [9, 1, 4, 5, 2, 6].map((size) => ({ bytes: size * 1e9, files: 1 }));
  expect(deal(shares, 3)).toEqual([[1], [2, 5, 6], [3, 4]]);
});
