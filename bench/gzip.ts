// Packs and restores gzipped genomes, beside `gzip -6` writing them, all on two threads.
//   npm run build && npx tsx bench/gzip.ts FOLDER_OF_PLAIN_FASTA
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../src/engine/package-root.js';

const THREADS = '2';
const CLI = join(PACKAGE_ROOT, 'dist', 'cli.cjs');

function secondsOf(command: string, args: string[], input?: string): number {
  const started = performance.now();
  execFileSync(command, args, { input, stdio: ['pipe', 'ignore', 'inherit'] });
  return (performance.now() - started) / 1000;
}

function coldframe(...args: string[]): number {
  return secondsOf(process.execPath, [CLI, ...args, '--threads', THREADS]);
}

function filesIn(folder: string): string[] {
  return readdirSync(folder).map((name) => join(folder, name));
}

function bytesOf(...paths: string[]): number {
  return paths.reduce((sum, path) => sum + statSync(path).size, 0);
}

function measure(plain: string, scratch: string): void {
  const zipped = join(scratch, 'zipped');
  const archive = (name: string): string => join(scratch, `${name}.cfa`);
  cpSync(plain, zipped, { recursive: true });

  const names = filesIn(zipped).join('\0');
  const gzip = secondsOf('xargs', ['-0', '-n', '1', '-P', THREADS, 'gzip', '-6'], names);
  const packPlain = coldframe('pack', plain, '-o', archive('plain'));
  const packContent = coldframe('pack', zipped, '-o', archive('content'), '--gzip', 'content');
  const packExact = coldframe('pack', zipped, '-o', archive('exact'));
  const restore = coldframe('extract', archive('exact'), '-o', join(scratch, 'restored'));
  execFileSync('diff', ['-r', zipped, join(scratch, 'restored', 'zipped')]);

  const row = (seconds: number, bytes: number, against = '', base = NaN, target = NaN): object => ({
    seconds: Number(seconds.toFixed(2)),
    bytes,
    ...(against && { ratio: Number((seconds / base).toFixed(2)), against, 'at most': target }),
  });
  console.log(`${filesIn(plain).length} files, ${bytesOf(...filesIn(plain))} bytes`);
  const zippedBytes = bytesOf(...filesIn(zipped));
  console.table({
    'gzip -6': row(gzip, zippedBytes),
    'pack, plain': row(packPlain, bytesOf(archive('plain'))),
    'pack, content': row(packContent, bytesOf(archive('content')), 'pack, plain', packPlain, 2),
    'pack, exact': row(packExact, bytesOf(archive('exact')), 'gzip -6', gzip, 2),
    'extract, exact': row(restore, zippedBytes, 'gzip -6', gzip, 1),
  });
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name a folder of uncompressed FASTA files.');
const scratch = mkdtempSync(join(tmpdir(), 'coldframe-gzip-'));
try {
  measure(folder, scratch);
} finally {
  rmSync(scratch, { recursive: true });
}
