import { describe, expect, it } from 'vitest';
import { zstdCompress } from '../../../../src/engine/codecs/zstd/encoder.js';
import { noise } from '../../../support/files.js';
import {
  filesOf,
  lineage,
  mutated,
  packed,
  randomBases,
  record,
} from '../../../support/genomes.js';

const GENOMES = lineage(6, 200_000);
const fasta = (bases: string, index: number) => record(`strain${index}`, bases);

/** Only every other strain is changed, so a form that hid repeats would double the size. */
type Form = (bases: string, index: number) => string;
const sizeIn = async (form: Form) => {
  const texts = GENOMES.map((bases, index) => (index % 2 ? form : fasta)(bases, index));
  const { bytes, entries } = await packed(filesOf(texts));
  expect(entries.map(({ mode }) => mode)).toEqual(GENOMES.map(() => 'grammar'));
  return bytes;
};

const FORMS: Record<string, Form> = {
  CRLF: (bases, index) => fasta(bases, index).replaceAll('\n', '\r\n'),
  'CR alone': (bases, index) => fasta(bases, index).replaceAll('\n', '\r'),
  'mixed line ends': (bases, index) => fasta(bases, index).replace(/(AAA|CCC)\n/g, '$1\r\n'),
  'CR and a last LF': (bases, index) => `${fasta(bases, index).replaceAll('\n', '\r')}\n`,
  'CRLF converted twice': (bases, index) => fasta(bases, index).replaceAll('\n', '\r\r\n'),
  'another width': (bases, index) => record(`strain${index}`, bases, 70 + index),
  'one line': (bases, index) => record(`strain${index}`, bases, bases.length),
  'uneven lines': (bases, index) => fasta(bases, index).replace(/(?<=ACGTAC)\B/g, '\n'),
  'blank lines': (bases, index) => `\n${fasta(bases, index).replaceAll('GGG\n', 'GGG\n\n')}\n`,
  'no last newline': (bases, index) => fasta(bases, index).trimEnd(),
  'a byte order mark': (bases, index) => `\uFEFF${fasta(bases, index)}`,
  'lower case': (bases, index) => fasta(bases.toLowerCase(), index),
  'soft masking': (bases, index) =>
    fasta(
      bases.replace(/ACGTAC.{300}/g, (masked) => masked.toLowerCase()),
      index,
    ),
  RNA: (bases, index) => fasta(bases.replaceAll('T', 'U'), index),
  'IUPAC letters': (bases, index) => fasta(bases.replaceAll('ACGTAC', 'ACGyAC'), index),
  'long runs of N': (bases, index) =>
    fasta(bases.slice(0, 9000) + 'N'.repeat(300_000) + bases.slice(9000), index),
  'duplicate, empty and header-only records': (bases, index) =>
    `${fasta(bases, index)}>\n>empty\n\n${fasta(bases, index)}>last`,
};

describe('FASTA as people save it', () => {
  it('comes back exactly, and costs under 2% more than when it is clean', async () => {
    const clean = await sizeIn(fasta);
    expect(clean).toBeLessThan((1.15 * GENOMES[0]!.length) / 4);
    for (const [name, form] of Object.entries(FORMS)) {
      expect((await sizeIn(form)) / clean, name).toBeLessThan(1.02);
    }
  });

  it('pays once for the gaps that the rows of an alignment share', async () => {
    const row = randomBases(5000).replaceAll('ACG', '---');
    const rows = Array.from({ length: 100 }, (_, index) => fasta(mutated(row, index, 2500), index));
    const { entries } = await packed({ 'a.aln': rows.join('') });
    expect(entries[0]!.frameBytes).toBeLessThan(row.length);
  });

  it('may turn to protein part way', async () => {
    const protein = record('p', Array.from(noise(90_000), (b) => 'DEFHIKLMPQRS'[b % 12]).join(''));
    const { entries } = await packed({ 'a.fa': record('n', randomBases(300_000)) + protein });
    expect(entries[0]!.mode).toBe('grammar');
  });
});

describe('what is not nucleotide FASTA', () => {
  const letters = (alphabet: string, length: number, seed: number) =>
    Array.from(noise(length, seed), (byte) => alphabet[byte % alphabet.length]).join('');
  const ARCHIVE_BYTES = 1000;
  const many = (make: (index: number) => string) =>
    Array.from({ length: 1500 }, (_, index) => make(index)).join('');
  const files = {
    'p.fasta': many((i) => record(`sp|P${i}|kinase`, letters('ACDEFGHIKLMNPQRSTVWY', 400, i))),
    'r.fastq': many((i) => `@read${i}\n${randomBases(200, i)}\n+\n${letters('FFFF:,', 200, -i)}\n`),
  };

  it.each(Object.entries(files))('%s loses nothing to zstd', async (name, text) => {
    const zstd = (await packed({ [name]: text }, { mode: 'zstd' })).bytes;
    expect((await packed({ [name]: text })).bytes).toBeLessThanOrEqual(zstd);
    // The grammar does not code harder in a small job, as the `zstd` mode does.
    const quick = zstdCompress(Buffer.from(text)).length + ARCHIVE_BYTES;
    expect((await packed({ [name]: text }, { mode: 'grammar' })).bytes).toBeLessThan(1.01 * quick);
  });

  it('is taken by the grammar mode, which finds repeats blocks apart', async () => {
    const bytes = noise(5_000_000);
    const shifted = Buffer.concat([noise(77, 1), bytes]);
    const all = { a: bytes, b: shifted, empty: '', one: 'x', zeros: Buffer.alloc(1_000_000) };
    const archive = await packed(all, { mode: 'grammar' });
    expect(archive.bytes).toBeLessThan(1.001 * bytes.length);
  });
});
