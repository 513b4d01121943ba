import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { add, list, pack, type AddOptions } from '../../src/engine/index.js';
import { Picks } from '../../src/main/picks.js';
import { noise, writeTree } from '../support/files.js';
import { keyPair } from '../support/keys.js';
import { planOf, session } from './session.js';

/** Enough for a job to have saved some of it when it is cancelled. */
const LARGE = { 'a.bin': noise(15e5), 'b.bin': noise(15e5, 1), 'skip.tmp': 'left out' };

async function interrupt(start: (options: AddOptions) => Promise<unknown>, at = 'protecting') {
  const controller = new AbortController();
  const onProgress: AddOptions['onProgress'] = ({ stage }) => stage === at && controller.abort();
  const options = { exclude: ['*.tmp'], parity: 5, signal: controller.signal, onProgress };
  await expect(start(options)).rejects.toThrow('Cancelled');
}

const pathsIn = async (archive: string) => (await list(archive)).entries.map(({ path }) => path);

test('a pack is resumed with its own choices, and only as it was shown', async () => {
  const { ask, lab, archive } = session(LARGE);
  await interrupt((options) => pack([lab], archive, options));
  const path = `${archive}.partial`;
  const [job, ...others] = await ask('unfinished', { paths: [path, `${lab}.none`] });
  expect([job, others]).toMatchObject([{ sources: [lab], replaces: false, goneSources: [] }, []]);

  await expect(ask('pack', { resume: true, path, fingerprint: 'other' })).rejects.toThrow('shown');
  await ask('pack', { resume: true, path, fingerprint: job!.fingerprint });
  expect(await pathsIn(archive)).toEqual(['lab', 'lab/a.bin', 'lab/b.bin']);
});

test('an addition is resumed too', async () => {
  const { ask, pack: packLab, folder, archive } = session({ a: '1' });
  await packLab();
  const more = writeTree(join(folder, 'more'), LARGE);
  await interrupt((options) => add(archive, [more], options));
  const { saved } = await ask('destination', { path: archive, sources: [more], adding: true });
  expect(saved).toMatchObject({ isOfSources: true, job: { command: 'add' } });
  const { path, fingerprint } = saved!.job!;
  expect(await ask('add', { resume: true, path, fingerprint })).toMatchObject({ added: 2 });
});

test("leave to replace a file and leave to discard another job's work are each needed", async () => {
  const { ask, folder, lab, archive } = session(LARGE);
  await interrupt((options) => pack([lab], archive, options));
  const other = writeTree(join(folder, 'other'), { b: '2' });
  const { saved } = await ask('destination', { path: archive, sources: [other], adding: false });
  expect(saved).toMatchObject({ isOfSources: false });

  writeFileSync(archive, 'older');
  const job = { ...planOf(other), output: archive, parity: 0, resume: false } as const;
  await expect(ask('pack', { ...job, force: true })).rejects.toThrow('saved its work');
  await expect(ask('pack', { ...job, force: false, discard: saved!.fingerprint })).rejects.toThrow(
    'exists',
  );
  expect([existsSync(`${archive}.partial`), readFileSync(archive, 'utf8')]).toEqual([
    true,
    'older',
  ]);
  await ask('pack', { ...job, force: true, discard: saved!.fingerprint });
  expect(await pathsIn(archive)).toEqual(['other', 'other/b']);
});

test('work with no record is never offered to be resumed', async () => {
  const { ask, pack: packLab, lab, archive } = session({ a: '1' });
  await packLab();
  writeFileSync(`${archive}.partial`, readFileSync(archive).subarray(0, 300));
  appendFileSync(archive, noise(300));
  for (const adding of [false, true]) {
    const { saved } = await ask('destination', { path: archive, sources: [lab], adding });
    expect(saved).toMatchObject({ bytes: 300, job: null, isOfSources: false });
  }
});

test("no copy of an archive discards another job's work", async () => {
  const { ask, pack: packLab, folder, archive } = session({ a: '1' });
  const view = await packLab();
  const output = join(folder, 'more.cfa');
  await interrupt((options) => pack([writeTree(join(folder, 'more'), LARGE)], output, options));
  const keys = { passphrase: 'open sesame', recipient: (await keyPair(folder)).recipient };
  for (const copy of [
    () => ask('export', { ...view, output, format: 'cfa', followLinks: false }),
    () => ask('repair', { archive, output }),
    () => ask('encrypt', { ...view, output, keys }),
  ])
    await expect(copy()).rejects.toThrow('unfinished job');
  expect([existsSync(`${output}.partial`), existsSync(output)]).toEqual([true, false]);
});

test('a resumed pack replaces only the archive that was there when it began', async () => {
  const { ask, folder, lab, archive } = session(LARGE);
  const path = `${archive}.partial`;
  const replace = () => interrupt((options) => pack([lab], archive, { ...options, force: true }));
  const resume = async () => {
    const [job] = await ask('unfinished', { paths: [path] });
    return ask('pack', { resume: true, path, fingerprint: job!.fingerprint });
  };
  await pack([writeTree(join(folder, 'old'), { a: '1' })], archive);
  await replace();
  await resume();
  await replace();
  await add(archive, [writeTree(join(folder, 'later'), { b: '2' })]);
  await expect(resume()).rejects.toThrow('written since');
  expect(await pathsIn(archive)).toContain('later/b');
});

test.each([undefined, 2 ** 24])(
  'a job replaces only what lay there when its output was picked (part size %s)',
  async (partSize) => {
    const { ask, folder, lab, pack: packLab } = session({ a: '1' }, partSize);
    const view = await packLab();
    const [output, picks] = [join(folder, partSize ? 'b.cfs' : 'b.cfa'), new Picks()];
    const keys = { passphrase: 'open sesame', recipient: (await keyPair(folder)).recipient };
    const order = {
      ...planOf(lab),
      output,
      partSize,
      parity: 0,
      force: true,
      resume: false as const,
    };
    const packOver = () => ask('pack', order, undefined, picks.stampOf(output));
    async function expectRefusals() {
      const stamp = picks.stampOf(output);
      await expect(packOver()).rejects.toThrow('written since');
      for (const name of ['repair', 'encrypt', ...(partSize ? [] : ['export' as const])] as const) {
        const copy = ask(name, { ...view, output, keys, format: 'cfa' }, undefined, stamp);
        await expect(copy).rejects.toThrow('written since');
      }
    }
    picks.grantNewArchive(output);
    await pack([lab], output, { partSize });
    await expectRefusals();
    picks.grantNewArchive(output);
    await add(output, [writeTree(join(folder, 'later'), { b: '2' })]);
    await expectRefusals();
    expect(await pathsIn(output)).toContain('later/b');
    picks.grantNewArchive(output);
    await packOver();
    expect(await pathsIn(output)).toEqual(['lab', 'lab/a']);
  },
);

test('neither a report nor a list of names replaces a recovery key', async () => {
  const { ask, folder, lab, pack: packLab } = session({ a: '1' });
  const [view, output] = [await packLab(), join(folder, 'key.txt')];
  await ask('saveRecoveryKey', { output, sources: [lab] });
  await expect(ask('report', { ...view, output, format: 'csv' })).rejects.toThrow('a key file');
  await expect(ask('saveNames', { names: ['a'], output })).rejects.toThrow('a key file');
});

test.each([undefined, 2 ** 24])(
  'a pack and an addition under one name do not hide each other (part size %s)',
  async (partSize) => {
    const { ask, folder, lab, archive, pack: packLab } = session({ a: noise(1e5) }, partSize);
    await packLab();
    const more = writeTree(join(folder, 'more'), { b: noise(1e5, 1) });
    await interrupt(
      (options) => pack([lab], archive, { ...options, partSize, force: true }),
      'checking',
    );
    await interrupt((options) => add(archive, [more], options), 'checking');
    const jobs = await ask('unfinished', { paths: [archive, `${archive}.partial`] });
    expect(jobs.map(({ command }) => command)).toEqual(['add', 'pack']);
    const savedFor = async (source: string, adding: boolean) =>
      (await ask('destination', { path: archive, sources: [source], adding, asSet: !!partSize }))
        .saved;
    const [packing, adding] = [await savedFor(lab, false), await savedFor(more, true)];
    expect([packing?.isOfSources, adding?.isOfSources]).toEqual([true, true]);
    const { path, fingerprint } = adding!.job!;
    expect(await ask('add', { resume: true, path, fingerprint })).toMatchObject({ added: 1 });
  },
);
