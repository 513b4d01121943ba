// On a real Slurm, which .ci/slurm starts.
import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { jobStatus, verify } from '../../src/engine/index.js';
import { CLI } from '../support/cli.js';
import { AWKWARD, MORE_AWKWARD, filesUnder, timeless, workplace } from '../support/cluster.js';
import { snapshot } from '../support/files.js';
import { PATIENT, keyPair } from '../support/keys.js';
import { KIB, expectSetRestores, partsIn, subjects } from '../support/sets.js';

const SMALL = subjects(6, 12 * KIB);
const PACK = ['pack', 'lab', '-q', '--part-size=64K', '--share-size=120K'];
const HELD = ['--slurm', '--hold', '--jobs', '2'];

const slurm = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: 'utf8' });
const queued = () =>
  slurm('squeue', '--noheader', '--array', '--format=%i').split('\n').filter(Boolean);
const until = (isSo: () => unknown) => vi.waitUntil(isSo, { timeout: 200_000, interval: 50 });

describe.runIf(process.env.COLDFRAME_SLURM)('Slurm', { timeout: 400_000 }, () => {
  it('loses nothing when one task is killed and another is requeued', async () => {
    const { run, start, set, filesIn } = workplace(subjects(100));
    const pack = ['pack', 'lab', '-q', '--part-size=64K', '--share-size=2600K'];
    const command = [...pack, '-o', 'lab.cfs', '--slurm', '--time=10', '--jobs', '2'];
    const waiting = start(...command);
    const hasBegun = (share: number) =>
      fs.existsSync(`${set}.partial`) &&
      partsIn(`${set}.partial`).some((name) => name.startsWith(`001-000${share}`));
    await until(() => hasBegun(1) && hasBegun(2));
    const [one = '', other = ''] = queued().filter((id) => id.includes('_'));
    slurm('scancel', '--signal=KILL', '--full', one);
    slurm('scontrol', 'requeue', other);
    expect((await jobStatus(`${set}.job`)).sharesLeft).toEqual([1, 2]);
    expect(await waiting.ended).toMatchObject({
      status: 1,
      err: expect.stringContaining('1 of its 2 shares'),
    });
    expect(queued()).toEqual([]);
    expect(slurm('scontrol', 'show', 'job', other)).toMatch(/JobState=COMPLETED[^]*Restarts=1/);

    const times = () =>
      new Map(partsIn(folder).map((name) => [name, fs.statSync(join(folder, name)).mtimeMs]));
    let folder = `${set}.partial`;
    const kept = [...times()];
    expect(run(...command, '--resume')).toMatchObject({ status: 0, err: '' });
    folder = set;
    expect([...times()]).toEqual(expect.arrayContaining(kept));
    expect(run(...pack, '-o', 'alone.cfs').status).toBe(0);
    expect(filesIn('lab.cfs')).toEqual(filesIn('alone.cfs'));
  });

  it('goes on when the terminal closes, and is picked up with the report', async () => {
    const { run, start, source, set } = workplace(SMALL);
    const waiting = start(...PACK, '-o', 'lab.cfs', ...HELD);
    await until(() => queued().length === 3);
    waiting.child.kill('SIGHUP');
    await waiting.ended;
    const ids = queued();
    expect(run(...PACK, '-o', 'lab.cfs', ...HELD, '--resume', '--detach').status).toBe(0);
    expect(queued()).toEqual(ids);
    fs.writeFileSync(join(source, 'late.txt'), 'late');
    slurm('scontrol', 'release', ids.join());
    await until(() => queued().length === 0);
    const picked = run(...PACK, '-o', 'lab.cfs', ...HELD, '--resume');
    expect(picked).toMatchObject({ status: 3, err: expect.stringContaining('lab/late.txt') });
    expect([fs.existsSync(set), fs.existsSync(`${set}.job`)]).toEqual([true, false]);
  });

  it('cancels its jobs on Ctrl-C, and when it is discarded', async () => {
    const { run, start, folder } = workplace(SMALL);
    const waiting = start(...PACK, '-o', 'lab.cfs', ...HELD);
    await until(() => queued().length === 3);
    waiting.child.kill('SIGINT');
    expect((await waiting.ended).status).toBe(1);
    expect(queued()).toEqual([]);
    run(...PACK, '-o', 'lab.cfs', ...HELD, '--resume', '--detach');
    expect(run('status', 'lab.cfs.job').out).toContain('2 tasks PENDING');
    expect(run('discard', 'lab.cfs.job').status).toBe(0);
    expect([queued(), fs.readdirSync(folder)]).toEqual([[], ['lab']]);
  });

  it.each([AWKWARD.replace('\r\n', ''), MORE_AWKWARD])('takes the path %j as data', (name) => {
    const { run, folder, filesIn } = workplace(SMALL);
    const packed = run(...PACK, '-o', `./${name}`, '--slurm', '-c 2', '--jobs=1', '--json');
    expect(packed).toMatchObject({ status: 0, err: '' });
    expect(JSON.parse(packed.out).threads).toBe(2);
    run(...PACK, '-o', 'alone.cfs');
    expect(filesIn(name)).toEqual(filesIn('alone.cfs'));
    expect(fs.readdirSync(folder)).toHaveLength(3);
  });

  it('packs, verifies and restores an encrypted set, and never has its secrets', async () => {
    const { run, start, folder, home, set, source, env } = workplace({
      ...SMALL,
      [PATIENT]: 'notes',
    });
    const { recipient } = await keyPair(folder);
    const phrase = (env.PHRASE = 'correct horse battery');
    fs.writeFileSync(join(folder, 'phrase'), phrase);
    const key = ['--passphrase-file', 'phrase'];
    const waiting = start(...PACK, '-o', 'lab.cfs', ...key, '--recipient', recipient, ...HELD);
    await until(() => queued().length === 3);
    const saved = filesUnder(join(process.env.SLURM_CONF!, '..', 'state'));
    const texts = saved
      .filter((path) => /script|environment/.test(path))
      .map((path) => fs.readFileSync(path, 'latin1'));
    expect(texts.join()).toContain(home);
    expect(texts.join()).not.toMatch(/correct horse|AGE-SECRET|Hildegard/);
    expect(filesUnder(home)).toHaveLength(1);
    slurm('scontrol', 'release', queued().join());
    expect(await waiting.ended).toMatchObject({ status: 0, err: '' });

    const verified = run('verify', 'lab.cfs', ...key, '--json', '--slurm', '');
    const alone = await verify(set, { passphrase: phrase });
    expect(timeless({ ...JSON.parse(verified.out), devices: [] })).toEqual(
      timeless({ ...alone, devices: [] }),
    );
    expect(run('extract', 'lab.cfs', '-o', 'out', ...key, '--slurm', '')).toMatchObject({
      status: 0,
      err: '',
    });
    expect(snapshot(join(folder, 'out', 'lab'))).toEqual(snapshot(source));
    expect(filesUnder(home)).toEqual([]);
  });

  it.each([
    ['GNU parallel', /```sh\n([^`]*\| parallel[^`]*)```/, 'bash -e example'],
    ['Snakemake', /```python\n([^`]*)```/, 'snakemake --snakefile example --cores 2'],
  ])("runs the manual's example for %s", async (_, pattern, command) => {
    const { folder, home, source, env } = workplace(SMALL);
    const example = pattern.exec(fs.readFileSync('docs/cluster.md', 'utf8'))![1]!;
    const small = example.replace('50G', '64K --share-size 120K').replaceAll('study', 'lab');
    fs.writeFileSync(join(folder, 'example'), small);
    fs.writeFileSync(
      join(home, 'coldframe'),
      `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"`,
      { mode: 0o755 },
    );
    const options = { cwd: folder, env: { ...env, PATH: `${home}${delimiter}${env.PATH}` } };
    const { status, stderr } = spawnSync('sh', ['-c', command], options);
    expect(status, String(stderr)).toBe(0);
    await expectSetRestores(join(folder, 'lab.cfs'), source);
  });
});
