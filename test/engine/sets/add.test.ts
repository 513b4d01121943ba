import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, extract, info, list, pack } from '../../../src/engine/index.js';
import { flipByte, noise, scratchFolder, writeTree } from '../../support/files.js';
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

const entryAt = async (set: string, path: string, commit?: number) =>
  (await list(set, { paths: [path], commit })).entries[0]!;

describe('adding to a set', () => {
  it('writes new parts, and leaves the old ones as they were', async () => {
    const { set, source } = await packedSet(subjects(4));
    const stamps = () => partsIn(set).map((name) => fs.statSync(join(set, name)).mtimeMs);
    const [before, stamped] = [filesOfSet(set), stamps()];
    writeTree(source, { ...subjects(2, 17 * KIB, 4), big: noise(200 * KIB, 77) });
    const report = await add(set, [source]);
    expect(report).toMatchObject({
      commit: 2,
      files: 19,
      omitted: [],
      set: { partSize: PART_BYTES },
    });
    expect(report.unchanged).toHaveLength(12);
    expect(filesOfSet(set)).toMatchObject({ ...before, '/index.cfi': expect.any(String) });
    expect(stamps().slice(0, stamped.length)).toEqual(stamped);
    const target = scratchFolder();
    await extract(set, target);
    expect(filesOfSet(join(target, 'lab'))).toEqual(filesOfSet(source));
    expect((await info(set, { commit: 1 })).files).toBe(12);

    const added = filesOfSet(set);
    expect((await add(set, [source])).commit).toBe(2);
    expect(filesOfSet(set)).toEqual(added);
  });

  it('takes a changed file only to replace it, and keeps the earlier version', async () => {
    const { set, source } = await packedSet({ ...subjects(3), notes: 'first' });
    writeTree(source, { notes: 'second version' });
    for (let times = 0; times < 2; times++)
      expect(await add(set, [source])).toMatchObject({
        commit: 2,
        omitted: [{ path: 'lab/notes', missing: true }],
      });
    expect((await add(set, [source], { replace: true })).omitted).toEqual([]);
    expect((await info(set)).omitted).toEqual([]);
    expect((await entryAt(set, 'lab/notes')).originalBytes).toBe(14);
    expect((await entryAt(set, 'lab/notes', 1)).originalBytes).toBe(5);
  });

  it.skipIf(process.platform === 'win32')(
    'records permissions that were taken away, and packs nothing again',
    async () => {
      const { set, source, report } = await packedSet(subjects(3));
      for (const path of ['sub-10', 'sub-12/run-0.bin']) fs.chmodSync(join(source, path), 0o700);
      fs.chmodSync(join(source, 'sub-12/run-0.bin'), 0o600);
      expect((await add(set, [source])).frames).toBe(report.frames);
      await expectSetRestores(set, source);
    },
  );

  it.skipIf(process.platform === 'win32')(
    'closes its folder once a source has been closed',
    async () => {
      const { set, source } = await packedSet(subjects(1));
      const modeAfterAdd = async () => (await add(set, [source]), fs.statSync(set).mode & 0o777);
      writeTree(source, { open: 'to all' });
      expect(await modeAfterAdd()).toBe(0o755);
      fs.chmodSync(join(source, 'sub-10/run-0.bin'), 0o640);
      expect(await modeAfterAdd()).toBe(0o750);
      fs.chmodSync(join(source, 'sub-10'), 0o700);
      expect(await modeAfterAdd()).toBe(0o700);
    },
  );

  it('does not call a file unchanged whose part is away', async () => {
    const { set, source, folder } = await packedSet(subjects(4));
    const away = partsIn(set)[0]!;
    fs.renameSync(join(set, away), join(folder, away));
    const report = await add(set, [writeTree(source, { fresh: 'new' })]);
    expect(report.entries.map(({ path }) => path)).toEqual(['lab/fresh']);
    expect(report.unchanged).toHaveLength(6);
    expect(report.omitted).toEqual(
      Array(6).fill({
        path: expect.any(String),
        reason: expect.stringContaining(away),
        missing: true,
      }),
    );
    expect((await info(set)).omitted).toEqual([]);
  });

  it('packs a file again whose copy is damaged', async () => {
    const { set, source } = await packedSet(subjects(4));
    flipByte(join(set, partsIn(set)[1]!), 50 * KIB);
    expect((await add(set, [source])).warnings.join()).toContain('packed again');
    await expectSetRestores(set, source);
  });

  it('is refused where the index is older than the parts', async () => {
    const { set, source } = await packedSet(subjects(1));
    const index = fs.readFileSync(join(set, 'index.cfi'));
    await add(set, [writeTree(source, { second: '2' })]);
    fs.writeFileSync(join(set, 'index.cfi'), index);
    const before = filesOfSet(set);
    await expect(add(set, [source])).rejects.toMatchObject({ kind: 'damage' });
    expect(filesOfSet(set)).toEqual(before);
  });

  it('writes nothing into a folder that is no set, and gives an archive no parts', async () => {
    const { folder, source } = labFor({ a: 'a' });
    await expect(add(source, [source])).rejects.toThrow('not a Coldframe archive');
    expect(fs.readdirSync(source)).toEqual(['a']);
    await pack([source], join(folder, 'one.cfa'));
    await expect(
      add(join(folder, 'one.cfa'), [source], { partSize: PART_BYTES }),
    ).rejects.toMatchObject({ kind: 'usage' });
  });
});
