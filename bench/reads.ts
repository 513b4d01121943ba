// Sequencing reads: sizes against the peers, processor time against gzip -6, and the peak memory on
// large runs. Their size in GB may follow the corpus's folder; it needs a little over twice that much room.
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

const LONG_READS_BYTES = 70e6;

const archive = join(SCRATCH, 'a.cfa');
const restored = join(SCRATCH, 'restored');
const gzipped = join(SCRATCH, 'a.gz');
const restore = coldframe(
  'extract',
  '--skip-flush',
  archive,
  '-o',
  restored,
  '--threads',
  `${THREADS}`,
);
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

/** Blocks are independent, so repeating a run that is longer than one gains nothing. */
function repeated(name: string, files: Record<string, Buffer>, bytes: number): string {
  const folder = join(SCRATCH, name);
  mkdirSync(folder);
  for (let size = 0; size < bytes;) {
    for (const [file, run] of Object.entries(files)) {
      appendFileSync(join(folder, file), run);
      size += run.length;
    }
  }
  return folder;
}

function largeRowOf([title, files]: [string, Record<string, Buffer>]): (string | number)[] {
  for (const path of [archive, restored]) rmSync(path, { recursive: true });
  const large = repeated('large', files, LARGE_BYTES);
  const bytes = filesOf(large).reduce((total, file) => total + statSync(file).size, 0);
  const jobs = [packCommand([large], archive), restore].map(resourcesOf);
  requireRestored(large);
  rmSync(large, { recursive: true });
  const cells = jobs.flatMap(({ seconds, megabytes }) => [
    seconds.toFixed(1),
    Math.round(megabytes),
  ]);
  return [title, bytes, statSync(archive).size, ...cells];
}

const runOf = (path: string): Buffer => readFileSync(join(CORPUS, 'reads', path));

const longReads = repeated(
  'nanopore-repeated',
  { 'run.fastq': runOf('nanopore/run.fastq') },
  LONG_READS_BYTES,
);
printTable(
  ['Folder', 'Archive', '× gzip -6', '× CRAM 3.1', '× Spring', 'Pack time', 'Restore time'],
  [...filesOf(join(CORPUS, 'reads')), longReads].map(rowOf),
);

const [first, second] = [
  runOf('illumina-paired/run_R1.fastq'),
  runOf('illumina-paired/run_R2.fastq'),
];
printTable(
  ['Run', 'Bytes', 'Archive', 'Pack, s', 'Peak MB', 'Restore, s', 'Peak MB'],
  Object.entries<Record<string, Buffer>>({
    'One large FASTQ': { 'run.fastq': Buffer.concat([first, second]) },
    'Two large files of mates': { 'run_R1.fastq': first, 'run_R2.fastq': second },
  }).map(largeRowOf),
);
