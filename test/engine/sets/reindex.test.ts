import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, reindex, unfinishedJob, verify } from '../../../src/engine/index.js';
import { noise, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { KIB, filesOfSet, packedSet, partsIn, subjects } from '../../support/sets.js';
import { systemError } from '../../support/storage.js';

const OPTIONS = { mode: 'store', threads: 1 } as const;

/** Three commits, with a file in pieces, a name that was left out, and new permissions. */
async function grownSet() {
  const files = { ...subjects(3), big: noise(200 * KIB, 99), 'x.tmp': '' };
  const lab = await packedSet(files, { ...OPTIONS, exclude: ['*.tmp'] });
  const { source, set } = lab;
  await add(set, [writeTree(source, subjects(1, 1000, 5))], OPTIONS);
  fs.chmodSync(join(source, 'big'), 0o400);
  await add(set, [writeTree(source, { note: 'text' })], OPTIONS);
  return { ...lab, index: join(set, 'index.cfi'), parts: partsIn(set) };
}

describe('reindex', () => {
  it('gives the same bytes, among foreign, copied and renamed parts', async () => {
    const { set, index, parts } = await grownSet();
    const whole = filesOfSet(set);
    const other = await packedSet({ other: 'text' }, OPTIONS);
    const [foreign] = partsIn(other.set) as [string];
    fs.copyFileSync(join(other.set, foreign), join(set, foreign));
    fs.copyFileSync(join(set, parts[0]!), join(set, 'copy.cfa'));
    fs.renameSync(join(set, parts[1]!), join(set, 'TAPE0001.DAT'));
    fs.writeFileSync(index, 'overwritten');
    expect(await reindex(set)).toMatchObject({
      commit: 3,
      lacking: [],
      passedOver: [
        { name: foreign, kind: 'foreign' },
        { name: 'copy.cfa', kind: 'copy' },
      ],
      renamed: [{ found: 'TAPE0001.DAT', name: parts[1] }],
    });
    for (const name of [foreign, 'copy.cfa']) fs.rmSync(join(set, name));
    expect(filesOfSet(set)).toEqual(whole);
  });

  it('notices any missing part, but for the last commit of a set without an index', async () => {
    const { set, folder, index, parts } = await grownSet();
    const saved = fs.readFileSync(index);
    for (const name of parts) {
      fs.renameSync(join(set, name), join(folder, name));
      await expect(reindex(set)).rejects.toThrow(`Part ${name} is missing`);
      expect(fs.readFileSync(index)).toEqual(saved);
      fs.rmSync(index);
      if (name !== parts.at(-1))
        await expect(reindex(set)).rejects.toThrow(`Part ${name.slice(0, 11)}-*.cfa is missing`);
      fs.writeFileSync(index, saved);
      fs.renameSync(join(folder, name), join(set, name));
    }
  });

  it('records with force what is lacking, until the parts are back', async () => {
    const { set, folder, index, report } = await grownSet();
    const whole = filesOfSet(set);
    const name = report.entries.find(({ path }) => path === 'lab/big')!.parts![0]!;
    const inPart = report.entries
      .filter(({ parts }) => parts?.includes(name))
      .map(({ path }) => path);
    fs.renameSync(join(set, name), join(folder, name));
    const missing = async () =>
      (await reindex(set, { force: true })).omitted
        .filter((one) => one.missing)
        .map(({ path }) => path);
    expect(await missing()).toEqual(inPart);
    fs.rmSync(index);
    expect(await missing()).toEqual([`${name.slice(0, 11)}-*.cfa`, 'lab/big']);
    fs.renameSync(join(folder, name), join(set, name));
    await reindex(set);
    expect(filesOfSet(set)).toEqual(whole);
  });

  it("leaves an interrupted add's work to be resumed, in an encrypted set", async () => {
    const { key, recipient } = await keyPair((await packedSet({})).folder);
    const { set, source } = await packedSet(
      { old: 'text' },
      { ...OPTIONS, recipients: [recipient] },
    );
    writeTree(source, subjects(3));
    const onEntries = () => Promise.reject(systemError('ENOSPC'));
    await expect(add(set, [source], { ...key, onEntries })).rejects.toThrow('--resume');
    fs.rmSync(join(set, 'index.cfi'));
    await expect(reindex(set)).rejects.toThrow('is encrypted');
    expect(await reindex(set, key)).toMatchObject({
      files: 1,
      passedOver: [{ kind: 'unfinished' }],
    });
    expect(unfinishedJob(set, key)).toMatchObject({ command: 'add' });
    await add(set, [source], { ...key, resume: true });
    expect((await verify(set, { ...key, against: [source] })).ok).toBe(true);
  });
});
