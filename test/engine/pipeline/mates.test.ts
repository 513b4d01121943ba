import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { openArchive } from '../../../src/engine/archive/open-archive.js';
import {
  cutsBeforeOneFragment,
  withoutMateMarks,
} from '../../../src/engine/formats/reads/mates.js';
import { pack, remove, verify } from '../../../src/engine/index.js';
import { BLOCK_BYTES } from '../../../src/engine/layout/shape.js';
import { Dispatcher } from '../../../src/engine/pipeline/gpu/dispatcher.js';
import { LongReading } from '../../../src/engine/pipeline/read/long-reading.js';
import { overwrite, reproducible, scratchFolder, writeTree } from '../../support/files.js';
import { catText, expectRestored, packed } from '../../support/genomes.js';
import { fastq, sequencingRun } from '../../support/reads.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const run = sequencingRun({ pairs: 1200, genomeBases: 2_000_000 });
const [first = '', second = ''] = [0, 1].map((mate) =>
  fastq(run.filter((_, at) => at % 2 === mate)),
);

/** Most of it is lines between the records, which take little time to code. */
function bulky(mate: number, count: number, bytesOf: (index: number) => number) {
  return Array.from(
    { length: count },
    (_, index) => `@run.${index} ${mate}\nACGT\n+\nIIII\n${'#'.repeat(bytesOf(index))}\n`,
  ).join('');
}

/** Cuts at the same share of each would be megabytes apart. */
const LONG = {
  'a_R1.fastq': bulky(1, 4500, (index) => (index < 2000 ? 3000 : 1500)),
  'a_R2.fastq': bulky(2, 4400, (index) => (index < 2000 ? 1000 : 3000)),
};

function extentsIn(path: string, name: string) {
  const archive = openArchive(path);
  const extents = archive.catalog.find(`in/${name}`)?.content?.extents ?? [];
  archive.close();
  return extents;
}

const framesIn = (path: string, name: string) => extentsIn(path, name).map(([frame]) => frame);

describe('files of mates', () => {
  it.each([
    ['s_S1_L001_R1_001.fastq.gz', 's_S1_L001_I2_001.fastq.gz'],
    ['SRR123_1.fq', 'SRR123_2.fq.gz'],
    ['s_R1_val_1.fq', 's_R2_val_2.fq'],
    ['s_1P.fq', 's_2P.fq'],
    ['s.F.fq', 's.R.fq'],
    ['reads.left.fq', 'reads.right.fq'],
    ['forward/s.fastq', 'reverse/s.fastq'],
  ])('may be named %s and %s', (one, other) => {
    expect(withoutMateMarks(one)).toBe(withoutMateMarks(other));
  });

  it.each([
    ['a space', (index: number, mate: number) => `r${index} ${mate}:N`],
    ['a slash', (index: number, mate: number) => `r${index}/${mate}`],
    ['a dot', (index: number, mate: number) => `SRR1.${index}.${mate} length=2`],
    ['nothing', (index: number) => `r${index}`],
  ])('are cut before one fragment, where %s parts the names', (_, nameOf) => {
    const text = (mate: number, indexes: number[]) =>
      indexes.map((index) => `@${nameOf(index, mate)}\r\nAC\r\n+\r\n@I\r\n`).join('');
    const shared = [5, 6, 7, 8, 9];
    const texts = [text(1, [...shared, 1, 2]), text(2, [...shared, 1, 3, 10, 11, 12])];
    expect(cutsBeforeOneFragment(texts.map((one) => Buffer.from(one)))).toEqual([
      text(1, shared).length,
      text(2, shared).length,
    ]);
  });

  it('gain from each other, plain or gzipped, and other runs stay apart', async () => {
    const apart = await packed({ 'one.fq': first, 'other.fq': second });
    const together = await packed({ 's_1.fq': first, 's_2.fq': second });
    expect((apart.bytes - together.bytes) / 1200).toBeGreaterThan(10);

    const { archive } = await packed({
      's_1.fq.gz': gzipSync(first),
      's_2.fq.gz': gzipSync(second),
      's_3.fq': first.replaceAll('@M01', '@M02'),
    });
    expect(framesIn(archive, 's_1.fq.gz')).toEqual(framesIn(archive, 's_2.fq.gz'));
    expect(framesIn(archive, 's_3.fq')).not.toEqual(framesIn(archive, 's_1.fq.gz'));
  });

  it('are stored once where they are copies, or the same as each other', async () => {
    const pair = { 's_1.fq': first, 's_2.fq': second };
    const once = await packed(pair);
    const copies = { 'copy_1.fq': first, 'copy_2.fq': second, 'z_1.fq.gz': gzipSync(first) };
    const often = await packed({ ...pair, ...copies, 'z_2.fq.gz': gzipSync(second) });
    expect(often.bytes).toBeLessThan(once.bytes + 3000);
    const { archive } = await packed({ 's_1.fq': first, 's_2.fq': first });
    expect(extentsIn(archive, 's_2.fq')).toEqual(extentsIn(archive, 's_1.fq'));
  });
});

describe('long files of mates', () => {
  it('have the same fragments in each frame, which is decoded once for all', async () => {
    const files = { ...LONG, 'a_I1.fastq.gz': gzipSync(bulky(3, 4500, () => 9)) };
    const decode = vi.spyOn(Dispatcher.prototype, 'decode');
    onTestFinished(() => decode.mockRestore());
    const { archive } = await packed(files);
    const frames = framesIn(archive, 'a_R1.fastq');
    expect(frames.length).toBeGreaterThan(2);
    expect(decode.mock.calls.flatMap(([, , wanted]) => wanted.map(([frame]) => frame))).toEqual(
      frames,
    );
    const [ones, others] = Object.entries(LONG).map(([name, text]) => {
      let start = 0;
      return extentsIn(archive, name).map(([, , length]) =>
        /^@run\.\d+ /.exec(text.slice((start += length) - length))?.at(0),
      );
    });
    expect(ones).not.toContain(undefined);
    expect(others).toEqual(ones);
    expect((await catText(archive, 'in/a_R2.fastq')) === LONG['a_R2.fastq']).toBe(true);
  });

  it('give the same bytes on any threads and when resumed, and one can be removed', async () => {
    reproducible();
    const source = writeTree(join(scratchFolder(), 'in'), LONG);
    const [calm, resumed] = [`${source}.calm`, `${source}.cfa`];
    await pack([source], calm, { threads: 1 });
    const storage = watchedStorage((call) => {
      if (call === 'sync') throw systemError('EIO');
    });
    await expect(pack([source], resumed, { storage })).rejects.toThrow();
    await pack([source], resumed, { threads: 5, resume: true });
    expect(fs.readFileSync(resumed).equals(fs.readFileSync(calm))).toBe(true);

    expect((await remove(calm, ['in/a_R1.fastq'])).recoded).toEqual(['in/a_R2.fastq']);
    fs.rmSync(join(source, 'a_R1.fastq'));
    await expectRestored(calm, source);
  });

  it('come back where one ends early, and damage to the rest spares that one', async () => {
    const long = bulky(1, 200, () => BLOCK_BYTES / 80) + second;
    const { archive, bytes } = await packed({ 'a_1.fq': long, 'a_2.fq': bulky(2, 99, () => 9) });
    expect(framesIn(archive, 'a_2.fq').length).toBeLessThan(framesIn(archive, 'a_1.fq').length);
    overwrite(archive, bytes - 20_000, Buffer.alloc(64));
    expect((await verify(archive)).damagedFiles).toEqual(['in/a_1.fq']);
  });

  it.each([
    ['a_R1.fastq', 'read'],
    ['a_R2.fastq', 'finish'],
  ] as const)('leave no trace of what %s held before it changed, at %s', async (name, step) => {
    const source = writeTree(join(scratchFolder(), 'in'), LONG);
    const original = LongReading.prototype[step];
    const spy = vi.spyOn(LongReading.prototype, step);
    spy.mockImplementationOnce(function (this: LongReading, ...parts: unknown[]) {
      fs.truncateSync(join(source, name), 1000);
      return Reflect.apply(original, this, parts);
    });
    onTestFinished(() => spy.mockRestore());
    const { frames, omitted } = await pack([source], `${source}.cfa`, { parity: 0 });
    expect(omitted).toEqual([]);
    await expectRestored(`${source}.cfa`, source);
    const used = Object.keys(LONG).flatMap((one) => framesIn(`${source}.cfa`, one));
    expect(frames).toBe(used.length);
  });
});
