import { expect, test } from 'vitest';
import { packedLab } from './packed-lab.js';

const { open } = packedLab({ 'strain.fa': '>one\nACGTAC\nGT\n>two x\nTTGACC\nAGGT\n' });

test('a genome reports a changed base at its place, and a changed header as bytes', async () => {
  const file = open('strain.fa', { 'strain.fa': '>one\nACGTAC\nGT\n>two y\nTTGACC\nACGT\n' });
  expect(file.describe().view).toMatchObject({
    kind: 'genome',
    records: [{ length: 8 }, { name: 'two', length: 10 }],
  });
  expect(file.bases({ record: 1, start: 5, end: 9 })).toEqual({
    restored: 'CAGG',
    original: 'CACG',
  });
  expect(await file.compare()).toMatchObject({
    differingBytes: 2,
    differingSamples: 1,
    firstSample: { kind: 'genome', record: 1, position: 7 },
  });
});
