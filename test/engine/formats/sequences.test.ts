import { expect, test } from 'vitest';
import { look } from './look.js';

const BASES = 'ACGTTGCAAC'.repeat(6);

test.each([
  ['plain', `>a\n${BASES}\n${BASES}\n`],
  ['CRLF and no last newline', `>a\r\n${BASES}\r\n${BASES}`],
  ['CR', `>a\r${BASES}\r`],
  ['a byte order mark, blank lines and a comment', `\ufeff\n\n; made by hand\n>a é\n${BASES}\n`],
  ['lower-case RNA', '>a\nacguuagcuagcuagcuag\n'],
  ['nothing but N at first', `>a\n${'N'.repeat(20_000)}${BASES}\n`],
  ['IUPAC letters', '>a\nRYKMSWBDHVRYKMSW\n'],
  ['alignment gaps', `>a\n${'-'.repeat(500)}${BASES}\n`],
  ['nothing but gaps at first', `>a\n${'-'.repeat(20_000)}${BASES}\n`],
  ['a very long header', `>${'a '.repeat(10_000)}\n${BASES}\n`],
  ['positions and spaces', '>a\n  1 acgttgcaac acgttgcaac\n 21 acgttgcaac\n'],
  ['empty records', `>\n>a\n>a\n${BASES}\n`],
])('nucleotide FASTA with %s is one sequence region, whatever its name', (_form, file) => {
  expect(look({ file })).toMatchObject({
    kind: 'genome',
    format: 'FASTA',
    regions: [{ offset: 0, length: Buffer.byteLength(file), shape: { kind: 'sequence' } }],
  });
});

test('protein is a genome with no region', () => {
  const file = '>p\nMKVLAAGIVGLLLAQPSEFWYHHRDEK*\n';
  expect(look({ file })).toMatchObject({ kind: 'genome', format: 'FASTA', regions: [] });
});

test.each([
  ['FASTQ', `@read\n${BASES}\n+\n${'I'.repeat(60)}\n`],
  ['SAM', '@HD\tVN:1.6\n'],
  ['SAM', `read\t4\t*\t0\t0\t*\t*\t0\t0\t${BASES}\t*\n`],
  ['BAM', 'BAM\x01\0\0\0\0\0\0\0\0'],
])('%s is one region of reads', (format, file) => {
  const shape = { kind: 'reads', syntax: format.toLowerCase() };
  const regions = [{ offset: 0, length: file.length, shape }];
  expect(look({ file })).toMatchObject({ kind: 'genome', format, regions });
});

test.each([
  ['UTF-16', Buffer.from(`\ufeff>a\n${BASES}\n`, 'utf16le')],
  ['NUL bytes', `>a\0\n${BASES}\n`],
  ['does not start with a ">" line', `${BASES}\n`],
])('a file that is only named like FASTA gets the reason: %s', (cause, file) => {
  expect(look({ 'a.FASTA': file })).toMatchObject({
    regions: [],
    reason: expect.stringContaining(cause),
  });
});

test.each([
  '> Did you get it\nYes and it is all there thank you\n',
  '> a quotation\n',
  '# Title\n\nText.\n',
  '@echo off\r\n',
  '',
])('%j is no genome', (file) => {
  expect(look({ file }).kind).toBe('other');
});
