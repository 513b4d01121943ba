// Reading a large recording through a mount: all of it beside `extract`, and cold reads of 4 KiB.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { withArchive } from '../src/engine/archive/open-archive.js';
import { writeRecording } from './support/large-files.js';
import {
  SCRATCH,
  THREADS,
  coldframe,
  environment,
  median,
  packCommand,
  printTable,
  secondsOf,
} from './support/measure.js';

const BYTES = Number(process.argv[3] ?? 5e9);
const ROUNDS = 2;
const MOUNTS = 3;
const READS_PER_MOUNT = 15;
const READ_BYTES = 4096;

const source = writeRecording(BYTES);
const { size } = statSync(source);
const archive = join(SCRATCH, 'large.cfa');
secondsOf(packCommand([source], archive, '--parity', '0'));

/** Runs `use` on the recording in a new mount, and then unmounts that. */
async function inMount<T>(use: (path: string) => T): Promise<T> {
  const folder = join(SCRATCH, 'mounted');
  const [program, ...args] = coldframe('mount', archive, folder, '--threads', `${THREADS}`);
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'], env: environment });
  const ended = once(child, 'close');
  try {
    await Promise.race([once(child.stdout, 'data'), ended]);
    return use(join(folder, basename(source)));
  } finally {
    child.kill();
    await ended;
  }
}

function readAt(path: string, offset: number): Buffer {
  const [file, bytes] = [openSync(path, 'r'), Buffer.alloc(READ_BYTES)];
  readSync(file, bytes, 0, READ_BYTES, offset);
  closeSync(file);
  return bytes;
}

/** Each read lies in a frame of its own, and the archive comes from the drive. */
async function coldReadsMs(round: number): Promise<number[]> {
  await withArchive(archive, {}, ({ store }) => store.evictFromCache());
  return inMount((path) =>
    Array.from({ length: READS_PER_MOUNT }, (_, index) => {
      const offset = Math.floor((size * (index + (round + 0.5) / MOUNTS)) / READS_PER_MOUNT);
      const started = performance.now();
      const bytes = readAt(path, offset);
      const ms = performance.now() - started;
      if (!bytes.equals(readAt(source, offset))) throw new Error(`Wrong bytes at ${offset}`);
      return ms;
    }),
  );
}

const cold: number[][] = [];
for (let round = 0; round < MOUNTS; round++) cold.push(await coldReadsMs(round));
rmSync(source);
secondsOf(['cat', archive]);

let [mountSeconds, extractSeconds] = [0, 0];
for (let round = 0; round < ROUNDS; round++) {
  const started = performance.now();
  await inMount((path) => secondsOf(['cat', path]));
  mountSeconds += (performance.now() - started) / 1000 / ROUNDS;
  const output = join(SCRATCH, 'restored');
  const flags = ['--threads', `${THREADS}`, '--device', 'cpu'];
  extractSeconds +=
    secondsOf(coldframe('extract', '--skip-flush', archive, '-o', output, ...flags)) / ROUNDS;
  rmSync(output, { recursive: true });
}

const name = `EDF, ${(size / 1e9).toFixed(2)} GB`;
const seconds = `${mountSeconds.toFixed(1)} / ${extractSeconds.toFixed(1)}`;
printTable(
  ['Reading everything', 'Mount / extract, s', 'Share'],
  [[name, seconds, (mountSeconds / extractSeconds).toFixed(2)]],
);
const firsts = cold.map(([first = NaN]) => first);
printTable(
  ['A cold read of 4 KiB', 'Median ms', "A mount's first, median", 'Slowest'],
  [[name, ...[median(cold.flat()), median(firsts), Math.max(...cold.flat())].map(Math.round)]],
);
