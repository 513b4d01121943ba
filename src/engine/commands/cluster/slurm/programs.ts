import { ColdframeError, causeOf, codeOf } from '../../../base/errors.js';

const MOST_OUTPUT_BYTES = 256 * 1024 * 1024;
/** A user's settings for these would hide or multiply jobs, or make a program ask or wait. */
const MISLEADING = /^(?:SQUEUE_|SCANCEL_|SBATCH_(?:WAIT|CLUSTERS|ARRAY_INX)$)/;

export interface ProgramSetup {
  input?: string;
  /** Variables with such values are left out of its environment. */
  isSecret?: (value: string) => boolean;
}

/** Runs one of Slurm's programs, with no shell between, and returns what it printed. */
export function slurm(
  program: 'sbatch' | 'squeue' | 'scancel',
  args: string[],
  { input, isSecret }: ProgramSetup = {},
): Promise<string> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name, value = '']) => !MISLEADING.test(name) && !isSecret?.(value),
    ),
  );
  return new Promise((resolve, reject) => {
    const child = execFile(
      program,
      args,
      { env, maxBuffer: MOST_OUTPUT_BYTES },
      (error, out, said) => {
        if (!error) return resolve(out);
        const message =
          codeOf(error) === 'ENOENT'
            ? `Cannot run ${program}: it is not on the path. Run this on a machine that submits to Slurm.`
            : `${program} failed: ${
                said
                  .trim()
                  .replace(/\s*\n\s*/g, '; ')
                  .replace(/\.$/, '') ||
                error.signal ||
                causeOf(error)
              }.`;
        reject(new ColdframeError('failed', message, { cause: error }));
      },
    );
    // A program that has refused its arguments reads nothing.
    child.stdin?.on('error', () => undefined).end(input);
  });
}
