import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, extract, framesOf, list, pack, remove, verify } from '../../../src/engine/index.js';
import { noise, reproducible, scratchFolder, writeTree } from '../../support/files.js';
import { smallEdf } from '../../support/format-files.js';
import { ONE_THREAD } from '../../support/protected.js';
import { systemError, watchedStorage } from '../../support/storage.js';

const named = (count: number, make: (index: number) => Uint8Array | string, prefix = 'f') =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`${prefix}${100 + index}`, make(index)]),
  );

async function packed(files: Record<string, Uint8Array | string>) {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'lab'), files);
  const archive = join(folder, 'a.cfa');
  await pack([source], archive);
  return { folder, source, archive };
}

/** Where each file's last frame ends. */
async function endsOf(archive: string) {
  const ends = new Map<string, number>();
  for (const { path, type } of (await list(archive)).entries) {
    const frames = type === 'file' ? await framesOf(archive, path) : undefined;
    if (frames) ends.set(path, Math.max(0, ...frames.map((one) => one.offset + one.frameBytes)));
  }
  return ends;
}

async function restoredFrom(copy: string, folder: string) {
  const target = scratchFolder();
  const { entries, damage } = await extract(copy, target, ONE_THREAD);
  expect(damage).not.toEqual([]);
  const files = entries.filter(({ type }) => type === 'file').map(({ path }) => path);
  for (const path of files) {
    expect(fs.readFileSync(join(target, path)).equals(fs.readFileSync(join(folder, path)))).toBe(
      true,
    );
  }
  return files;
}

async function expectWholeFilesBack(archive: string, folder: string, shares: number[]) {
  const [bytes, ends] = [fs.readFileSync(archive), await endsOf(archive)];
  for (const cut of shares.map((share) => Math.floor(share * bytes.length))) {
    fs.writeFileSync(`${archive}.cut`, bytes.subarray(0, cut));
    const before = [...ends].filter(([, end]) => end <= cut).map(([path]) => path);
    expect(await restoredFrom(`${archive}.cut`, folder), `cut at ${cut}`).toEqual(before);
  }
}

describe('a copy that is cut', () => {
  it('gives back every file that lies whole before the cut', async () => {
    const { folder, archive } = await packed({
      ...named(24, (index) => noise(280_000, index)),
      empty: '',
    });
    await expectWholeFilesBack(archive, folder, [0.01, 0.05, 0.3, 0.5, 0.77, 0.9]);
  });

  it('does so in a later commit, and after a removal', async () => {
    const { folder, source, archive } = await packed({ first: 'first', gone: 'gone' });
    await add(archive, [
      writeTree(
        source,
        named(16, (index) => noise(280_000, index)),
      ),
    ]);
    await expectWholeFilesBack(archive, folder, [0.2, 0.6]);
    await remove(archive, ['lab/gone']);
    await expectWholeFilesBack(archive, folder, [0.2, 0.6]);
  });

  it('does not lose every recording to one shared frame of headers at the end', async () => {
    const recording = (index: number) => {
      const bytes = Buffer.concat([smallEdf(), noise(700_000, index)]);
      bytes.write('-1      ', 236);
      return bytes;
    };
    const { folder, archive } = await packed(named(40, recording));
    fs.truncateSync(archive, Math.floor(0.9 * fs.statSync(archive).size));
    expect((await restoredFrom(archive, folder)).length).toBeGreaterThanOrEqual(32);
  });

  it('is never added to, or called whole', async () => {
    const { source, archive } = await packed(named(12, (index) => noise(280_000, index)));
    fs.truncateSync(archive, 1_000_000);
    await expect(add(archive, [source])).rejects.toMatchObject({ kind: 'damage' });
    expect(await verify(archive)).toMatchObject({ ok: false, protection: { mendable: false } });
  });
});

it("gives back the files in a failed job's .partial", async () => {
  const folder = scratchFolder();
  const source = writeTree(
    join(folder, 'lab'),
    named(24, (index) => noise(280_000, index)),
  );
  const partial = join(folder, 'a.cfa.partial');
  const storage = watchedStorage((call) => {
    if (call === 'write' && fs.statSync(partial).size > 3_000_000) throw systemError('ENOSPC');
  });
  await expect(pack([source], join(folder, 'a.cfa'), { storage })).rejects.toThrow('no space');
  expect((await restoredFrom(partial, folder)).length).toBeGreaterThanOrEqual(9);
});

it('writes the same running catalog on any number of threads, duplicates and all', async () => {
  reproducible();
  const folder = scratchFolder();
  const source = writeTree(
    join(folder, 'lab'),
    named(60, (index) => noise([280_000, 0, 900][index % 3]!, index % 42)),
  );
  const made = async (threads: number) => {
    await pack([source], join(folder, `${threads}.cfa`), { threads });
    return fs.readFileSync(join(folder, `${threads}.cfa`));
  };
  expect((await made(1)).equals(await made(6))).toBe(true);
});
