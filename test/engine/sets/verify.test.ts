import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import {
  allPartsOf,
  verifyUnit,
  verifyUnitsOf,
} from '../../../src/engine/commands/verify/set/units.js';
import { joinVerification } from '../../../src/engine/commands/verify/set/verify-set.js';
import {
  add,
  list,
  pack,
  verify,
  verifyMany,
  type FileReport,
  type VerifyReport,
} from '../../../src/engine/index.js';
import { runJob } from '../../../src/engine/pipeline/job.js';
import { flipByte, noise, overwrite, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { KIB, PART_BYTES, labFor, packedSet, partsIn, subjects } from '../../support/sets.js';

const LAB = { ...subjects(4), 'sub-10/empty': '', 'wide.bin': noise(300 * KIB, 99) };
const WIDE = 'lab/wide.bin';

const faulty = ({ parts }: VerifyReport) =>
  Object.fromEntries(
    parts.flatMap(({ name, status }) => (status === 'whole' ? [] : [[name, status]])),
  );

async function filesIn(set: string, part: string) {
  const { entries } = await list(set);
  return entries
    .filter((one) => one.originalBytes > 0 && one.parts.includes(part))
    .map(({ path }) => path);
}

describe('verify of a set', () => {
  test('checks every part and file, of any commit, and compares with the sources', async () => {
    const { set, source, report: packed } = await packedSet(LAB);
    writeTree(source, { 'sub-10/run-0.bin': 'changed', 'sub-20/new.bin': 'new' });
    fs.chmodSync(join(source, 'sub-11/run-0.bin'), 0o600);
    await add(set, [source], { replace: true });
    const report = await verify(set, { against: [source] });
    expect(report).toMatchObject({ ok: true, damage: [], protection: { mendable: null } });
    expect(report.differences?.identical).toBe(report.files);
    expect(report.parts.map(({ name }) => name)).toEqual(partsIn(set));
    expect(faulty(report)).toEqual({});
    expect(report.entries.map((one) => ({ ...one, recoveryMs: null, check: 'unchecked' }))).toEqual(
      (await list(set)).entries,
    );
    expect(report.entries.every(({ check }) => check === 'identical')).toBe(true);

    const first = await verify(set, { commit: 1, expectDigest: packed.digest, against: [source] });
    expect(first).toMatchObject({ damage: [], expected: { commit: 1 } });
    expect(first.differences).toMatchObject({
      changed: ['lab/sub-10/run-0.bin'],
      added: ['lab/sub-20', 'lab/sub-20/new.bin'],
    });
    expect((await verifyMany([set, join(set, partsIn(set)[0]!)])).ok).toBe(true);
  });

  test('a missing part costs its own files, and those that span it', async () => {
    const { set } = await packedSet(LAB);
    for (const part of partsIn(set)) {
      fs.renameSync(join(set, part), `${set}.away`);
      const report = await verify(set);
      expect(faulty(report)).toEqual({ [part]: 'missing' });
      expect(report.damagedFiles).toEqual(await filesIn(set, part));
      expect(report).toMatchObject({
        ok: false,
        damage: [{ part }],
        protection: { mendable: false },
      });
      expect(report.entries.length).toBe(report.files + report.folders);
      fs.renameSync(`${set}.away`, join(set, part));
    }
  });

  test('tells foreign, outdated and stray parts apart', async () => {
    const [{ set, source }, other] = [await packedSet(LAB), await packedSet(subjects(1, KIB))];
    const [first, second, third] = partsIn(set) as [string, string, string];
    const lost = [
      ...new Set(
        (await Promise.all([first, second, third].map((part) => filesIn(set, part)))).flat(),
      ),
    ].sort();
    writeTree(source, { later: 'later' });
    fs.cpSync(set, `${set}.copy`, { recursive: true });
    await add(`${set}.copy`, [source]);
    fs.copyFileSync(join(`${set}.copy`, partsIn(`${set}.copy`).at(-1)!), join(set, first));
    fs.copyFileSync(join(other.set, partsIn(other.set)[0]!), join(set, second));
    fs.writeFileSync(join(set, third), '<Error>NoSuchKey</Error>');
    fs.writeFileSync(join(set, 'extra.cfa'), '');
    const report = await verify(set);
    expect(faulty(report)).toEqual({
      [first]: 'outdated',
      [second]: 'foreign',
      [third]: 'foreign',
      'extra.cfa': 'stray',
    });
    expect(report.damagedFiles).toEqual(lost);
  });

  test('a stray part is damage that costs no file', async () => {
    const { set } = await packedSet(subjects(1, KIB));
    fs.copyFileSync(join(set, partsIn(set)[0]!), join(set, 'copy.cfa'));
    expect(await verify(set)).toMatchObject({
      ok: false,
      damage: [{ part: 'copy.cfa' }],
      damagedFiles: [],
      protection: { mendable: true },
    });
  });

  test('an index that lists a file otherwise than its part does is damaged', async () => {
    const { set } = await packedSet(subjects(1, KIB));
    const path = 'lab/sub-10/run-1.bin';
    const [result] = await runJob({}, {}, (job) =>
      withArchive(set, {}, async (index) => {
        // The page stays in the cache, so the change shows to whoever reads on.
        index.file(path).content.extents = index.file('lab/sub-10/run-0.bin').content.extents;
        const results = await verifyUnit(index, verifyUnitsOf(index, {})[0]!, {}, job);
        const { damage, protection } = await joinVerification(index, results, {}, job);
        expect([damage.length, protection.mendable]).toEqual([1, false]);
        return results;
      }),
    );
    expect(result).toMatchObject({ status: 'whole', disputed: path });
  });

  test('says what repair can mend, in a part and in the index', async () => {
    const { set } = await packedSet(LAB);
    const [first, second] = partsIn(set) as [string, string];
    flipByte(join(set, first), 5000);
    flipByte(join(set, 'index.cfi'), 200);
    fs.appendFileSync(join(set, second), 'more');
    const report = await verify(set);
    expect(faulty(report)).toEqual({ [first]: 'damaged', [second]: 'damaged' });
    expect(report.damage.map(({ part }) => part)).toEqual([undefined, first, second]);
    expect(report.damagedFiles.length).toBeGreaterThan(0);
    expect(report.protection.mendable).toBe(true);
    overwrite(join(set, first), 5000, Buffer.alloc(40 * KIB));
    expect((await verify(set)).protection).toMatchObject({ mendable: false, repairable: true });
  });

  test('a selection needs only its parts', async () => {
    const { set } = await packedSet(LAB);
    const include = ['sub-13'];
    const { entries } = await list(set, { include });
    const needed = new Set(entries.flatMap(({ parts }) => parts));
    for (const part of partsIn(set)) if (!needed.has(part)) fs.rmSync(join(set, part));
    const report = await verify(set, { include });
    expect(report.ok).toBe(true);
    expect(report.entries.map(({ path }) => path)).toEqual(entries.map(({ path }) => path));
    expect((await verify(set, { include: ['wide.bin'] })).damagedFiles).toEqual([WIDE]);
  });

  test('checks the stored bytes of an encrypted set without its key', async () => {
    const { folder, source, set } = labFor(LAB);
    const { key } = await keyPair(folder);
    await pack([source], set, { partSize: PART_BYTES, ...key });
    expect((await verify(set, { ...key, against: [source] })).ok).toBe(true);
    expect(await verify(set, { storedOnly: true })).toMatchObject({ ok: true, encrypted: true });
    const [first, second, third] = partsIn(set) as [string, string, string];
    flipByte(join(set, first), 5000);
    fs.rmSync(join(set, second));
    await pack([source], `${set}.cfa`, key);
    fs.renameSync(`${set}.cfa`, join(set, third));
    const expected = { [first]: 'damaged', [second]: 'missing', [third]: 'foreign' };
    expect(faulty(await verify(set, { storedOnly: true }))).toEqual(expected);
    expect(faulty(await verify(set, key))).toEqual(expected);
  });

  test('units of one part each, in reverse and through JSON, join into the same report', async () => {
    const { set } = await packedSet(LAB);
    flipByte(join(set, partsIn(set)[0]!), 5000);
    const entries: FileReport[] = [];
    const whole = await verify(set, { onEntries: (some) => void entries.push(...some) });
    expect([whole.entries.length, entries.length]).toEqual([0, whole.files + whole.folders]);
    const joined = await runJob({}, {}, (job) =>
      withArchive(set, {}, async (index) => {
        const results = [];
        for (const { name, bytes, files } of allPartsOf(index).toReversed())
          results.push(...(await verifyUnit(index, { parts: [name], bytes, files }, {}, job)));
        return joinVerification(index, JSON.parse(JSON.stringify(results)), {}, job);
      }),
    );
    const { parts, damage, damagedFiles, protection } = whole;
    expect(joined).toMatchObject({ parts, damage, damagedFiles, protection });
  });

  test('a resumed pack of a finished set verifies it, and hands over its entries', async () => {
    const { set, source, report } = await packedSet(LAB);
    const entries: FileReport[] = [];
    await pack([source], set, {
      partSize: PART_BYTES,
      resume: true,
      onEntries: (some) => void entries.push(...some),
    });
    expect(entries.map(({ path }) => path)).toEqual(report.entries.map(({ path }) => path));
  });
});
