// How evenly a job spreads over 16 threads, and whether it keeps within a memory budget. Linux only.
import { spawn } from 'node:child_process';
import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import {
  CORPUS,
  SCRATCH,
  coldframe,
  environment,
  printTable,
  resourcesOf,
  type Command,
} from './support/measure.js';
import { WORKLOADS } from './support/workloads.js';

const SAMPLE_MS = 10;
/** Where a thread's user and system time are in its `stat`, counted from after its name. */
const TIME_FIELDS = [11, 12];

/** Zero for a thread that has ended. */
function ticksOf(folder: string): number {
  try {
    const fields = readFileSync(join(folder, 'stat'), 'utf8').split(') ').at(-1)?.split(' ') ?? [];
    return TIME_FIELDS.reduce((sum, field) => sum + Number(fields[field]), 0);
  } catch {
    return 0;
  }
}

/** The busiest thread's share of a command's processor time. */
async function busiestShare([program, ...args]: Command): Promise<number> {
  const child = spawn(program, args, { stdio: ['ignore', 'ignore', 'inherit'], env: environment });
  const folder = `/proc/${child.pid}`;
  let [busiest, total] = [0, 0];
  // Node collects an ended child only between these turns, so its folder is there during each.
  for (; child.exitCode === null; await setTimeout(SAMPLE_MS)) {
    const threads = readdirSync(join(folder, 'task'));
    busiest = Math.max(busiest, ...threads.map((thread) => ticksOf(join(folder, 'task', thread))));
    total = Math.max(total, ticksOf(folder));
  }
  if (child.exitCode !== 0) throw new Error(`${args.join(' ')} failed`);
  return busiest / total;
}

const [archive, out] = [join(SCRATCH, 'a.cfa'), join(SCRATCH, 'out')];
const rows: (string | number)[][] = [];
for (const [name, write] of Object.entries(WORKLOADS)) {
  const source = write(join(SCRATCH, 'study'), CORPUS);
  for (const [job = '', ...operands] of [
    ['pack', source, '-o', archive, '--force'],
    ['verify', archive],
    ['extract', archive, '-o', out],
  ]) {
    const command = coldframe(job, ...operands, '--threads', '16', '--device', 'cpu');
    const share = await busiestShare(command);
    rmSync(out, { recursive: true, force: true });
    const peaks = ['256M', '1G'].map((budget) => {
      const { megabytes } = resourcesOf([...command, '--memory', budget]);
      rmSync(out, { recursive: true, force: true });
      return Math.round((megabytes * 1e6) / 2 ** 20);
    });
    rows.push([`\`${job}\` of ${name}`, share.toFixed(3), ...peaks]);
  }
  rmSync(source, { recursive: true });
}
printTable(['With 16 threads', "Busiest thread's share", 'Peak MiB under 256M', 'Under 1G'], rows);
