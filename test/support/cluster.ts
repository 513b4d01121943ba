import { spawn, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { onDisk, pathBytes } from '../../src/engine/base/path-text.js';
import { CLI } from './cli.js';
import { scratchFolder, snapshot } from './files.js';
import { labFor } from './sets.js';

/** All that a shell, sbatch or one of Slurm's patterns could take for something else. */
export const AWKWARD = `-a'b"c $HOME \`touch x\` %j %% \r\n#SBATCH *`;
export const MORE_AWKWARD = `${AWKWARD}\\\udcff\n`;

/** Node passes only UTF-8 to a program, so bash spells the bytes. */
function inBash(args: string[]) {
  const spell = (text: string) => `$'${pathBytes(text).toString('hex').replace(/../g, '\\x$&')}'`;
  return ['-c', `exec ${[process.execPath, CLI, ...args].map(spell).join(' ')}`];
}

/** Sources named `lab`, a home folder, and a command line that runs beside them. */
export function workplace(
  files: Record<string, Uint8Array | string>,
  more: NodeJS.ProcessEnv = {},
) {
  const lab = labFor(files);
  const home = scratchFolder();
  const env: NodeJS.ProcessEnv = { ...process.env, HOME: home, SOURCE_DATE_EPOCH: '1', ...more };
  const options = { cwd: lab.folder, env };
  return {
    ...{ ...lab, home, env },
    run(...args: string[]) {
      const { status, stdout, stderr } = spawnSync('bash', inBash(args), options);
      return { status, out: String(stdout), err: String(stderr) };
    },
    start(...args: string[]) {
      const child = spawn('bash', inBash(args), options);
      onTestFinished(() => void child.kill('SIGKILL'));
      const said = { out: '', err: '' };
      child.stdout.on('data', (text) => (said.out += text));
      child.stderr.on('data', (text) => (said.err += text));
      const ended = new Promise<typeof said & { status: number | null }>((resolve) =>
        child.on('close', (status) => resolve({ status, ...said })),
      );
      return { child, ended };
    },
    /** The hash of each file in a folder here, whatever its name. */
    filesIn(name: string) {
      const link = join(scratchFolder(), 'link');
      fs.symlinkSync(onDisk(join(lab.folder, name)), link);
      return snapshot(`${link}/`, { attributes: false });
    },
  };
}

export function filesUnder(folder: string) {
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => fs.statSync(path).isFile());
}

/** A report, without what differs from run to run. */
export function timeless(report: unknown): unknown {
  const varying = /Ms$|^(threads|archive|target)$/;
  return JSON.parse(JSON.stringify(report), (name, value) =>
    varying.test(name) ? undefined : value,
  );
}

const SBATCH = String.raw`
[ "$1" = --version ] && exit
id=$(($(ls "$state" | grep -c script) + 1))
cat >"$state/$id.script"
printf '%s\n' "$@" >"$state/$id.args"
env >"$state/$id.env"
tasks=finish
for word; do
  case $word in
    --array=*) tasks=$(echo "$word" | cut -d= -f2 | tr , '\n' | awk -F- '{ for (n = $1; n <= $NF; n++) print n }') ;;
    --refuse) echo 'sbatch: error: no such partition' >&2; exit 1 ;;
  esac
done
for task in $tasks; do
  case " $LOSE " in *" $task "*) continue ;; esac
  if [ -n "$HOLD" ]; then
    echo "$id""_$task|PENDING|Resources" | sed s/_finish// >>"$state/queue"
  else
    (cd / && SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_ON_NODE=1 sh "$state/$id.script")
  fi
done
echo "$id"`;

/**
 * Stand-ins for Slurm's programs. `sbatch` runs a script at once, but for the tasks in `LOSE`. With
 * `HOLD` set, it only lists them in the queue.
 */
export function standInSlurm() {
  const [bin, state] = [scratchFolder(), scratchFolder()];
  const programs = {
    sbatch: SBATCH,
    squeue: 'cat "$state/queue"',
    scancel: 'shift; for id; do sed -i.old "/^$id[_|]/d" "$state/queue"; done',
  };
  for (const [name, text] of Object.entries(programs))
    fs.writeFileSync(join(bin, name), `#!/bin/sh\nstate='${state}'\n${text}\n`, { mode: 0o755 });
  fs.writeFileSync(join(state, 'queue'), '');
  const linesOf = (name: string) =>
    fs.readFileSync(join(state, name), 'utf8').split('\n').filter(Boolean);
  return { state, env: { PATH: `${bin}${delimiter}${process.env.PATH}` }, linesOf };
}
