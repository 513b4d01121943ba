import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { restored } from '../../../receiver/decoders.js';
import { snapshot } from '../../../support/files.js';
import { FLAT_FILES } from '../../../support/flat-files.js';
import { filesOf, mutated, packed, randomBases, record } from '../../../support/genomes.js';
import { look } from '../../formats/look.js';

const ANCESTOR = randomBases(100_007);
const STRAINS = [1, 2, 3].map((seed) => mutated(ANCESTOR, seed));

describe.each(Object.entries(FLAT_FILES))('%s', (format, write) => {
  test('takes about the room of FASTA, with any line ends, cut off or gzipped', async () => {
    const bare = await packed(filesOf(STRAINS.map((bases) => record('chr', bases))));
    const [a, b, c] = STRAINS.map((bases) => write('chr', bases));
    const { entries, bytes, archive, source } = await packed({
      a,
      b: b.replaceAll('\n', '\r\n'),
      c: c.slice(0, -50),
    });
    expect(entries).toMatchObject(new Array(3).fill({ format, kind: 'genome', mode: 'grammar' }));
    expect(bytes).toBeLessThan(1.04 * bare.bytes);
    const { target } = await restored('receiver', archive);
    expect(snapshot(`${target}/in`, { attributes: false })).toEqual(
      snapshot(source, { attributes: false }),
    );
    expect((await packed({ 'a.gz': gzipSync(a) })).entries).toMatchObject([{ mode: 'grammar' }]);
  });
});

test('text before the first record hides no sequence', () => {
  const text = `Downloaded today\n${record('chr', ANCESTOR)}`;
  expect(look({ 'a.fa': text }).regions).toMatchObject([{ shape: { kind: 'sequence' } }]);
});

test('bases that share their line with a name take about the room of FASTA', async () => {
  const bare = await packed(filesOf(STRAINS.map((bases) => record('chr', bases))));
  const lines = STRAINS.map((bases, at) => `s strain${at} 0 ${bases.length} + ${bases}\n`);
  const { entries, bytes } = await packed({ 'a.maf': `##maf version=1\n${lines.join('')}` });
  expect(entries).toMatchObject([{ format: 'Sequence text', mode: 'grammar' }]);
  expect(bytes).toBeLessThan(1.04 * bare.bytes);
});

test('annotations alone, and proteins, are no sequence', () => {
  const [annotations] = FLAT_FILES.GFF3('chr', 'ACGT').split('##FASTA');
  expect(look({ annotations })).toMatchObject({ format: 'GFF3', kind: 'other', regions: [] });
  const protein = FLAT_FILES.GenBank('p', 'MKVLE').replace(' bp ', ' aa ');
  expect(look({ protein })).toMatchObject({ summary: 'protein', regions: [] });
});
