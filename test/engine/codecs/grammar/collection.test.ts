import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { add, framesOf, pack, verify, withArchive } from '../../../../src/engine/index.js';
import { flipByte, writeTree } from '../../../support/files.js';
import {
  MIB,
  expectRestored,
  filesOf,
  lineage,
  mutated,
  packed,
  randomBases,
  record,
} from '../../../support/genomes.js';

/** The smallest blocks, so that small inputs fill many. */
const SMALL = { memory: 128 * MIB };
const strains = (genomes: string[], first = 0) =>
  filesOf(
    genomes.map((bases, index) => record(`s${first + index}`, bases)),
    first,
  );

describe('a collection of genomes', () => {
  it('gives the same archive on 1, 2 and 7 threads', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1700000000');
    const chromosome = randomBases(3_000_000);
    const long = [0, 1, 2].map((seed) => mutated(chromosome, seed)).join('');
    const files = strains([long, ...[3, 4, 5, 6, 7, 8].map((seed) => mutated(chromosome, seed))]);
    const { source, archive } = await packed(files, { threads: 1 });
    for (const threads of [2, 7]) {
      const other = `${archive}.${threads}`;
      await pack([source], other, { threads, parity: 0 });
      expect(fs.readFileSync(other).equals(fs.readFileSync(archive))).toBe(true);
    }
    vi.unstubAllEnvs();
  });

  it("reports the grammar, and each file's share of new sequence", async () => {
    const first = randomBases(100_000);
    const halfNew = first.slice(0, 50_000) + randomBases(50_000, 1);
    const { report, entries } = await packed(strains([first, halfNew, mutated(first, 1)]));
    const shares = entries.map(({ measures }) => measures.newSequenceShare);
    expect(shares).toEqual([1, expect.closeTo(0.5, 3), expect.closeTo(0, 3)]);
    expect(entries[2]!.frameBytes).toBeLessThan(entries[1]!.frameBytes / 20);

    const { measures } = report;
    expect(measures.grammarNewSymbols).toBeCloseTo(150_000, -2);
    expect(measures.grammarLevels).toBeGreaterThan(5);
    expect(measures.simplifiedRules).toBeLessThan(measures.grammarRules! / 2);
    expect(measures.simplifiedSize).toBeLessThan(measures.grammarSize!);
  });

  it('takes unrelated sequence at about two bits a base', async () => {
    const { bytes } = await packed(strains([1, 2].map((seed) => randomBases(500_000, seed))));
    expect((8 * bytes) / 1_000_000).toBeLessThan(2.03);
  });

  it('seals generations under a small memory budget, which costs size only', async () => {
    const genome = randomBases(3_000_000);
    const files = strains([genome, mutated(genome, 1)]);
    const [ample, small] = [await packed(files), await packed(files, SMALL)];
    expect(ample.report.measures.grammarGenerations).toBe(1);
    expect(small.report.measures.grammarGenerations).toBeGreaterThan(1);
    expect(small.bytes).toBeGreaterThan(1.5 * ample.bytes);
    expect(ample.report.warnings).toEqual([]);
    expect(small.report.warnings).toEqual([expect.stringContaining('232 MiB cannot be met')]);
  });
});

describe('genomes that share blocks', () => {
  const genomes = lineage(8, 200_000);

  async function damageFirstTable(archive: string) {
    const [frame] = await framesOf(archive, 'in/g100.fa');
    const offset = await withArchive(archive, {}, ({ frames }) => {
      return frames.offsetOf(frames.parse(frame!.number).needs[0]!);
    });
    flipByte(archive, offset + 1000);
  }

  it('are all named when a table that they need is damaged', async () => {
    const { archive } = await packed(
      strains([genomes[0]!, randomBases(200_000, 9), genomes[1]!]),
      SMALL,
    );
    await damageFirstTable(archive);
    expect((await verify(archive)).damagedFiles).toEqual(['in/g100.fa', 'in/g102.fa']);
  });

  it('cost about as much when they are added as in one pack', async () => {
    const together = await packed(strains(genomes), SMALL);
    const { source, archive } = await packed(strains(genomes.slice(0, 4)), SMALL);
    for (const index of [4, 6]) {
      writeTree(source, strains(genomes.slice(index, index + 2), index));
      const { entries } = await add(archive, [source], SMALL);
      const added = entries.filter(({ type }) => type === 'file');
      expect(added.map(({ frameBytes }) => frameBytes)).toEqual(
        together.entries
          .slice(index, index + 2)
          .map(({ frameBytes }) => expect.closeTo(frameBytes, -2)),
      );
    }
    await expectRestored(archive, source);
  });

  it('cost little catalog when they are added to many', async () => {
    const many = strains(lineage(210, 2000));
    const some = (from: number, to: number) =>
      Object.fromEntries(Object.entries(many).slice(from, to));
    const { source, archive, bytes } = await packed(some(0, 200));
    const { archiveBytes } = await add(archive, [writeTree(source, some(200, 210))]);
    const hashBytesEach = 2 * 32;
    expect(archiveBytes - bytes).toBeLessThan(100 * hashBytesEach);
  });

  it('are not added against a damaged table', async () => {
    const { source, archive } = await packed(strains(genomes.slice(0, 3)), SMALL);
    await damageFirstTable(archive);
    await add(archive, [writeTree(join(source, '../more'), strains([genomes[3]!]))]);
    const { damagedFiles } = await verify(archive);
    expect(damagedFiles).toEqual(['in/g100.fa', 'in/g101.fa', 'in/g102.fa']);
  });
});
