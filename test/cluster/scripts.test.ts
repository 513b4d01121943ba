// --slurm, with stand-ins for Slurm's programs. slurm.test.ts has the real ones.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { sbatchArguments } from '../../src/engine/commands/cluster/slurm/sbatch-arguments.js';
import { pack } from '../../src/engine/index.js';
import { MORE_AWKWARD, filesUnder, standInSlurm, workplace } from '../support/cluster.js';
import { flipByte, reproducible } from '../support/files.js';
import { PATIENT, keyPair } from '../support/keys.js';
import { needs } from '../support/platform.js';
import { KIB, partsIn, subjects } from '../support/sets.js';

const PACK = ['pack', 'lab', '-q', '--part-size=64K', '--share-size=120K'];
const SIZES = { partSize: 64 * KIB, shareSize: 120 * KIB };

function cluster(more = {}) {
  const slurm = standInSlurm();
  return { ...slurm, ...workplace({ ...subjects(6, 12 * KIB), ...more }, slurm.env) };
}

beforeEach(() => needs('Unix tools', 'any names'));

it('keeps paths and arguments as data, and submits again only a task that was lost', async () => {
  const { run, env, linesOf, filesIn, folder, source } = cluster();
  const command = [
    ...PACK,
    '-o',
    `./${MORE_AWKWARD}`,
    '--slurm',
    `-p 'a b' --comment="$(touch x)"`,
  ];
  env.LOSE = '2';
  const lost = run(...command);
  expect(lost).toMatchObject({ status: 1, err: expect.stringContaining('1 of its 2 shares') });
  expect(linesOf('1.args')).toEqual(
    expect.arrayContaining(['a b', '--comment=$(touch x)', '--array=1-2']),
  );
  expect(linesOf('2.args')).toContain('--dependency=afterany:1');
  env.LOSE = '';
  expect(run(...command, '--resume')).toMatchObject({ status: 0, err: '' });
  expect(linesOf('3.args')).toContain('--array=2');
  reproducible();
  await pack([source], join(folder, 'alone.cfs'), SIZES);
  expect(filesIn(MORE_AWKWARD)).toEqual(filesIn('alone.cfs'));
  expect(fs.readdirSync(folder)).toHaveLength(3);
});

it('can be left, submits nothing twice, and cancels its jobs when it is cancelled', async () => {
  const { run, start, env, linesOf, state } = cluster();
  env.HOLD = '1';
  const command = [...PACK, '-o', 'lab.cfs', '--slurm', '', '--jobs', '9'];
  expect(run(...command, '--detach').out).toContain('2 tasks PENDING (Resources)');
  fs.writeFileSync(join(state, 'queue'), '1_2|RUNNING|None\n2|PENDING|Dependency\n');
  const waiting = start(...command, '--resume');
  await vi.waitUntil(() => linesOf('queue').some((line) => line.startsWith('4|')), 60_000);
  expect(linesOf('queue').map((line) => line.split('|')[0])).toEqual(['1_2', '3_1', '4']);
  expect(linesOf('4.args')).toContain('--dependency=afterany:1:3');
  waiting.child.kill('SIGINT');
  expect(await waiting.ended).toMatchObject({
    status: 1,
    err: expect.stringContaining('Cancelled'),
  });
  expect(linesOf('queue')).toEqual([]);
});

it('gives Slurm and the logs no secret and no name, and the user the verdict', async () => {
  const { run, env, state, folder, home, source, set } = cluster({
    [`sub-10/${PATIENT}`]: 'notes',
  });
  const { recipient, file } = await keyPair(folder);
  await pack([source], set, { ...SIZES, recipients: [recipient] });
  flipByte(join(set, partsIn(set)[0]!), 9000);
  env.MY_KEY = fs.readFileSync(file, 'utf8');
  const command = ['verify', 'lab.cfs', '-q', '--identity', file];
  expect(run(...command, '--slurm', '', '--jobs', '1', '--detach').status).toBe(0);
  for (const path of [...filesUnder(state), ...filesUnder(`${set}.verify.job`)])
    expect(fs.readFileSync(path, 'latin1')).not.toMatch(/AGE-SECRET|sub-1|Hildegard/);
  expect(filesUnder(home)).toEqual([]);
  expect(run('finish', 'lab.cfs.verify.job').status).toBe(4);
  expect(run('finish', 'lab.cfs.verify.job', '--json').err).toContain('had ended earlier');
  const alone = run(...command);
  const out = `${alone.out}The job had ended earlier. This does not show what has changed since.\n`;
  expect(run(...command, '--slurm', '', '--resume')).toEqual({ ...alone, out });
});

it("tells of sbatch's refusal, and refuses what needs --slurm or would undo it", () => {
  const { run } = cluster();
  expect(run(...PACK, '-o', 'lab.cfs', '--slurm=--refuse').err).toMatch(
    /no such partition.*--resume/,
  );
  expect(run(...PACK, '-o', 'lab.cfs', '--jobs=2')).toMatchObject({ status: 2 });
  for (const text of ['--array=1-3', '-p x -J name', '--wrap x', 'script.sh', '-p "x'])
    expect(() => sbatchArguments(text)).toThrow(/sbatch/);
  expect(sbatchArguments('--wait-all-nodes=1 -A lab')).toHaveLength(3);
});
