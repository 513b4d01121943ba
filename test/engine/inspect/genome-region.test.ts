import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { framesOf, withArchive } from '../../../src/engine/index.js';
import { GenomeView } from '../../../src/engine/inspect/genome.js';
import { coldframe } from '../../support/cli.js';
import { flipByte } from '../../support/files.js';
import { MIB, catText, packed, randomBases, record } from '../../support/genomes.js';

const LONG = `${randomBases(700_000)}NNNNacgtRY${randomBases(700_000, 1)}`;
const SHORT = randomBases(130, 2);
const CLEAN = record('chr1 the long one', LONG, 80) + record('chr2\tshort', SHORT, 50);

describe('cat --region', () => {
  it.each([
    ['clean', CLEAN, 'auto'],
    ['CRLF with a byte order mark', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`, 'auto'],
    ['uneven', CLEAN.replaceAll('ACGTA', 'ACG \n\nTA').trimEnd(), 'auto'],
    ['coded by zstd', CLEAN, 'zstd'],
    ['ended by CR alone', CLEAN.replaceAll('\n', '\r'), 'auto'],
    ['two files joined with no line end', CLEAN.replace('\n>', '>'), 'auto'],
    ['joined, and coded by zstd', CLEAN.replace('\n>', '\uFEFF>'), 'zstd'],
    ['commented', `; a > b\n${CLEAN.replace(/^>.*\n/gm, '$&;CAT > TAG\n')}# the end\n`, 'auto'],
    ['numbered', CLEAN.replace(/^(?=\w)/gm, (_, at: number) => `  ${at} `), 'auto'],
    ['gzipped', gzipSync(CLEAN, { level: 1 }), 'auto'],
  ] as const)('reads a file that is %s', async (_, text, mode) => {
    const { archive } = await packed({ 'a.fa': text }, { mode, memory: 128 * MIB });
    for (const [region, residues] of Object.entries({
      'chr1:1-1': LONG[0]!,
      'chr1:699,991-700,120': LONG.slice(699_990, 700_120),
      'chr1:200000-1100000': LONG.slice(199_999, 1_100_000),
      'chr2:11-130': SHORT.slice(10),
      'chr2:100-999': SHORT.slice(99),
      'chr2:100': SHORT.slice(99),
      chr2: SHORT,
    })) {
      expect(await catText(archive, 'in/a.fa', { region })).toBe(record(region, residues));
    }
  });

  it('takes every form of position that samtools 1.16 takes, for the same bases', async () => {
    const bases = randomBases(3000);
    const { archive } = await packed({ 'a.fa': record('c', bases) });
    for (const [range, first, last] of [
      ['', 1, 3000],
      ['5-', 5, 3000],
      ['-1k', 1, 1000],
      ['0', 1, 3000],
      ['5-0', 5, 3000],
      ['1.001k-2.25K', 1001, 2250],
      ['.5k-1.k', 500, 1000],
      ['0.001M-0.000002g', 1000, 2000],
      ['1e+3-1.5E3', 1000, 1500],
      ['10e-1-5', 1, 5],
      [',1,0-2,,0,', 10, 20],
      [' +5- 10', 5, 10],
      ['1.9-3.9', 1, 3],
      ['2999-9G', 2999, 3000],
    ] as const) {
      for (const region of [`c:${range}`, `{c}:${range}`]) {
        const expected = record(region, bases.slice(first - 1, last));
        expect(await catText(archive, 'in/a.fa', { region })).toBe(expected);
      }
    }
  });

  it('reads a name that lies across two blocks', async () => {
    const name = 'CATTAG'.repeat(5);
    const upToName = `${record('first', LONG.slice(0, 262_120), 262_120)}>`;
    const text = `${upToName}${name}\n${SHORT}\n`;
    // No line ends near enough to the block's end if the line before is ended by CR.
    const { archive } = await packed({ 'a.fa': text.replace('\n>', '\r>') }, { memory: 128 * MIB });
    expect((await framesOf(archive, 'in/a.fa'))[0]!.fileBytes).toBe(upToName.length + 15);
    expect(await catText(archive, 'in/a.fa', { region: name })).toBe(record(name, SHORT));
  });

  it('names what is wrong with a region', async () => {
    const names = ['twice', 'twice', 'a', 'a:1-2', 'b:7'];
    const text = names.map((name, index) => record(name, randomBases(50, index))).join('');
    const { archive } = await packed({ 'a.fa': `${text}>empty\n`, 'b.txt': 'words' });
    const read = (region: string) => catText(archive, 'in/a.fa', { region });
    await expect(read('twice:1-5')).rejects.toThrow(
      'ambiguous: in/a.fa has 2 records named "twice"',
    );
    await expect(read('a:1-2')).rejects.toThrow('ambiguous: write {a:1-2} or {a}:1-2');
    await expect(read('c:1-5')).rejects.toThrow('no record named "c"');
    await expect(read('a:51-60')).rejects.toThrow('has 50 bases');
    for (const bad of ['a:0-5', 'a:9-5', 'a:x', 'a:1k5', 'a:k', 'a:5--9'])
      await expect(read(bad)).rejects.toThrow('START');
    await expect(catText(archive, 'in/b.txt', { region: 'a' })).rejects.toThrow('not a FASTA');

    expect(await read('{a}:1-2')).toBe(record('{a}:1-2', randomBases(2, 2)));
    expect(await read('b:7:1-3')).toBe(record('b:7:1-3', randomBases(3, 4)));
    expect(await read('empty')).toBe('>empty\n');
    const cli = (region: string) => coldframe(['cat', archive, 'in/a.fa', '--region', region]);
    expect(cli('b:7')).toMatchObject({ status: 0, out: record('b:7', randomBases(50, 4)) });
    expect(cli('twice')).toMatchObject({ status: 2, out: '' });
  });

  it('needs only the tables of its own blocks, and so does a range', async () => {
    const { archive } = await packed({ 'a.fa': CLEAN }, { memory: 128 * MIB });
    const [first] = await framesOf(archive, 'in/a.fa');
    flipByte(archive, first!.offset - 1000);
    const region = 'chr1:1000001-1000100';
    expect(await catText(archive, 'in/a.fa', { region })).toBe(
      record(region, LONG.slice(1_000_000, 1_000_100)),
    );
    const range = { start: 500_000, end: 900_000 };
    expect(await catText(archive, 'in/a.fa', { range })).toBe(CLEAN.slice(range.start, range.end));
    await expect(catText(archive, 'in/a.fa', { region: 'chr1:1-9' })).rejects.toThrow('damaged');
  });
});

describe('a genome in Inspect', () => {
  it('shows its records, both sides of a region, and what is new', async () => {
    const shared = randomBases(4000);
    const bases = shared + randomBases(2000, 1).toLowerCase() + 'N'.repeat(2000);
    const text = record('one', SHORT) + record('two of two', bases);
    const { archive } = await packed({ 'a.fa': record('a', shared).trimEnd(), 'b.fa': text });
    await withArchive(archive, {}, (open) => {
      const view = new GenomeView(open, open.file('in/b.fa'));
      expect(view.records[1]).toEqual({ name: 'two', header: 'two of two', length: 8000 });
      expect([...view.newShares({ record: 1, start: 0, end: 8000 }, 4)]).toEqual([
        expect.closeTo(0),
        expect.closeTo(0),
        expect.closeTo(1, 1),
        NaN,
      ]);

      const offset = text.indexOf(bases.slice(60, 120)) + 5;
      expect(view.index.offsetOf({ record: 1, position: 65 })).toBe(offset);
      const changed = Buffer.from(text).fill('X', offset, offset + 1);
      const read = (at: number, length: number) => changed.subarray(at, at + length);
      expect(view.bases({ record: 1, start: 64, end: 67 }, { size: text.length, read })).toEqual({
        restored: bases.slice(64, 67),
        original: `${bases[64]}X${bases[66]}`,
      });
    });
  });
});
