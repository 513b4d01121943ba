import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, extract, info, pack, unfinishedJob } from '../../../src/engine/index.js';
import type { Storage } from '../../../src/engine/store/storage.js';
import { noise, reproducible, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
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
import { systemError, watchedStorage } from '../../support/storage.js';

const OPTIONS = { partSize: 64 * KIB, parity: 0, mode: 'store' } as const;

/** What a folder holds before each call that is no mere write: all that a kill can leave, but for the length of a draft. */
async function momentsOf(folder: string, job: (storage: Storage) => Promise<unknown>) {
  const copies = new Map<string, string>();
  await job(
    watchedStorage((call) => {
      const state = call !== 'write' && fs.existsSync(folder) && JSON.stringify(filesOfSet(folder));
      if (!state || copies.has(state)) return;
      copies.set(state, scratchFolder());
      fs.cpSync(folder, copies.get(state)!, { recursive: true });
    }),
  );
  expect(copies.size).toBeGreaterThan(10);
  return copies.values();
}

function putBack(copy: string, folder: string) {
  fs.rmSync(folder, { recursive: true });
  fs.cpSync(copy, folder, { recursive: true });
}

const afterOnePart = { onEntries: () => Promise.reject(systemError('ENOSPC')) };

describe('a crash', () => {
  it('at any moment of a pack leaves no set, and a job that ends with the same bytes', async () => {
    reproducible();
    const { source, folder } = labFor({ big: noise(70 * KIB), small: 'text' });
    const home = writeTree(join(folder, 'home'), {});
    const set = join(home, 'lab.cfs');
    const moments = await momentsOf(home, (storage) =>
      pack([source], set, { ...OPTIONS, storage }),
    );
    const whole = filesOfSet(home);
    for (const copy of moments) {
      putBack(copy, home);
      if (fs.existsSync(set)) expect(filesOfSet(home)).toEqual(whole);
      await pack([source], set, { ...OPTIONS, resume: true });
      expect(filesOfSet(home)).toEqual(whole);
    }
  });

  it('at any moment of an add leaves the set as before or after, and the next add ends it', async () => {
    const { source, set } = await packedSet({ old: 'first' }, OPTIONS);
    writeTree(source, { big: noise(70 * KIB) });
    let resume = false;
    for (const copy of await momentsOf(set, (storage) => add(set, [source], { storage }))) {
      putBack(copy, set);
      const { entries, failed, damage } = await extract(set, scratchFolder());
      expect([failed, damage]).toEqual([[], []]);
      expect([2, 3]).toContain(entries.length);
      const report = await add(set, [source], { resume: (resume = !resume) });
      expect(report).toMatchObject({ commit: 2, files: 2 });
      expect(fs.readdirSync(set)).toEqual([
        ...report.set!.parts.map(({ name }) => name),
        'index.cfi',
      ]);
    }
  });
});

describe('an interrupted pack of a set', () => {
  it('keeps its parts for a resumed job, which needs no options', async () => {
    const { source, set } = labFor(subjects(6));
    await expect(pack([source], set, { partSize: PART_BYTES, ...afterOnePart })).rejects.toThrow(
      '--resume continues it',
    );
    expect(unfinishedJob(set)).toMatchObject({
      command: 'pack',
      sources: [source],
      options: { partSize: PART_BYTES },
    });
    const saved = filesOfSet(`${set}.partial`)[`/${partsIn(`${set}.partial`)[0]}`];
    expect((await pack([source], set, { resume: true })).entries).toHaveLength(25);
    expect(Object.values(filesOfSet(set))).toContain(saved);
    await expectSetRestores(set, source);
  });

  it('is discarded by another job only with force', async () => {
    const { source, set } = labFor(subjects(6));
    await expect(pack([source], set, { partSize: PART_BYTES, ...afterOnePart })).rejects.toThrow();
    const other = [join(source, 'sub-10')];
    await expect(pack(other, set, { partSize: PART_BYTES })).rejects.toThrow("another job's work");
    expect(partsIn(`${set}.partial`)).toHaveLength(1);
    await pack(other, set, { partSize: PART_BYTES, force: true });
    expect(partsIn(set)).toHaveLength(1);
  });

  it('stays encrypted, and needs its key to go on', async () => {
    const { source, set, folder } = labFor(subjects(4));
    const { recipient, key } = await keyPair(folder);
    await expect(
      pack([source], set, { partSize: PART_BYTES, recipients: [recipient], ...afterOnePart }),
    ).rejects.toThrow();
    expect(unfinishedJob(set)).toMatchObject({ locked: true, sources: [] });
    await expect(pack([source], set, { resume: true })).rejects.toThrow('is encrypted');
    await pack([source], set, { resume: true, ...key });
    expect((await info(set, key)).encrypted).toBe(true);
    await expectSetRestores(set, source, key);
  });

  it('refuses a second writer', async () => {
    const { source, set } = labFor(subjects(1));
    let refusal: unknown;
    const onEntries = async () => {
      refusal = await pack([source], set, { partSize: PART_BYTES, force: true }).catch(
        (error: unknown) => error,
      );
    };
    await pack([source], set, { partSize: PART_BYTES, onEntries });
    expect(String(refusal)).toContain('Another job is writing');
    await expectSetRestores(set, source);
  });
});
