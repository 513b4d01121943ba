import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ColdframeError, extract, reindex, verify, withArchive } from '../../src/engine/index.js';
import { PASSPHRASE } from '../golden/encrypted.js';
import { CONTENT } from '../golden/malformed.js';
import { MALFORMED_SETS, inPieces, indexed } from '../golden/malformed-sets.js';
import { SETS, type SetState } from '../golden/sets.js';
import { contentsOf } from '../golden/valid.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { partsIn } from '../support/sets.js';
import { golden, received, restored } from './decoders.js';

const STATES: Record<string, SetState[]> = JSON.parse(
  fs.readFileSync(golden('sets/contents.json'), 'utf8'),
);

function copyOf(set: string) {
  const copy = join(scratchFolder(), 'copy.cfs');
  fs.cpSync(set, copy, { recursive: true });
  return copy;
}

function expectState(target: string, omitted: string[], state: SetState) {
  expect(contentsOf(target)).toEqual(state.contents);
  expect(omitted).toEqual(state.omitted);
  const isClosed = (path: string) => (fs.statSync(join(target, path)).mode & 0o077) === 0;
  if (process.platform !== 'win32')
    expect(Object.keys(state.contents).filter(isClosed)).toEqual(state.closed);
}

/** The engine reads no set without an index, so it first rebuilds one. */
async function restoredSet(decoder: 'engine' | 'receiver', set: string) {
  if (decoder === 'receiver' || fs.existsSync(join(set, 'index.cfi')))
    return restored(decoder, set);
  const copy = copyOf(set);
  const refusals = await reindex(copy, { threads: 1 }).then(
    () => [],
    (error: unknown) => {
      if (error instanceof ColdframeError) return [error.message];
      throw error;
    },
  );
  const outcome = await restored(decoder, copy);
  return { ...outcome, problems: [...refusals, ...outcome.problems] };
}

describe.each(Object.keys(SETS))('the golden set %s.cfs', (name) => {
  const [set, states] = [golden(`sets/${name}.cfs`), STATES[name]!];
  const passphrase = name === 'encrypted' ? PASSPHRASE : undefined;
  const commits = states.map((_, index) => index + 1);

  async function expectReceived(folder: string, commit: number) {
    const keyFile = passphrase && join(writeTree(scratchFolder(), { passphrase }), 'passphrase');
    const key = keyFile ? ['--passphrase-file', keyFile] : [];
    const { status, target, problems } = await received(folder, '--commit', `${commit}`, ...key);
    const omitted = problems.match(/(?<=^Left out: )[^:]*/gm) ?? [];
    expectState(target, omitted.sort(), states[commit - 1]!);
    return [status, problems.match(/^Damage.*/gm) ?? []];
  }

  it.each(commits)('is restored by both decoders at commit %i', async (commit) => {
    const target = scratchFolder();
    const report = await extract(set, target, { commit, passphrase, threads: 1 });
    expect([...report.failed, ...report.damage]).toEqual([]);
    const omitted = report.omitted.map(({ path }) => path);
    expectState(target, omitted, states[commit - 1]!);
    expect(await expectReceived(set, commit)).toEqual([0, []]);
  });

  it.each(passphrase ? [2] : commits)('is received without its index at commit %i', async (at) => {
    const copy = copyOf(set);
    fs.rmSync(join(copy, 'index.cfi'));
    expect(await expectReceived(copy, at)).toEqual([1, [expect.stringContaining('index is lost')]]);
  });
});

it.each(Object.keys(SETS).filter((name) => name !== 'encrypted'))(
  'the index of %s.cfs follows from its parts',
  async (name) => {
    const set = golden(`sets/${name}.cfs`);
    const copy = copyOf(set);
    fs.rmSync(join(copy, 'index.cfi'));
    await reindex(copy, { threads: 1 });
    const catalogOf = (folder: string) =>
      withArchive(folder, {}, ({ catalog }) => [[...catalog.entries()], catalog.omitted]);
    expect(await catalogOf(copy)).toEqual(await catalogOf(set));
  },
);

it.each([
  ['plain', ['pieces', 'restated', 'cleared']],
  ['rewritten', ['replaces', 'beside']],
] as const)('the parts of %s.cfs verify, and have %s', async (name, keys) => {
  const set = golden(`sets/${name}.cfs`);
  const records = await Promise.all(
    partsIn(set).map((part) =>
      withArchive(join(set, part), {}, ({ last }) => last.commit.root.part!),
    ),
  );
  expect(keys.filter((key) => records.some((record) => record[key].length > 0))).toEqual(keys);
  expect(records.map(({ share }) => share)).toContain(2);
  expect(await verify(set, { threads: 1 })).toMatchObject({ ok: true });
});

describe.each(['engine', 'receiver'] as const)('the %s', (decoder) => {
  it.each([indexed, inPieces])('restores a set that malformed ones are made from', async (make) => {
    const { target } = await restoredSet(decoder, writeTree(scratchFolder(), make()));
    expect(fs.readdirSync(target)).toEqual(['a']);
    expect(fs.readFileSync(join(target, 'a'))).toEqual(CONTENT);
  });

  it.each(Object.keys(MALFORMED_SETS))('refuses %s.cfs', async (name) => {
    const set = golden(`malformed/${name}.cfs`);
    const { around, target, problems } = await restoredSet(decoder, set);
    expect(problems.join('\n')).toMatch(MALFORMED_SETS[name]![0]);
    expect(fs.readdirSync(around).filter((entry) => entry !== 'target')).toEqual([]);
    expect(fs.existsSync(join(target, 'a'))).toBe(false);
  });
});
