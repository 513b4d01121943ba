// The scripts that Slurm runs. They name the job's folder and this program, and nothing else.
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../../base/package-root.js';
import { pathBytes } from '../../../base/path-text.js';
import { MAX_THREADS, type JobOptions } from '../../../options.js';
import type { JobFolder } from '../job-folder.js';

const PLAIN_BYTE = /[\w/.+=:,@ -]/;
/** A backslash turns a pattern off, and an argument cannot carry a byte that is not UTF-8. */
const NO_PATTERN = /[\\\p{Cc}\p{Cs}]/u;

export interface Script {
  text: string;
  /** For `--output`. */
  logPattern: string;
}

/**
 * Sets a variable to any bytes. Those that could mean something to the shell or to sbatch, which refuses
 * a carriage return, are written in octal. The dot keeps a last newline.
 */
function assignment(name: string, value: string): string {
  const spelled = Array.from(pathBytes(value), (byte) => {
    const character = String.fromCharCode(byte);
    return PLAIN_BYTE.test(character) ? character : `\\${byte.toString(8).padStart(3, '0')}`;
  });
  return `${name}=$(printf '${spelled.join('')}.'); ${name}=\${${name}%.}`;
}

export const logName = (task: number | string | null): string =>
  task === null ? 'finish.log' : `task-${task}.log`;

/** For an array of so many tasks or, without a number, for the finishing job. */
export function scriptFor(
  folder: JobFolder,
  { threads, device }: Pick<JobOptions, 'threads' | 'device'>,
  tasks?: number,
): Script {
  const step = tasks
    ? `run-share "$job" --task "$SLURM_ARRAY_TASK_ID/${tasks}" --device ${device ?? 'auto'}`
    : 'finish "$job"';
  const lines = [
    '#!/bin/sh',
    assignment('node', process.execPath),
    assignment('coldframe', join(PACKAGE_ROOT, 'dist', 'cli.cjs')),
    assignment('job', folder.path),
    `exec >>"$job/${logName(tasks ? '$SLURM_ARRAY_TASK_ID' : null)}" 2>&1`,
    `threads=${threads ?? '${SLURM_CPUS_ON_NODE:-1}'}`,
    `[ "$threads" -le ${MAX_THREADS} ] || threads=${MAX_THREADS}`,
    `exec "$node" "$coldframe" ${step} --threads "$threads" --silent`,
  ];
  // Slurm writes there too, as when a task reaches its time limit.
  const logPattern = NO_PATTERN.test(folder.path)
    ? '/dev/null'
    : `${folder.path.replaceAll('%', '%%')}/${logName(tasks ? '%a' : null)}`;
  return { text: `${lines.join('\n')}\n`, logPattern };
}
