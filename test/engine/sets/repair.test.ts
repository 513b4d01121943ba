import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { reindex, repair } from '../../../src/engine/index.js';
import { QUICK } from '../../support/changed-sets.js';
import { flipByte, overwrite, scratchFolder } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { KIB, filesOfSet, packedSet, partsIn, subjects } from '../../support/sets.js';
import { systemError, watchedStorage } from '../../support/storage.js';

async function threeParts(recipients?: string[]) {
  const { set, folder } = await packedSet(subjects(5), {
    ...QUICK,
    recipients,
    shareSize: 1024 * KIB,
  });
  const parts = partsIn(set).map((name) => join(set, name)) as [string, string, string];
  return {
    set,
    parts,
    index: join(set, 'index.cfi'),
    copy: join(folder, 'mended.cfs'),
    whole: filesOfSet(set),
  };
}

describe('repair of a set', () => {
  it('mends parts and the index without a key, and links the parts that are whole', async () => {
    const { set, parts, index, copy, whole } = await threeParts([
      (await keyPair(scratchFolder())).recipient,
    ]);
    flipByte(parts[0], 20_000);
    fs.truncateSync(parts[1], fs.statSync(parts[1]).size - 500);
    overwrite(index, 0, Buffer.alloc(600));
    const damaged = filesOfSet(set);
    const { key: wrongKey } = await keyPair(scratchFolder());
    const report = await repair(set, copy, wrongKey);
    expect(report).toMatchObject({ ok: true, storedOnly: true, linkedParts: 1 });
    expect(report.mendedParts).toHaveLength(3);
    expect([filesOfSet(copy), filesOfSet(set)]).toEqual([whole, damaged]);
  });

  it('rebuilds a lost index, and copies where it cannot link', async () => {
    const { set, parts, index, copy, whole } = await threeParts();
    overwrite(parts[2], 0, Buffer.alloc(1000));
    fs.rmSync(index);
    const storage = watchedStorage((call) => {
      if (call === 'link') throw systemError('EPERM');
    });
    expect(await repair(set, copy, { ...QUICK, storage })).toMatchObject({
      ok: true,
      files: 15,
      linkedParts: 0,
    });
    expect(filesOfSet(copy)).toEqual(whole);
  });

  it('keeps the mended parts where the index needs a key', async () => {
    const { key, recipient } = await keyPair(scratchFolder());
    const { set, parts, index, copy } = await threeParts([recipient]);
    flipByte(parts[0], 20_000);
    fs.rmSync(index);
    await expect(repair(set, copy, QUICK)).rejects.toThrow('has the mended parts, but no index');
    expect(await reindex(copy, key)).toMatchObject({ files: 15, warnings: [expect.anything()] });
  });

  it('leaves a copy only if it has mended something', async () => {
    const { set, parts, copy } = await threeParts();
    fs.rmSync(parts[1]);
    await expect(repair(set, copy, QUICK)).rejects.toThrow('beyond what can be mended');
    expect([copy, `${copy}.partial`].filter((path) => fs.existsSync(path))).toEqual([]);
    flipByte(parts[0], 20_000);
    const report = await repair(set, copy, QUICK);
    expect(report.parts.map(({ status }) => status)).toEqual(['whole', 'missing', 'whole']);
  });

  it('gives of a part alone the bytes that the index lists', async () => {
    const { set, parts, copy, whole } = await threeParts();
    flipByte(parts[1], 20_000);
    await repair(parts[1], copy, QUICK);
    fs.renameSync(copy, parts[1]);
    expect(filesOfSet(set)).toEqual(whole);
  });
});
