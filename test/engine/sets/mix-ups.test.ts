// A set's folder as people leave it: with other parts, other files and other names.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import {
  add,
  cat,
  finishJob,
  keys,
  list,
  pack,
  planPack,
  planVerify,
  reindex,
  remove,
  repair,
  runShares,
  verify,
} from '../../../src/engine/index.js';
import { receive } from '../../../src/receiver/receive.js';
import { QUICK } from '../../support/changed-sets.js';
import { noise, scratchFolder, writeTree } from '../../support/files.js';
import { keyPair } from '../../support/keys.js';
import { needs } from '../../support/platform.js';
import { KIB, PART_BYTES, filesOfSet, labFor, packedSet, partsIn } from '../../support/sets.js';
import { AS_SET, pathsIn } from '../../support/mixed-up-sets.js';

const modeOf = (...path: string[]) => fs.statSync(join(...path)).mode & 0o777;

describe('two copies of a set', () => {
  it('lose no commit when only its part with a new key has been sent', async () => {
    const [kept, gone] = [await keyPair(scratchFolder()), await keyPair(scratchFolder())];
    const { key } = kept;
    const recipients = [kept.recipient, gone.recipient];
    const files = { a: noise(80 * KIB), b: noise(80 * KIB, 2) };
    const { set, source, folder } = await packedSet(files, { ...QUICK, recipients });
    await add(set, [writeTree(source, { c: 'new' })], key);
    const store = join(folder, 'store.cfs');
    fs.cpSync(set, store, { recursive: true });
    await keys(set, { ...key, remove: [gone.recipient] });
    const send = (name: string) => fs.copyFileSync(join(set, name), join(store, name));
    send(partsIn(set).at(-1)!);
    await expect(reindex(store, key)).rejects.toThrow('another key');
    fs.rmSync(join(store, 'index.cfi'));
    await expect(reindex(store, key)).rejects.toThrow('another key');
    partsIn(set).forEach(send);
    await reindex(store, key);
    expect((await list(store, key)).entries.map(({ path }) => path)).toContain('lab/c');
  });

  it('do not bring back what each has erased', async () => {
    const { source, set, folder } = labFor({ a: 'one', b: 'two' });
    await pack([join(source, 'a'), join(source, 'b')], set, AS_SET);
    const other = join(folder, 'other.cfs');
    fs.cpSync(set, other, { recursive: true });
    await remove(set, ['a']);
    await remove(other, ['b']);
    const [theirs] = partsIn(other) as [string];
    fs.copyFileSync(join(other, theirs), join(set, theirs));
    expect((await reindex(set)).passedOver).toMatchObject([{ name: theirs }]);
    expect(await pathsIn(set)).toEqual(['b']);
    fs.rmSync(join(set, 'index.cfi'));
    await expect(reindex(set)).rejects.toThrow('changed in different ways');
    const said: string[] = [];
    const say = (line: string) => void said.push(line);
    expect(receive(['list', set], { log: say, error: say })).toBe(1);
    expect(said.join()).toContain('nothing says whether');
  });

  it('stay apart where one is made of hard links', async () => {
    const { key, recipient } = await keyPair(scratchFolder());
    const { set, source } = await packedSet({ a: 'one' }, { ...QUICK, recipients: [recipient] });
    const addRecipients = [(await keyPair(scratchFolder())).recipient];
    for (const change of [
      () => add(set, [writeTree(source, { b: 'new' })], key),
      () => keys(set, { ...key, addRecipients }),
    ]) {
      const snapshot = scratchFolder();
      for (const name of fs.readdirSync(set)) fs.linkSync(join(set, name), join(snapshot, name));
      const before = filesOfSet(snapshot);
      await change();
      expect(filesOfSet(snapshot)).toEqual(before);
    }
    expect(await verify(set, key)).toMatchObject({ ok: true, commit: 3 });
  });
});

describe('what else lies in and beside a set', () => {
  it('is kept, though its folder is named as a job names its own', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    const before = filesOfSet(writeTree(set, { 'unfinished/thesis': 'text' }));
    for (const change of [
      () => reindex(set),
      () => add(set, [source]),
      () => remove(set, ['lab/a']),
      () => pack([source], set, { ...AS_SET, force: true }),
    ])
      await expect(change()).rejects.toThrow('is in the way');
    expect(filesOfSet(set)).toEqual(before);
  });

  it('outlasts a pack that replaces the set', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    const other = await packedSet({ b: 'two' }, QUICK);
    const [theirs] = partsIn(other.set) as [string];
    fs.copyFileSync(join(other.set, theirs), join(set, theirs));
    const { warnings } = await pack([source], set, { ...AS_SET, force: true });
    expect(warnings).toEqual([expect.stringContaining(theirs)]);
    expect((await verify(set)).ok).toBe(true);
    fs.rmSync(set, { recursive: true });
    await pack([source], set, { ...AS_SET, force: true });
    expect(fs.readdirSync(`${set}.replaced`)).toEqual([theirs]);
  });

  it('stays behind if it is a part under another name', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    const [part] = partsIn(set) as [string];
    fs.renameSync(join(set, part), join(set, `${part}.1`));
    const { warnings } = await pack([source], set, { ...AS_SET, force: true });
    expect(fs.readdirSync(set)).not.toContain(`${part}.1`);
    expect(warnings).toEqual([expect.stringContaining(`${part}.1`)]);
  });

  it('is not taken into a new set', async () => {
    const { set, source } = await packedSet({ a: 'one' }, QUICK);
    fs.rmSync(join(set, 'index.cfi'));
    fs.renameSync(set, `${set}.partial`);
    await expect(pack([source], set, AS_SET)).rejects.toThrow('that no job accounts for');
    expect(partsIn(`${set}.partial`)).toHaveLength(1);
  });

  it('is named by a repair that leaves it out', async () => {
    const { set, folder } = await packedSet({ a: 'one' }, QUICK);
    const { warnings } = await repair(writeTree(set, { README: 'text' }), join(folder, 'copy'));
    expect(warnings).toEqual([expect.stringContaining('README')]);
  });
});

it('a removal names the folder in which a job to verify keeps the erased names', async () => {
  const { set } = await packedSet({ a: 'one', b: 'two' }, QUICK);
  const jobFolder = `${set}.verify.job`;
  await planVerify(set, { jobFolder });
  await runShares(jobFolder, { threads: 1 });
  expect((await remove(set, ['lab/a'], QUICK)).warnings).toEqual([
    expect.stringContaining(jobFolder),
  ]);
});

it('a finished job in steps does not speak for another set in its place', async () => {
  const { set, source } = labFor({ a: 'one' });
  await planPack([source], set, AS_SET);
  await runShares(`${set}.job`);
  await finishJob(`${set}.job`);
  expect((await remove(set, ['lab/a'])).warnings).toEqual([expect.stringContaining('.job')]);
  await pack([labFor({ b: 'two' }).source], set, { ...AS_SET, force: true });
  await expect(planPack([source], set, { ...AS_SET, resume: true })).rejects.toThrow(
    'already exists',
  );
});

it.each([PART_BYTES, undefined])(
  'a gzip file that is taken by its content is no longer said to be missing (part size %s)',
  async (partSize) => {
    const { set, source } = labFor({ 'x.gz': gzipSync('one') });
    const options = { ...QUICK, gzip: 'content' } as const;
    await pack([source], set, { ...options, partSize });
    await add(set, [writeTree(source, { 'x.gz': gzipSync('two'), y: 'new' })], options);
    expect((await list(set)).omitted).toMatchObject([{ path: 'lab/x' }]);
    await add(set, [source], { ...options, replace: true });
    expect((await list(set)).omitted).toEqual([]);
  },
);

it('remove says that parts which the index has lost may hold what it erases', async () => {
  const { set, source } = await packedSet({ a: 'one' }, QUICK);
  await add(set, [writeTree(source, { a: 'two' })], { ...QUICK, replace: true });
  fs.rmSync(join(set, partsIn(set)[1]!));
  await reindex(set, { force: true });
  const { warnings } = await remove(set, ['lab/a']);
  expect(warnings).toEqual([expect.stringContaining('may still hold the removed files')]);
});

describe('who may read a set', () => {
  it('is no wider after a repair, a reindex or a pack in its place', async () => {
    needs('modes');
    const { set, source, folder } = await packedSet({ a: 'one' }, QUICK);
    fs.chmodSync(set, 0o700);
    fs.chmodSync(join(set, 'index.cfi'), 0o600);
    await reindex(set);
    expect(modeOf(set, 'index.cfi')).toBe(0o600);
    await repair(set, join(folder, 'copy'), QUICK);
    await pack([source], set, { ...AS_SET, force: true });
    expect([modeOf(set), modeOf(folder, 'copy')]).toEqual([0o700, 0o700]);
  });

  it('goes by all that a part tells of', async () => {
    needs('modes');
    const { set, source } = labFor({ 'closed/name': noise(40 * KIB), 'open/notes': 'text' });
    fs.linkSync(join(source, 'closed/name'), join(source, 'open/link'));
    fs.chmodSync(join(source, 'closed'), 0o700);
    const { entries } = await pack([source], set, { ...AS_SET, shareSize: 64 * KIB });
    expect(modeOf(set, entries.find(({ path }) => path === 'lab/open/link')!.parts![0]!)).toBe(
      0o600,
    );

    const open = await packedSet({ a: 'one' }, QUICK);
    fs.chmodSync(join(open.source, 'a'), 0o600);
    await add(open.set, [open.source], QUICK);
    for (const name of [partsIn(open.set)[1]!, 'index.cfi'])
      expect(modeOf(open.set, name)).toBe(0o600);
  });
});

it('an encrypted part that has lost its catalogs is read only from journals of its own', async () => {
  const { key, recipient } = await keyPair(scratchFolder());
  const MIB = 1024 * KIB;
  const files = { 'a/run': noise(27 * MIB, 1), 'b/run': noise(27 * MIB, 2) };
  const options = { ...QUICK, mode: 'store', parity: 0, partSize: 30 * MIB } as const;
  const { set } = await packedSet(files, { ...options, recipients: [recipient] });
  const paths = partsIn(set).map((name) => join(set, name));
  const [own, other] = paths.map((path) => fs.readFileSync(path).subarray(0, 20 * MIB));
  const rangeOf = async (part: Buffer) => {
    fs.writeFileSync(paths[0]!, part);
    const range = { start: 9 * MIB, end: 9 * MIB + 9 };
    let read = Buffer.alloc(0);
    await cat(set, 'lab/a/run', (bytes) => void (read = Buffer.from(bytes)), { ...key, range });
    return read;
  };
  expect(await rangeOf(own!)).toEqual(Buffer.from(files['a/run'].subarray(9 * MIB, 9 * MIB + 9)));
  const spliced = Buffer.concat([own!.subarray(0, 4 * MIB), other!.subarray(4 * MIB)]);
  await expect(rangeOf(spliced)).rejects.toThrow('not the one that the index lists');
});
