import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { randomBases, record } from '../../support/genomes.js';
import { packedLab } from './packed-lab.js';

const STRAIN = '>one\nACGTAC\nGT\n>two x\nTTGACC\nAGGT\n';
const LONG = randomBases(300_000);
const ZIPPED = gzipSync(record('long', LONG));
const { open } = packedLab({ 'strain.fa': STRAIN, 'long.fa.gz': ZIPPED });
const beside = (text: string) => open('strain.fa', { 'strain.fa': text });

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

test.each([
  [
    STRAIN.replace('one', 'one v2'),
    'The header of one is “one v2” in the original, and “one” in the archive.',
  ],
  [
    STRAIN.replace('one', 'first'),
    'The header of one is “first” in the original, and “one” in the archive.',
  ],
  [STRAIN.replaceAll('\n', '\r\n'), expect.stringContaining('Only the layout differs')],
  [STRAIN.replace('AC\nGT', 'ACGT'), expect.stringContaining('Only the layout differs')],
  ['>two x\nTTGACCAGGT\n>one\nACGTACGT\n', 'The records are in another order.'],
])('a genome whose bases have only moved has none that differ: %j', async (text, change) => {
  const file = beside(text);
  expect(await file.compare()).toMatchObject({
    differingSamples: 0,
    firstSample: null,
    changes: [change],
  });
  expect(file.bases({ record: 0, start: 0, end: 8 }).original).toBe('ACGTACGT');
});

test('a genome shows the bases and the records that only one side has', async () => {
  const file = beside('>two x\nTTGACC\nAGGTCC\n>three\nAAA\n');
  expect(
    file.records().map(({ restored, original }) => [restored?.length, original?.length]),
  ).toEqual([
    [8, undefined],
    [10, 12],
    [undefined, 3],
  ]);
  expect(file.bases({ record: 1, start: 8, end: 12 })).toEqual({
    restored: 'GT',
    original: 'GTCC',
  });
  expect(file.bases({ record: 2, start: 0, end: 3 })).toEqual({ restored: '', original: 'AAA' });
  expect(await file.prove()).toMatchObject({
    differingSamples: 8 + 2 + 3,
    samplePlaces: [
      { record: 0, position: 0 },
      { record: 1, position: 10 },
      { record: 2, position: 0 },
    ],
    changes: [
      'Record one is only in the archive.',
      'The length of two is 12 bases in the original, and 10 bases in the archive.',
      'Record three is only in the original.',
    ],
  });
});

test('a search for bases crosses lines and chunks, and goes round', async () => {
  const at = (record: number, position: number) => ({ kind: 'genome', record, position }) as const;
  const file = open('strain.fa');
  expect(await file.findBases('acg', at(0, 1))).toEqual(at(0, 4));
  expect(await file.findBases('acg', at(0, 5))).toEqual(at(0, 0));
  expect(await file.findBases('CCAG', at(0, 0))).toEqual(at(1, 4));
  expect(await file.findBases('GTTT', at(0, 0))).toBeNull();
  const across = LONG.slice(125_000, 135_000);
  expect(await open('long.fa.gz').findBases(across, at(0, 7))).toEqual(at(0, 125_000));
});

test.each([
  ['cut off', ZIPPED.subarray(0, -100), 'it ends too soon'],
  ['changed', Buffer.from(ZIPPED).fill(0, ZIPPED.length - 8, ZIPPED.length - 4), 'checksum'],
  ['overwritten', Buffer.from(ZIPPED).fill(0, 0, 512), 'does not start as gzip'],
])(
  'an original whose gzip is %s is called broken, and compared with nothing',
  async (_, bytes, why) => {
    const file = open('long.fa.gz', { 'long.fa.gz': bytes });
    const problem = expect.stringMatching(`is a broken gzip file: .*${why}`);
    expect(file.overview().originalProblem).toEqual(problem);
    expect(file.bases({ record: 0, start: 0, end: 9 }).original).toBeNull();
    expect(await file.prove()).toMatchObject({
      brokenFiles: 1,
      missingFiles: 1,
      differingBytes: 0,
      changes: [problem],
    });
  },
);

test('an original that is no longer FASTA is compared as bytes, and is not read as bases', async () => {
  const file = beside('\0\0>one\nACGT');
  expect(file.overview().originalProblem).toContain('no known format in the original');
  expect(file.bases({ record: 0, start: 0, end: 4 }).original).toBeNull();
  expect(await file.compare()).toMatchObject({ differingSamples: 0, firstByte: { offset: 0 } });
});
