// Plan's estimate beside the size of the real archive, with repair data and catalog.
import { cpSync, mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { estimate, pack } from '../src/engine/index.js';
import { gnuGzip, tool, type Compressor } from '../test/support/compressors.js';
import { CORPUS, SCRATCH, THREADS, printTable } from './support/measure.js';
import { strainWriter } from './support/strains.js';

const OPTIONS = { threads: THREADS, device: 'cpu', parity: 5 } as const;
/** Makes the corpus stand in for a job several times larger than the real sample. */
const SMALL_SAMPLE_BYTES = 16 * 1024 * 1024;
const STRAINS = 200;
const JOINED_STRAINS = 40;

const IGZIP = tool('igzip', '-c');
function cutOffWith(compress: Compressor): Compressor {
  return (content) => {
    const whole = compress(content);
    return whole.subarray(0, Math.floor(0.7 * whole.length));
  };
}
const cutOff = cutOffWith(gnuGzip());
const COMPRESSORS: [string, Compressor][] = [
  ['bgzip', tool('bgzip', '-c')],
  ['libdeflate', tool('libdeflate-gzip', '-c')],
  ['igzip', IGZIP],
  ['pigz', tool('pigz')],
  ['gzip, cut off', cutOff],
];

const archive = join(SCRATCH, 'a.cfa');
const made = join(SCRATCH, 'made');

function foldersIn(folder: string): string[] {
  return readdirSync(join(CORPUS, folder), { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => join(folder, name));
}

function percent(share: number): string {
  return `${share < 0 ? '−' : '+'}${Math.abs(100 * share).toFixed(1)}%`;
}

async function measure(
  source: string,
  sampleBytes?: number,
): Promise<{ real: number; estimated: number; sampled: boolean; error: number }> {
  const { archiveBytes, sampled } = await estimate([source], { ...OPTIONS, sampleBytes });
  const real = (await pack([source], archive, OPTIONS)).archiveBytes;
  rmSync(archive);
  return { real, estimated: archiveBytes, sampled, error: archiveBytes / real - 1 };
}

const rows: (string | number)[][] = [];
async function addRow(name: string, source: string, sampleBytes?: number): Promise<void> {
  const { real, estimated, sampled, error } = await measure(source, sampleBytes);
  rows.push([name, real, estimated, percent(error), sampled ? 'a sample' : 'all']);
}

function makeAfresh(write: () => void): string {
  rmSync(made, { recursive: true, force: true });
  mkdirSync(made);
  write();
  return made;
}

const published = join(CORPUS, 'gz');
const gzipNames = readdirSync(published);
function recompress(names: string[], compress: Compressor): void {
  for (const name of names)
    writeFileSync(join(made, name), compress(gunzipSync(readFileSync(join(published, name)))));
}

const folders = [];
for (const name of foldersIn('').flatMap(foldersIn))
  folders.push({ name, ...(await measure(join(CORPUS, name))) });
const [worst] = folders.sort((a, b) => Math.abs(b.error) - Math.abs(a.error));
if (worst) {
  const name = `The worst of ${folders.length} single folders: ${worst.name}`;
  rows.push([name, worst.real, worst.estimated, percent(worst.error), 'all']);
}

await addRow('The whole corpus', CORPUS);
for (const name of ['', 'eeg', 'ct', 'genome'])
  await addRow(
    `${name || 'The whole corpus'}, 16 MiB sample`,
    join(CORPUS, name),
    SMALL_SAMPLE_BYTES,
  );

await addRow('gz, as published', published);
for (const [name, compress] of COMPRESSORS)
  await addRow(
    `gz, by ${name}`,
    makeAfresh(() => recompress(gzipNames, compress)),
  );
await addRow(
  'gz, one file cut off',
  makeAfresh(() => {
    cpSync(published, made, { recursive: true });
    recompress(gzipNames.slice(0, 1), cutOff);
  }),
);
await addRow(
  'CT slices, by each of these in turn',
  makeAfresh(() => {
    const series = join(CORPUS, 'ct', 'dicom-ct-chest-lidc0314');
    const ways = [gnuGzip(), ...COMPRESSORS.map(([, compress]) => compress)];
    readdirSync(series).forEach((name, index) => {
      const compress = ways[index % ways.length] ?? cutOff;
      writeFileSync(join(made, `${name}.gz`), compress(readFileSync(join(series, name))));
    });
  }),
);

await addRow(
  `${STRAINS} simulated strains`,
  makeAfresh(() => strainWriter()(made, STRAINS)),
);
await addRow('The same, 16 MiB sample', made, SMALL_SAMPLE_BYTES);
const joined = Buffer.concat(
  readdirSync(made)
    .slice(0, JOINED_STRAINS)
    .map((name) => readFileSync(join(made, name))),
);
for (const [name, compress] of COMPRESSORS.slice(0, 3).concat([
  ['igzip, cut off', cutOffWith(IGZIP)],
])) {
  await addRow(
    `${JOINED_STRAINS} of them in one file, by ${name}`,
    makeAfresh(() => writeFileSync(join(made, 'strains.fasta.gz'), compress(joined))),
  );
}

printTable(['Input', 'Archive bytes', 'Estimate', 'Error', 'Coded for it'], rows);
