import * as z from 'zod/mini';
import { KEY_OPTIONS } from '../../../archive/keys/key-options.js';
import { ColdframeError } from '../../../base/errors.js';
import { checkOptions, countOption, optionOf, type OptionsOf } from '../../../base/option.js';
import { JOB_OPTIONS } from '../../../options.js';
import type { JobStatus, QueuedTask } from '../../../reports.js';
import { deal } from '../deal.js';
import { FINISH, JobFolder, SUBMISSION } from '../job-folder.js';
import { keyringForJob } from '../job-key.js';
import { OpenJob } from '../open-job.js';
import { absolute } from '../plan.js';
import { statusOf } from '../status.js';
import { slurm } from './programs.js';
import { arraysAmong, cancelQueued, namesInSlurm, queueOf } from './queue.js';
import { sbatchArguments } from './sbatch-arguments.js';
import { logName, scriptFor } from './script.js';

const USUAL_MOST_TASKS = 100;
const MOST_TASKS = 10_000;

export const SLURM_OPTIONS = {
  /** Arguments for `sbatch`: a list, or a text that is split as a shell would split it. */
  slurm: optionOf<string | string[]>(z.union([z.string(), z.array(z.string())]), 'text or a list', {
    flag: '--slurm <arguments>',
    help: "of a set: run on a Slurm cluster, with these arguments for sbatch ('' for none)",
  }),
  /** The most tasks in the array; by default, one for each share, up to 100. */
  jobs: countOption(1, MOST_TASKS, {
    flag: '--jobs <n>',
    help: 'with --slurm: how many tasks (default: one per share, up to 100)',
  }),
};

const SUBMIT_OPTIONS = {
  ...SLURM_OPTIONS,
  /** Of each task; by default, as many as Slurm gives it processors. */
  threads: JOB_OPTIONS.threads,
  device: JOB_OPTIONS.device,
  ...KEY_OPTIONS,
};
export type SlurmOptions = OptionsOf<typeof SUBMIT_OPTIONS>;

export interface Submission {
  tasks: number;
}

/** Such as `1-3,7`. */
function indexList(tasks: number[]): string {
  const has = new Set(tasks);
  return tasks
    .filter((task) => !has.has(task - 1))
    .map((first) => {
      let last = first;
      while (has.has(last + 1)) last++;
      return last > first ? `${first}-${last}` : first;
    })
    .join(',');
}

/** The tasks that have shares left. */
export function tasksLeft({ folder, order }: OpenJob, tasks: number): number[] {
  const left = new Set(folder.sharesLeft());
  return deal(order.shares, tasks).flatMap((shares, at) =>
    shares.some((share) => left.has(share)) ? [at + 1] : [],
  );
}

async function submitMissing(open: OpenJob, given: string[], options: SlurmOptions): Promise<void> {
  const { folder, keyring } = open;
  const names = namesInSlurm(folder);
  const submit = async (own: string[], tasks?: number): Promise<string> => {
    const { text, logPattern } = scriptFor(folder, options, tasks);
    const args = [
      ...['--requeue', '--kill-on-invalid-dep=yes', ...given, '--parsable', ...own],
      ...[`--output=${logPattern}`, `--error=${logPattern}`, '--open-mode=append'],
    ];
    const isSecret = (value: string): boolean => keyring.isSecretIn(value);
    const said = await slurm('sbatch', args, { input: text, isSecret });
    const id = /^(\d+)(?:;.*)?$/m.exec(said)?.[1];
    if (id) return id;
    throw new ColdframeError('failed', `sbatch submitted no job. It said: ${said.trim()}`);
  };

  // Asked first, so that a task that ends meanwhile counts as queued or as done.
  const queue = (await queueOf(folder)).filter(({ state }) => state !== 'COMPLETING');
  if (folder.ending) return;
  const isFinish = ({ task }: QueuedTask): boolean => task === null;
  const arrays = arraysAmong(queue);
  const before = folder.get<Submission>(SUBMISSION)?.tasks;
  const wanted = Math.min(options.jobs ?? before ?? USUAL_MOST_TASKS, folder.record.shares);
  // Tasks that are in the queue keep the shares that they were dealt.
  const tasks = (arrays.length > 0 && before) || wanted;
  const queued = new Set(queue.map(({ task }) => task));
  const missing = tasksLeft(open, tasks).filter((task) => !queued.has(task));
  if (missing.length === 0 && queue.some(isFinish)) return;

  await folder.settle(SUBMISSION, { tasks } satisfies Submission);
  await cancelQueued(queue.filter(isFinish));
  for (const task of [...missing, null]) folder.drop(logName(task));
  folder.drop(`error-${FINISH}`);
  const array = [`--job-name=${names.tasks}`, `--array=${indexList(missing)}`];
  const fresh = missing.length > 0 ? [await submit(array, tasks)] : [];
  // After any end, so that a task that fails leaves nothing pending.
  const after = [...arrays, ...fresh];
  const dependency = after.length > 0 ? [`--dependency=afterany:${after.join(':')}`] : [];
  await submit([`--job-name=${names.finish}`, ...dependency]).catch(async (error: unknown) => {
    for (const id of fresh) await slurm('scancel', ['--quiet', id]);
    throw error;
  });
}

/** Throws unless the options are sound, and there is an `sbatch` to give them to. */
export async function requireSlurm(options: SlurmOptions): Promise<void> {
  checkOptions(SUBMIT_OPTIONS, options);
  sbatchArguments(options.slurm ?? []);
  await slurm('sbatch', ['--version']);
}

/** Submits the tasks of a planned job that are neither done nor queued, and a job that finishes it after them. */
export async function submitToSlurm(job: string, options: SlurmOptions = {}): Promise<JobStatus> {
  checkOptions(SUBMIT_OPTIONS, options);
  const given = sbatchArguments(options.slurm ?? []);
  const folder = new JobFolder(absolute(job));
  const keyring = keyringForJob(folder, options);
  if (folder.ending) return statusOf(folder, keyring);
  await submitMissing(new OpenJob(folder, keyring), given, options);
  const queue = await queueOf(folder);
  return { ...statusOf(folder, keyring), queue };
}
