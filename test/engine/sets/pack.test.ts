import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  cat,
  extract,
  info,
  list,
  pack,
  verify,
  type Progress,
} from '../../../src/engine/index.js';
import { rangesOver } from '../../../src/engine/pipeline/sets/part-summary.js';
import { syntheticCt } from '../../../src/engine/samples/ct.js';
import { syntheticEeg } from '../../../src/engine/samples/eeg.js';
import { noise, reproducible, scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { mutated, randomBases, record } from '../../support/genomes.js';
import { PATIENT, keyPair } from '../../support/keys.js';
import { needs } from '../../support/platform.js';
import {
  KIB,
  PART_BYTES,
  expectSetRestores,
  filesOfSet,
  labFor,
  packedSet,
  partsIn,
  subjects,
} from '../../support/sets.js';
import { addOddities } from '../../support/trees.js';

const largestPart = (set: string) =>
  Math.max(...partsIn(set).map((name) => fs.statSync(join(set, name)).size));

async function partsByFolder(set: string) {
  const parts = new Map<string, Set<string>>();
  for (const entry of (await list(set)).entries.filter(({ type }) => type === 'file')) {
    const folder = entry.path.split('/')[1]!;
    parts.set(folder, new Set([...(parts.get(folder) ?? []), ...entry.parts]));
  }
  return parts;
}

describe('a set', () => {
  it('keeps each subject in one part, and fills its parts', async () => {
    const { set, source, report } = await packedSet(subjects(8));
    expect(fs.readdirSync(set)).toEqual([...partsIn(set), 'index.cfi']);
    expect(partsIn(set)).toHaveLength(4);
    expect(largestPart(set)).toBeLessThanOrEqual(PART_BYTES);
    expect([...(await partsByFolder(set)).values()].map(({ size }) => size)).toEqual(
      Array(8).fill(1),
    );
    expect(report.entries.map(({ path, parts }) => [path, parts])).toEqual(
      (await list(set)).entries.map(({ path, parts }) => [path, parts]),
    );
    await expectSetRestores(set, source);
  });

  it('has parts that verify and restore alone, into folders as private as they were', async () => {
    const { set, source } = labFor(subjects(4));
    fs.chmodSync(source, 0o750);
    const { set: facts } = await pack([source], set, { partSize: PART_BYTES });
    const target = scratchFolder();
    for (const { name, digest } of facts!.parts.toReversed()) {
      expect(await verify(join(set, name))).toMatchObject({ ok: true, digest });
      await extract(join(set, name), target);
      if (process.platform !== 'win32')
        expect(fs.statSync(join(target, 'lab')).mode & 0o777).toBe(0o750);
    }
    expect(filesOfSet(join(target, 'lab'))).toEqual(filesOfSet(source));
  });

  it.skipIf(process.platform === 'win32')(
    'keeps links, odd names and hard links across parts',
    async () => {
      const { set, source } = labFor(subjects(4));
      addOddities(source);
      const { omitted } = await pack([source], set, { partSize: PART_BYTES, exclude: ['nothing'] });
      expect(omitted.map(({ path }) => path)).toEqual(['lab/dangling']);
      const target = scratchFolder();
      await extract(set, target);
      expect(snapshot(join(target, 'lab'))).toEqual(snapshot(source));
      expect(fs.statSync(join(target, 'lab/twin')).nlink).toBe(2);
    },
  );

  it('spreads a large file over parts, in pieces that join up', async () => {
    const big = noise(400 * KIB);
    const { set, source, report } = await packedSet({
      big,
      'big.piece-00001': 'a name in the way',
      z: 'last',
    });
    const { parts } = report.entries.find(({ path }) => path === 'lab/big')!;
    expect(parts).toHaveLength(4);
    expect(largestPart(set)).toBeLessThanOrEqual(PART_BYTES);
    await expectSetRestores(set, source);

    const target = scratchFolder();
    const pieces = [];
    for (const name of parts) {
      await extract(join(set, name), target);
      const { entry } = (await info(join(set, name))).partOf!.pieces[0]!;
      pieces.push(fs.readFileSync(join(target, entry)));
    }
    expect(Buffer.concat(pieces).equals(big)).toBe(true);
    expect(fs.existsSync(join(target, 'lab/big'))).toBe(false);

    const read: Buffer[] = [];
    const range = { start: 100 * KIB, end: 300 * KIB };
    await cat(set, 'lab/big', (bytes) => void read.push(Buffer.from(bytes)), { range });
    expect(Buffer.concat(read).equals(big.subarray(range.start, range.end))).toBe(true);
  });

  it('cuts a recording between its records, so that each piece is still modelled', async () => {
    const { folder, source, set } = labFor({ 'night.edf': syntheticEeg(1) });
    const whole = await pack([source], join(folder, 'one.cfa'), { parity: 0 });
    const partSize = Math.ceil(whole.archiveBytes / 2);
    const report = await pack([source], set, { parity: 0, partSize });
    expect(report.entries[1]).toMatchObject({ mode: 'waveform', parts: partsIn(set) });
    expect(partsIn(set)).toHaveLength(3);
    expect(report.archiveBytes).toBeLessThan(1.1 * whole.archiveBytes);
    await expectSetRestores(set, source);
  });

  it('keeps a file whole that is larger than a part only before it is coded', async () => {
    const text = Buffer.from(record('chromosome', randomBases(300 * KIB)));
    const { set, source, report } = await packedSet({
      zeros: Buffer.alloc(2000 * KIB),
      'genome.fa.gz': gzipSync(text, { level: 0 }),
    });
    expect(report.entries.map(({ parts }) => parts.length)).toEqual([1, 1, 1]);
    for (const name of partsIn(set))
      expect((await info(join(set, name))).partOf!.pieces).toEqual([]);
    await expectSetRestores(set, source);
  });

  it('follows a file whose data stops compressing half way', async () => {
    const mixed = Buffer.concat([
      Buffer.alloc(3000 * KIB),
      noise(300 * KIB),
      Buffer.alloc(3000 * KIB),
    ]);
    const { set, source } = await packedSet({ mixed });
    expect(largestPart(set)).toBeLessThanOrEqual(PART_BYTES);
    expect(partsIn(set).length).toBeLessThan(10);
    await expectSetRestores(set, source);
  });

  it('puts related genomes into one part, wherever they lie', async () => {
    const species = [1, 2, 3].map((seed) => randomBases(300 * KIB, seed));
    const strains = Array.from({ length: 9 }, (_, at) => [
      `sub-${10 + at}/strain.fasta`,
      record(`strain ${at}`, mutated(species[at % 3]!, at)),
    ]);
    const { set, source, report } = await packedSet({
      ...subjects(9),
      ...Object.fromEntries(strains),
    });
    const parts = report.entries
      .filter(({ kind }) => kind === 'genome')
      .map((entry) => entry.parts.join());
    expect(new Set(parts).size).toBe(3);
    expect(parts).toEqual(parts.map((_, at) => parts[at % 3]));
    await expectSetRestores(set, source);
  });

  it('keeps one number for a series that lies in several shares', async () => {
    const slices = syntheticCt(1)
      .slice(0, 4)
      .map((slice, at) => [`ct/${at}.dcm`, slice]);
    const { report } = await packedSet(Object.fromEntries(slices), { shareSize: 400 * KIB });
    const files = report.entries.filter(({ type }) => type === 'file');
    expect(new Set(files.map(({ parts }) => parts[0]!.slice(0, 8))).size).toBe(4);
    expect(files.map(({ series }) => series)).toEqual(Array(4).fill(expect.any(Number)));
    expect(new Set(files.map(({ series }) => series)).size).toBe(1);
  });

  it('says that an index of which nothing is left can be rebuilt', async () => {
    const { set } = await packedSet({ a: 'a' });
    fs.writeFileSync(join(set, 'index.cfi'), '');
    await expect(list(set)).rejects.toMatchObject({
      kind: 'damage',
      message: expect.stringContaining('reindex'),
    });
  });

  it('never exceeds its part size, and loses nothing', async () => {
    const file = fc.tuple(
      fc.nat(5),
      fc.constantFrom(0, 100, 9 * KIB, 50 * KIB, 150 * KIB),
      fc.boolean(),
    );
    const parity = fc.constantFrom(0, 5, 50);
    await fc.assert(
      fc.asyncProperty(fc.array(file, { maxLength: 8 }), parity, async (files, parity) => {
        const tree = files.map(([folder, size, isNoise], at) => [
          `${folder % 2}/${folder}/${at}`,
          isNoise ? noise(size, at) : Buffer.alloc(size, at),
        ]);
        const { set, source } = await packedSet(Object.fromEntries(tree), {
          partSize: 64 * KIB,
          parity,
        });
        expect(largestPart(set)).toBeLessThanOrEqual(64 * KIB);
        await expectSetRestores(set, source);
      }),
      { numRuns: 8 },
    );
  });

  it('makes room for names that do not compress', async () => {
    const names = Array.from({ length: 300 }, (_, at) => noise(90, at).toString('hex'));
    const { set, source } = await packedSet(Object.fromEntries(names.map((name) => [name, ''])), {
      partSize: 64 * KIB,
    });
    expect(largestPart(set)).toBeLessThanOrEqual(64 * KIB);
    await expectSetRestores(set, source);
  });

  it('is the same on any number of threads, and from a copy of its sources', async () => {
    reproducible();
    const files = { ...subjects(5), big: noise(300 * KIB, 99) };
    const made = [];
    for (const threads of [1, 2]) {
      const { source, set } = labFor(files);
      for (const path of ['', ...fs.readdirSync(source, { recursive: true })])
        fs.utimesSync(join(source, String(path)), 5, 5);
      await pack([source], set, { partSize: PART_BYTES, threads });
      made.push(filesOfSet(set));
    }
    expect(made[1]).toEqual(made[0]);
  });

  it('shows no name without its key, even while it is written', async () => {
    const { folder, source, set } = labFor({
      [`${PATIENT}/a`]: noise(200 * KIB),
      [`${PATIENT}/b`]: PATIENT,
    });
    const { recipient, key } = await keyPair(folder);
    const { zstdExpand } = await import('../../../src/engine/codecs/zstd/encoder.js');
    let looks = 0;
    const onEntries = () => {
      const work = `${set}.partial`;
      for (const path of fs
        .readdirSync(work, { recursive: true })
        .map((name) => join(work, String(name)))) {
        if (!fs.statSync(path).isFile() || fs.statSync(path).size === 0) continue;
        const bytes = fs.readFileSync(path);
        expect(bytes.includes(PATIENT)).toBe(false);
        if (path.endsWith('.cfa') || path.endsWith('claim')) continue;
        expect(() => zstdExpand(bytes.subarray(9, -16), 1e6)).toThrow();
        looks++;
      }
    };
    await pack([source], set, {
      partSize: PART_BYTES,
      recipients: [recipient],
      mode: 'store',
      onEntries,
    });
    expect(looks).toBeGreaterThan(2);
    await expect(list(set)).rejects.toThrow('is encrypted');
    await expectSetRestores(set, source, key);
    expect((await verify(join(set, partsIn(set)[0]!), key)).ok).toBe(true);
  });

  it('keeps a gzip file by its content, unless that name is taken or a link leads to it', async () => {
    const zipped = (text: string) => gzipSync(text.repeat(100));
    const { source, set } = labFor({
      ...subjects(4),
      'a.txt.gz': zipped('a'),
      'b.txt.gz': zipped('b'),
    });
    needs('links');
    fs.symlinkSync('b.txt.gz', join(source, 'z'));
    const options = { partSize: PART_BYTES, gzip: 'content', force: true } as const;
    const { entries } = await pack([source], set, options);
    expect(entries.slice(1, 3).map(({ path }) => path)).toEqual(['lab/a.txt', 'lab/b.txt.gz']);
    writeTree(source, { 'a.txt': 'taken' });
    await expect(pack([source], set, options)).rejects.toThrow(
      'would both be restored as lab/a.txt',
    );
    expect(fs.existsSync(`${set}.partial`)).toBe(false);
  });

  it('tells of one progress for the whole job', async () => {
    const seen: Progress[] = [];
    const { report } = await packedSet(subjects(12), {
      onProgress: (progress) => seen.push(progress),
    });
    const packing = seen.filter(({ stage }) => stage === 'packing');
    expect(new Set(packing.map(({ totalBytes }) => totalBytes))).toEqual(
      new Set([report.originalBytes]),
    );
    const done = packing.map(({ doneBytes }) => doneBytes);
    expect(done).toEqual(done.toSorted((a, b) => a - b));
    expect(done.at(-1)).toBeGreaterThan(0.8 * report.originalBytes);
  });
});

describe("a set's name", () => {
  it('is taken from an earlier set only by force, which keeps what else lies there', async () => {
    const { set, source } = await packedSet(subjects(3));
    await expect(pack([source], `${set}/`, { partSize: PART_BYTES })).rejects.toThrow(
      'already exists',
    );
    writeTree(set, { 'README.txt': 'mine' });
    writeTree(source, { more: 'data' });
    const report = await pack([source], set, { partSize: PART_BYTES, force: true });
    expect(fs.readdirSync(set).sort()).toEqual([
      ...report.set!.parts.map(({ name }) => name),
      'README.txt',
      'index.cfi',
    ]);
    await expectSetRestores(set, source);
  });

  it('is never taken from a folder of other things', async () => {
    const { folder, source } = labFor({ a: 'a' });
    const other = writeTree(join(folder, 'other'), { 'thesis.cfa': 'precious' });
    await expect(pack([source], other, { partSize: PART_BYTES, force: true })).rejects.toThrow(
      'not the folder of a set',
    );
    fs.renameSync(other, `${other}.partial`);
    await expect(pack([source], other, { partSize: PART_BYTES, force: true })).rejects.toThrow(
      'is in the way',
    );
    expect(fs.readdirSync(`${other}.partial`)).toEqual(['thesis.cfa']);
  });

  it('may lie inside the source, which is warned of', async () => {
    const { source } = labFor(subjects(3));
    const report = await pack([source], join(source, 'own.cfs'), { partSize: PART_BYTES });
    expect(report.files).toBe(9);
    expect(report.omitted.filter(({ missing }) => missing)).toEqual([]);
    expect(report.warnings.join()).toContain('lies inside');
  });
});

it("keeps a part's row in the index short, however many names it leaves out", () => {
  const paths = Array.from({ length: 500 }, (_, at) => `${'folder/'.repeat(15)}${1000 + at}`);
  const ranges = rangesOver(paths).map((range) => range.map((end) => Buffer.from(end).toString()));
  expect(ranges.flat().join('').length).toBeLessThanOrEqual(1024);
  expect(
    paths.filter((path) => !ranges.some(([from, to]) => from! <= path && path <= to!)),
  ).toEqual([]);
});
