// How much of a cluster's pack is done on one machine, and what follows from that for a large one.
// COLDFRAME_CLUSTER_GB sets the size of the sources, which is 10 by default.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sum } from '../src/engine/base/collections.js';
import { grouped, sized } from '../src/engine/base/wording.js';
import { info, jobStatus } from '../src/engine/index.js';
import {
  CORPUS,
  SCRATCH,
  THREADS,
  coldframe,
  printTable,
  resourcesOf,
  type Resources,
} from './support/measure.js';
import { mark } from './support/workloads.js';

const BYTES = Number(process.env.COLDFRAME_CLUSTER_GB ?? 10) * 1e9;
const PART_BYTES = Math.round(BYTES / 40);
const TASKS = 4;
const LARGE = { bytes: 100e12, nodes: 100, cores: 32 };

function filesIn(folder: string): { path: string; bytes: Buffer }[] {
  return readdirSync(join(CORPUS, folder), { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => statSync(join(CORPUS, path)).isFile())
    .map((path) => ({ path, bytes: readFileSync(join(CORPUS, path)) }));
}

/** Each subject has the corpus's recordings and scans. Genomes are left out: their copies would cost nothing. */
function writeSubjects(study: string): void {
  const files = ['eeg', 'ct'].flatMap(filesIn).filter(({ bytes }) => bytes.length > 0);
  for (let [subject, written] = [0, 0]; written < BYTES; subject++) {
    for (const { path, bytes } of files) {
      const copy = join(study, `sub-${1000 + subject}`, path);
      mkdirSync(dirname(copy), { recursive: true });
      writeFileSync(copy, mark(bytes, subject));
      if ((written += bytes.length) >= BYTES) break;
    }
  }
}

function packInSteps(source: string): { plan: Resources; tasks: Resources[]; finish: Resources } {
  const [set, job, threads] = [`${source}.cfs`, `${source}.cfs.job`, `--threads=${THREADS}`];
  const step = (...args: string[]): Resources => resourcesOf(coldframe(...args));
  return {
    plan: step('plan', 'pack', source, '-o', set, `--part-size=${PART_BYTES}`),
    tasks: Array.from({ length: TASKS }, (_, at) =>
      step('run-share', job, `--task=${at + 1}/${TASKS}`, threads, '--device=cpu'),
    ),
    finish: step('finish', job, threads, '--silent'),
  };
}

const [study, note] = [join(SCRATCH, 'study'), join(SCRATCH, 'note')];
writeSubjects(study);
writeFileSync(note, 'A job of one small file costs what does not grow with the sources.');
// Otherwise the plan's first flush would wait for the sources to be stored.
execFileSync('sync');

const [least, { plan, tasks, finish }] = [packInSteps(note), packInSteps(study)];
const { shares } = await jobStatus(`${study}.cfs.job`);
const { files, originalBytes, archiveBytes } = await info(`${study}.cfs`);

const steps: [string, Resources[]][] = [
  ['Plan', [plan]],
  [`${shares} shares, in ${TASKS} tasks one after another`, tasks],
  ['Finish', [finish]],
  ['Plan and finish of one small file, to compare', [least.plan, least.finish]],
];
const fields = ['seconds', 'processorSeconds'] as const;
const total = (some: Resources[], field: keyof Resources): number => sum(some, (one) => one[field]);
const serialShares = fields.map(
  (field) => total([plan, finish], field) / total([plan, ...tasks, finish], field),
);
console.log(
  `${sized(originalBytes)} in ${grouped(files)} files became ${sized(archiveBytes)}, in parts of ${sized(PART_BYTES)}.\n`,
);
printTable(
  ['Step', 'Seconds', 'Processor seconds'],
  [
    ...steps.map(([name, some]) => [name, ...fields.map((field) => total(some, field).toFixed(2))]),
    [
      'Plan and finish, of all the work',
      ...serialShares.map((one) => `${(100 * one).toFixed(2)}%`),
    ],
  ],
);

const scale = LARGE.bytes / originalBytes;
const hours = (seconds: number): string => (seconds / 3600).toFixed(1);
const fixed = total([least.plan, least.finish], 'seconds');
const serial = fixed + scale * Math.max(0, total([plan, finish], 'seconds') - fixed);
const onOneNode = (cores: number): number => (scale * total(tasks, 'seconds') * THREADS) / cores;
console.log(
  `\nAn estimate, not a measurement, for ${sized(LARGE.bytes)} of such data, which is ${grouped(Math.round(scale * files))} files:\n`,
);
printTable(
  [
    'Cores of a node',
    'One node, hours',
    `${LARGE.nodes} nodes, hours`,
    'Of those, plan and finish',
    'Times as fast',
    'Read from the sources, GB/s',
  ],
  [THREADS, LARGE.cores].map((cores) => {
    const parallel = onOneNode(cores) / LARGE.nodes;
    return [
      cores,
      hours(serial + onOneNode(cores)),
      hours(serial + parallel),
      hours(serial),
      ((serial + onOneNode(cores)) / (serial + parallel)).toFixed(0),
      (LARGE.bytes / parallel / 1e9).toFixed(1),
    ];
  }),
);
