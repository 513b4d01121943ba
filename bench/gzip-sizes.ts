// The corpus's gzip files as published, and their content as other compressors write it.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { extract, pack, type PackOptions, type PackReport } from '../src/engine/index.js';
import { bgzf, gnuGzip, tool, zlib, zopfli, type Compressor } from '../test/support/compressors.js';
import { CORPUS, SCRATCH, printTable } from './support/measure.js';

const LEVELS = [1, 6, 9];
const COMPRESSORS: [string, Compressor][] = [
  ...LEVELS.map((level): [string, Compressor] => [`GNU gzip -${level}`, gnuGzip(level)]),
  ...LEVELS.map((level): [string, Compressor] => [`zlib, level ${level}`, zlib(level)]),
  ['BGZF, written with zlib', bgzf],
  ['pigz', tool('pigz')],
  ['libdeflate', tool('libdeflate-gzip', '-c')],
  ['Node', (content) => gzipSync(content)],
  ['bgzip', tool('bgzip')],
  ['ISA-L', tool('igzip', '-c')],
  ['libdeflate -12', tool('libdeflate-gzip', '-c', '-12')],
  ['zopfli', zopfli],
];

const published = join(CORPUS, 'gz');
const folder = join(SCRATCH, 'gz');
const archive = join(SCRATCH, 'a.cfa');
const restored = join(SCRATCH, 'restored');

function writeFiles(suffix: string, compress: Compressor): string {
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  for (const name of readdirSync(published)) {
    const content = gunzipSync(readFileSync(join(published, name)));
    writeFileSync(join(folder, name.replace(/\.gz$/, suffix)), compress(content));
  }
  return folder;
}

function packed(source: string, gzip?: PackOptions['gzip']): Promise<PackReport> {
  return pack([source], archive, { gzip, force: true, parity: 0 });
}

const plain = await packed(writeFiles('', (content) => Buffer.from(content)));

async function rowOf(name: string, source: string): Promise<(string | number)[]> {
  const stored = await packed(source, 'store');
  const { archiveBytes, entries, files } = await packed(source);
  await extract(archive, restored, { force: true });
  execFileSync('diff', ['-rq', source, join(restored, 'gz')]);
  return [
    name,
    archiveBytes,
    (archiveBytes / plain.archiveBytes).toFixed(4),
    (archiveBytes / stored.archiveBytes).toFixed(4),
    `${entries.filter(({ gzip }) => gzip).length} of ${files}`,
  ];
}

const rows = [await rowOf('As published', published)];
for (const [name, compress] of COMPRESSORS)
  rows.push(await rowOf(name, writeFiles('.gz', compress)));
printTable(['Written by', 'Archive bytes', '× plain files', '× stored whole', 'Rebuilt'], rows);
