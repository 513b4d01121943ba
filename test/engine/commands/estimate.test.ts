import { statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { add, compare, estimate, pack, type EstimateOptions } from '../../../src/engine/index.js';
import { bgzf, fixtureGzip, gnuGzip, isInstalled, tool } from '../../support/compressors.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { genome, scan } from '../../support/gzip-files.js';

type Files = Record<string, Uint8Array | string>;

const filesOf = (count: number, make: (index: number) => [string, Uint8Array | string]): Files =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));

/** Packs the files, and requires the estimate to have been within 10%. */
async function expectClose(files: Files, options: EstimateOptions = {}) {
  const source = writeTree(join(scratchFolder(), 'lab'), files);
  const estimated = await estimate([source], options);
  const { archiveBytes } = await pack([source], `${source}.cfa`, options);
  expect(Math.abs(estimated.archiveBytes / archiveBytes - 1)).toBeLessThan(0.1);
  return { ...estimated, source };
}

const STRAINS = [0, 1, 2].map((strain) => genome(150_000, strain));
const WHOLE = fixtureGzip(genome(900_000));
/** Its last four bytes, taken for a trailer, state twenty times the content. */
const CUT_OFF = Buffer.concat([WHOLE.subarray(0, 200_000), Buffer.of(0, 0, 0, 1)]);

describe('gzip files', () => {
  for (const [command, compress] of [
    ['gzip', gnuGzip()],
    ['python3', bgzf],
    ['bgzip', tool('bgzip', '-c')],
    ['libdeflate-gzip', tool('libdeflate-gzip', '-c')],
    ['igzip', tool('igzip', '-c')],
    ['node', (content: Uint8Array) => gzipSync(content, { level: 1 })],
  ] as const) {
    it.skipIf(!isInstalled(command))(`from ${command} (skipped if it is not installed)`, () =>
      expectClose(filesOf(3, (index) => [`${index}.fa.gz`, compress(STRAINS[index]!)])),
    );
  }

  it.each(['exact', 'content', 'store'] as const)('with one cut off, kept as %s', (gzip) =>
    expectClose({ 'cut.fa.gz': CUT_OFF, 'scan.nii.gz': gnuGzip()(scan()) }, { gzip }),
  );

  it('that an index keeps from being stored by content', () => {
    const gzips = filesOf(3, (index) => [
      `${index}.fa.gz`,
      gzipSync(STRAINS[index]!, { level: 1 }),
    ]);
    return expectClose({ ...gzips, '0.fa.gz.fai': '', '1.fa.gz.fai': '' }, { gzip: 'content' });
  });

  it('count as what will be stored when modes are compared', async () => {
    const trials = await compare([writeTree(scratchFolder(), { 'cut.fa.gz': CUT_OFF })], {
      modes: ['auto'],
    });
    expect(trials).toMatchObject([{ kind: 'other', totalBytes: CUT_OFF.length }]);
  });

  it('of two compressors, too many to try each', async () => {
    const ways = [gnuGzip(), (content: Uint8Array) => gzipSync(content, { level: 1 })];
    const files = filesOf(24, (index) => [
      `${index}.fa.gz`,
      ways[index % 2]!(genome(60_000, index)),
    ]);
    expect((await expectClose(files)).sampled).toBe(true);
  });
});

describe('the catalog and the repair data', () => {
  it.each([undefined, 0, 20])('of a tiny archive, at %s percent', (parity) =>
    expectClose({ 'a.txt': noise(3000) }, { parity }),
  );

  it('of so many files that journals list them too', () =>
    expectClose(filesOf(4000, (index) => [`${index % 30}/${index}.bin`, noise(900, index)])));

  it('of many small files', () =>
    expectClose(filesOf(1500, (index) => [`sub-${index % 30}/run-${index}.json`, `${index}`])));
});

describe('more data than the sample', () => {
  const options = { sampleBytes: 2_000_000 };

  it('of unlike kinds', async () => {
    const files = { 'a.nii': scan(600), 'b.bin': noise(700_000), 'c.txt': 'ab\n'.repeat(2e6) };
    expect((await expectClose(files, options)).sampled).toBe(true);
  });

  it('with copies, and with files that only look like copies', async () => {
    const lookalike = (index: number) => {
      const bytes = Buffer.alloc(400_000, '\n');
      bytes.write(noise(50_000, index).toString('base64'), 20_000);
      return bytes;
    };
    await expectClose(
      filesOf(8, (index) => [`${index}.bin`, noise(400_000)]),
      options,
    );
    await expectClose(
      filesOf(8, (index) => [`${index}.txt`, lookalike(index)]),
      options,
    );
  });

  it('of related genomes', () =>
    expectClose(
      filesOf(20, (index) => [`${index}.fa`, genome(150_000, index)]),
      { sampleBytes: 500_000 },
    ));
});

it('follows the mode of a single file', () =>
  expectClose({ 'a.nii': scan(), 'b.nii': scan(8) }, { modeByPath: { 'lab/a.nii': 'store' } }));

it('counts only what an addition will take', async () => {
  const { source } = await expectClose({ 'old.bin': noise(2_000_000) });
  const addTo = `${source}.cfa`;
  expect((await estimate([source], { addTo })).archiveBytes).toBe(0);

  for (const bytes of [400_000, 3_000_000]) {
    writeTree(source, { [`${bytes}.bin`]: noise(bytes, bytes) });
    const before = statSync(addTo).size;
    const estimated = await estimate([source], { addTo });
    const growth = (await add(addTo, [source])).archiveBytes - before;
    expect(Math.abs(estimated.archiveBytes / growth - 1)).toBeLessThan(0.1);
  }
});
