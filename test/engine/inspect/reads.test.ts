import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import * as engine from '../../../src/engine/index.js';
import { readPage } from '../../../src/engine/inspect/reads.js';
import { sourceOf } from '../../../src/engine/layout/byte-source.js';
import { Random } from '../../../src/engine/samples/random.js';
import { isInstalled } from '../../support/compressors.js';
import { writeTree } from '../../support/files.js';
import { packFiles } from '../../support/gzip-files.js';

const random = new Random(1);
const drawn = (letters: string, length: number) =>
  Array.from({ length }, () => letters[random.below(letters.length)]).join('');
/** Qualities often start as the other lines do, and one read is longer than a first look. */
const READS = Array.from({ length: 400 }, (_, at) => {
  const length = at === 200 ? 100_000 : 2 + random.below(150);
  return { name: `run:${at}`, bases: drawn('ACGTN', length), qualities: drawn('@+I5', length) };
});

const fastq = (wrap = (text: string) => text) =>
  READS.map(
    ({ name, bases, qualities }) => `@${name}\n${wrap(bases)}\n+\n${wrap(qualities)}\n`,
  ).join('');
const SAM = `@HD\tVN:1.6\n@SQ\tSN:a\tLN:9\n${READS.map(
  ({ name, bases, qualities }) =>
    `${name}\t4\t*\t0\t0\t*\t*\t0\t0\t${bases}\t${qualities}\tXA:i:1\n`,
).join('')}`;
const FILES: [name: string, format: string, () => string | Buffer][] = [
  ['FASTQ', 'FASTQ', () => fastq()],
  [
    'FASTQ with a byte order mark and CRLF',
    'FASTQ',
    () => `\ufeff${fastq().replaceAll('\n', '\r\n')}`,
  ],
  ['wrapped FASTQ', 'FASTQ', () => fastq((text) => text.replace(/.{60}(?=.)/g, '$&\n')).trimEnd()],
  ['SAM', 'SAM', () => SAM],
];
if (isInstalled('samtools'))
  FILES.push([
    'BAM',
    'BAM',
    () => gunzipSync(execFileSync('samtools', ['view', '-b'], { input: SAM })),
  ]);

describe.each(FILES)('%s', (_, format, make) => {
  const file = sourceOf(Buffer.from(make()));
  const page = (offset: number, count: number, step = 0) =>
    readPage(format, file, null, { offset, count, step });

  it('gives every read, page by page, and steps both ways', () => {
    for (let [offset, at] = [0, 0]; at < READS.length; at += 50) {
      const { restored, end } = page(offset, 50);
      expect(restored).toEqual(READS.slice(at, at + 50));
      expect(page(offset, 2, 3).restored).toEqual(READS.slice(at + 3, at + 5));
      expect(page(end, 2, -50).restored).toEqual(READS.slice(at, at + 2));
      offset = end;
    }
    expect(page(file.size, 3).restored).toEqual(READS.slice(-3));
  });

  it('finds a whole read from any byte', () => {
    for (let offset = page(0, 1).start + 1; offset < 9000; offset += 37) {
      const { restored, start } = page(offset, 1);
      expect(restored).toEqual([READS[Number(restored[0]!.name.slice(4))]]);
      expect(start).toBeGreaterThanOrEqual(offset);
      expect(page(offset, 1, -1).start).toBeLessThan(offset);
    }
  });
});

it('shows a cut-off read as far as it goes', () => {
  const file = sourceOf(Buffer.from('@a\nACGT\n+\nIIII\n@b\nACGT\n+\nII'));
  expect(readPage('FASTQ', file, null, { offset: 1, count: 5 }).restored).toEqual([
    { name: 'b', bases: 'ACGT', qualities: 'II' },
  ]);
});

it('reads each side of a gzipped file apart', async () => {
  const { archive, source } = await packFiles({ 'a.fastq.gz': gzipSync(fastq()) });
  writeTree(source, { 'a.fastq.gz': gzipSync(fastq().replace('run:1\n', 'RUN:1\n')) });
  await engine.withArchive(archive, {}, (open) => {
    const inspector = engine.inspect(open, 'lab/a.fastq.gz', join(source, 'a.fastq.gz'));
    expect(inspector.describe().view).toEqual({ kind: 'reads' });
    expect(inspector.reads({ offset: 0, count: 2 })).toMatchObject({
      restored: READS.slice(0, 2),
      original: [READS[0], { ...READS[1], name: 'RUN:1' }],
    });
    expect(() => inspector.reads({ offset: 0, count: 1001 })).toThrow('up to 1000 reads');
  });
});

it('shows reads in colour space', () => {
  const file = sourceOf(Buffer.from('@1_14_F3\nT0123.\n+\n!5555!\n'));
  expect(readPage('FASTQ', file, null, { offset: 0, count: 1 }).restored).toEqual([
    { name: '1_14_F3', bases: 'T0123.', qualities: '!5555!' },
  ]);
});
