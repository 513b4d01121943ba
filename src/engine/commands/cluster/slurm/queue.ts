// A job's tasks are found by their name, so none is lost if the process that submitted them dies.
import type { QueuedTask } from '../../../reports.js';
import type { JobFolder } from '../job-folder.js';
import { slurm } from './programs.js';

export function namesInSlurm({ record }: JobFolder): { tasks: string; finish: string } {
  const tasks = `coldframe-${record.command}-${record.id}`;
  return { tasks, finish: `${tasks}-finish` };
}

/** What waits, runs or is being cleared away. */
export async function queueOf(folder: JobFolder): Promise<QueuedTask[]> {
  const { tasks, finish } = namesInSlurm(folder);
  const listing = await slurm('squeue', [
    ...['--noheader', '--all', '--array', `--user=${process.getuid?.()}`],
    ...[`--name=${tasks},${finish}`, '--format=%i|%T|%r'],
  ]);
  return Array.from(
    listing.matchAll(/^(\d+(?:_(\d+))?)\|(\w+)\|(.*)$/gm),
    ([, id = '', task, state = '', reason = '']) => ({
      id,
      task: task === undefined ? null : Number(task),
      state,
      reason: reason === 'None' ? null : reason,
    }),
  );
}

export const arraysAmong = (queue: QueuedTask[]): string[] => [
  ...new Set(queue.filter(({ task }) => task !== null).map(({ id }) => id.replace(/_.*/, ''))),
];

/** The finishing job goes first, or the end of the tasks would start it. */
export async function cancelQueued(queue: QueuedTask[]): Promise<void> {
  const finishing = queue.filter(({ task }) => task === null).map(({ id }) => id);
  for (const ids of [finishing, arraysAmong(queue)])
    if (ids.length > 0) await slurm('scancel', ['--quiet', ...ids]);
}
