// What the user is told before saved work goes, and that nothing else goes with it.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, pack, type AddOptions } from '../../src/engine/index.js';
import { noise, snapshot, writeTree } from '../support/files.js';
import { savedIndex } from '../support/mixed-up-sets.js';
import { PART_BYTES } from '../support/sets.js';
import { watchedStorage } from '../support/storage.js';
import { planOf, session } from './session.js';

test.each([
  [false, undefined],
  [false, PART_BYTES],
  [true, undefined],
  [true, PART_BYTES],
])('only the job that was shown is discarded (adding %s, part size %s)', async (adding, size) => {
  const { ask, folder, lab, archive, pack: packLab } = session({ a: '1' }, size);
  if (adding) await packLab();
  async function leaveJob(name: string) {
    const sources = [writeTree(join(folder, name), { a: noise(1e5), b: noise(1e5, 1) })];
    const controller = new AbortController();
    const options: AddOptions = { force: true, signal: controller.signal };
    if (size) options.onEntries = () => controller.abort();
    else options.onProgress = ({ stage }) => stage === 'checking' && controller.abort();
    await expect(
      adding
        ? add(archive, sources, options)
        : pack(sources, archive, { ...options, partSize: size }),
    ).rejects.toThrow('Cancelled');
    const place = { path: archive, sources: [lab], adding, asSet: !!size };
    return (await ask('destination', place)).saved!;
  }
  function start(discard: string) {
    const plan = { ...planOf(lab), resume: false, discard } as const;
    return adding
      ? ask('add', { ...plan, archive, replace: false })
      : ask('pack', { ...plan, output: archive, parity: 0, partSize: size, force: false });
  }
  const [shown, later] = [await leaveJob('one'), await leaveJob('two')];
  const before = snapshot(folder, { attributes: false });
  await expect(start(shown.fingerprint)).rejects.toThrow('since it was shown');
  expect(snapshot(folder, { attributes: false })).toEqual(before);
  expect(later.mayBeOnlyCopy).toBe(false);
  await start(later.fingerprint);
});

test('the user is told when an addition that looks unfinished may hold the only copy', async () => {
  const { ask, folder, lab, archive, pack: packLab } = session({ a: '1' }, PART_BYTES);
  await packLab();
  const [work, backup] = [join(archive, 'unfinished'), join(folder, 'backup')];
  const putBack = savedIndex(archive);
  const storage = watchedStorage(() => {
    if (fs.existsSync(join(work, 'claim')) && !fs.existsSync(backup))
      fs.cpSync(work, backup, { recursive: true });
  });
  const more = writeTree(join(folder, 'more'), { b: '2' });
  await add(archive, [more], { storage });
  fs.rmSync(more, { recursive: true });
  putBack();
  fs.renameSync(backup, work);
  const { saved } = await ask('destination', { path: archive, sources: [lab], adding: true });
  expect(saved).toMatchObject({ mayBeOnlyCopy: true });
  await expect(add(archive, [lab])).rejects.toThrow('only copy');
});

test('an archive that only lacks its name is not discarded as unfinished work', async () => {
  const { ask, folder, lab, archive, pack: packLab } = session({ a: '1' });
  const view = await packLab();
  const output = join(folder, 'more.cfa');
  const onProgress: AddOptions['onProgress'] = ({ stage }) =>
    stage === 'checking' && fs.copyFileSync(archive, output);
  const more = writeTree(join(folder, 'more'), { b: '2' });
  await expect(pack([more], output, { onProgress })).rejects.toThrow('Rename it to use it');
  for (const copy of [
    () => ask('export', { ...view, output, format: 'cfa', followLinks: false }),
    () => ask('repair', { archive, output }),
    () => ask('pack', { ...planOf(lab), output, parity: 0, force: true, resume: false }),
  ])
    await expect(copy()).rejects.toThrow('did not get to name');
  const { problem } = await ask('destination', { path: output, sources: [lab], adding: false });
  expect(problem).toContain('Do not put it in place of more.cfa,');
});
