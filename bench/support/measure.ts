import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

/** Every side of every comparison gets this many. */
export const THREADS = 2;
export const CORPUS = resolve(process.argv[2] ?? '');
export const SCRATCH = mkdtempSync(join(tmpdir(), 'coldframe-bench-'));
process.on('exit', () => rmSync(SCRATCH, { recursive: true, force: true }));

// With this set, Node parses its certificates at every start, though nothing here uses a network.
export const environment = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };

export type Command = [program: string, ...args: string[]];

export function coldframe(...args: string[]): Command {
  return [process.execPath, resolve('dist/cli.cjs'), ...args];
}

export function packCommand(sources: string[], archive: string, ...flags: string[]): Command {
  return coldframe(
    'pack',
    ...sources,
    '-o',
    archive,
    '--threads',
    `${THREADS}`,
    '--device',
    'cpu',
    ...flags,
  );
}

/** `tar | zstd -3`, followed by `zstd -t`. */
export function zstdCommand(sources: string[], archive: string): Command {
  const script = `out=$1; shift; tar -cf - "$@" | zstd -3 -T${THREADS} -q -o "$out" && zstd -t -q "$out"`;
  return [
    'sh',
    '-c',
    script,
    'sh',
    archive,
    ...sources.flatMap((source) => ['-C', dirname(source), basename(source)]),
  ];
}

/** The wall time of a whole process. */
export function secondsOf([program, ...args]: Command): number {
  const started = performance.now();
  execFileSync(program, args, { stdio: ['ignore', 'ignore', 'inherit'], env: environment });
  return (performance.now() - started) / 1000;
}

export interface Resources {
  seconds: number;
  processorSeconds: number;
  /** The peak resident memory. */
  megabytes: number;
}

export function resourcesOf(command: Command): Resources {
  const report = join(SCRATCH, 'time');
  const seconds = secondsOf(['time', '-f', '%M %U %S', '-o', report, ...command]);
  const [kibibytes = NaN, user = NaN, system = NaN] = readFileSync(report, 'utf8')
    .split(' ')
    .map(Number);
  return { seconds, processorSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6 };
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;
}

export interface Contender {
  command: Command;
  /** Deleted before each run. */
  output: string;
  /** Run before each timed run, once the output is gone. */
  prepare?: () => void;
}

/** The medians of each command. They take turns, after one round that warms the caches. */
export function resourcesSideBySide(rounds: number, contenders: Contender[]): Resources[] {
  const runs = Array.from({ length: rounds + 1 }, () =>
    contenders.map(({ command, output, prepare }) => {
      rmSync(output, { recursive: true, force: true });
      prepare?.();
      return resourcesOf(command);
    }),
  ).slice(1);
  return contenders.map((_, index) => {
    const middle = (field: keyof Resources): number =>
      median(runs.map((round) => round[index]?.[field] ?? NaN));
    return {
      seconds: middle('seconds'),
      processorSeconds: middle('processorSeconds'),
      megabytes: middle('megabytes'),
    };
  });
}

export function sideBySide(rounds: number, contenders: Contender[]): number[] {
  return resourcesSideBySide(rounds, contenders).map(({ seconds }) => seconds);
}

/** Restoring with Coldframe and with `tar --zstd -x`. Each starts with nothing left to write out. */
export function restoreContenders(archive: string, tarball: string): Contender[] {
  const output = join(SCRATCH, 'restored');
  const prepare = (): void => {
    mkdirSync(output);
    secondsOf(['sync']);
  };
  return [
    coldframe(
      'extract',
      '--skip-flush',
      archive,
      '-o',
      output,
      '--threads',
      `${THREADS}`,
      '--device',
      'cpu',
    ),
    ['tar', '--zstd', '-xf', tarball, '-C', output] satisfies Command,
  ].map((command) => ({ command, output, prepare }));
}

/** The times of two contenders, and the first one's share of the second's. */
export function comparisonCells([ours, theirs]: Resources[]): string[] {
  return (['seconds', 'processorSeconds'] as const).flatMap((field) => {
    const [mine = NaN, other = NaN] = [ours?.[field], theirs?.[field]];
    return [`${mine.toFixed(2)} / ${other.toFixed(2)}`, (mine / other).toFixed(2)];
  });
}

export const COMPARISON_HEADINGS = ['Seconds', 'Share', 'Processor seconds', 'Share'];

/** A Markdown table whose first column is text and the rest numbers. */
export function printTable(headings: string[], rows: (string | number)[][]): void {
  const rule = headings.map((_, index) => (index === 0 ? '---' : '--:'));
  const cell = (value: string | number): string =>
    typeof value === 'number' ? value.toLocaleString('en') : value;
  for (const row of [headings, rule, ...rows]) console.log(`| ${row.map(cell).join(' | ')} |`);
  console.log();
}
