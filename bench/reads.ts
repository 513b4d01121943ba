// Sequencing reads: sizes against the peers, processor time against gzip -6, and the peak memory on
// one large file. Its size in GB may follow the corpus's folder; it needs twice that much room.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  CORPUS,
  SCRATCH,
  THREADS,
  coldframe,
  packCommand,
  printTable,
  resourcesOf,
  resourcesSideBySide,
  type Command,
} from './support/measure.js';

const ROUNDS = 3;
const LARGE_BYTES = 1e9 * Number(process.argv[3] ?? 1);

const archive = join(SCRATCH, 'a.cfa');
const restored = join(SCRATCH, 'restored');
const gzipped = join(SCRATCH, 'a.gz');
const restore = coldframe('extract', archive, '-o', restored, '--threads', `${THREADS}`);
const peers = readFileSync(join(CORPUS, 'peers.tsv'), 'utf8')
  .split('\n')
  .map((line) => line.split('\t'));

const filesOf = (folder: string): string[] => readdirSync(folder).map((name) => join(folder, name));

function requireRestored(source: string): void {
  execFileSync('diff', ['-rq', source, join(restored, basename(source))]);
}

function rowOf(source: string): (string | number)[] {
  const gzip: Command = ['sh', '-c', 'gzip -6 -c "$@" >"$0"', gzipped, ...filesOf(source)];
  const [packing = NaN, restoring = NaN, gzipping = NaN] = resourcesSideBySide(ROUNDS, [
    { command: packCommand([source], archive, '--parity', '0'), output: archive },
    { command: restore, output: restored },
    { command: gzip, output: gzipped },
  ]).map(({ processorSeconds }) => processorSeconds);
  requireRestored(source);
  const { size } = statSync(archive);
  const name = basename(source);
  const shareOf = (peer: string): string => {
    const bytes = peers.find((row) => row[0] === `reads/${name}` && row[1] === peer)?.[2];
    return bytes ? (size / Number(bytes)).toFixed(3) : '';
  };
  const isPlain = filesOf(source).every((file) => file.endsWith('.fastq'));
  const times = [packing, restoring].map((seconds) =>
    isPlain ? (seconds / gzipping).toFixed(2) : '',
  );
  return [name, size, ...['gzip-6', 'cram-3.1', 'spring'].map(shareOf), ...times];
}

printTable(
  ['Folder', 'Archive', '× gzip -6', '× CRAM 3.1', '× Spring', 'Pack time', 'Restore time'],
  filesOf(join(CORPUS, 'reads')).map(rowOf),
);

// Blocks are independent, so repeating a run that is longer than one gains nothing.
const run = Buffer.concat(
  filesOf(join(CORPUS, 'reads/illumina-paired')).map((file) => readFileSync(file)),
);
const large = join(SCRATCH, 'large');
const copies = Math.ceil(LARGE_BYTES / run.length);
mkdirSync(large);
for (let copy = 0; copy < copies; copy++) appendFileSync(join(large, 'run.fastq'), run);
for (const path of [archive, restored]) rmSync(path, { recursive: true });
const jobs = [packCommand([large], archive), restore].map(resourcesOf);
requireRestored(large);
const cells = jobs.flatMap(({ seconds, megabytes }) => [seconds.toFixed(1), Math.round(megabytes)]);
printTable(
  ['Run', 'Bytes', 'Archive', 'Pack, s', 'Peak MB', 'Restore, s', 'Peak MB'],
  [['One large FASTQ', copies * run.length, statSync(archive).size, ...cells]],
);
