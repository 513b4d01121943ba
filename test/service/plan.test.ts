import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { list, pack } from '../../src/engine/index.js';
import { noise, writeTree } from '../support/files.js';
import { planOf, session } from './session.js';
import { needs } from '../support/platform.js';

const wave = (seed: number) =>
  new Uint8Array(
    Int16Array.from(
      { length: 60_000 },
      (_, at) => 900 * (at % 6) + 300 * Math.sin(at / 500 + (at % 6) + seed) + ((at * at) % 7),
    ).buffer,
  );

test('a source that another holds is counted and packed once', async () => {
  needs('links');
  const { ask, pack, archive, folder, lab } = session({ a: '1', 'day/b': '2' });
  const [day, link, other] = [join(lab, 'day'), join(folder, 'link'), `${lab}-2`];
  symlinkSync(lab, link);
  writeTree(other, { c: '3' });
  const plan = { ...planOf(lab), sources: [day, lab, link, other] };
  expect(await ask('survey', plan)).toMatchObject({
    files: 3,
    nested: [day, link].map((source) => ({ source, within: lab })),
  });
  await pack(plan);
  const files = (await list(archive)).entries.filter(({ type }) => type === 'file');
  expect(files.map(({ path }) => path).sort()).toEqual(['lab-2/c', 'lab/a', 'lab/day/b']);
});

test('files that cannot be read are named before the job, and not counted', () => {
  needs('modes');
  const { lab } = session({ empty: '', fine: '1', locked: '22' });
  for (const name of ['empty', 'locked']) chmodSync(join(lab, name), 0);
  const script = `require('./dist/engine.cjs').survey([process.argv[1]]).then(JSON.stringify).then(console.log)`;
  // Root reads anything, unless it gives that right up.
  const asUser = process.getuid?.() === 0 ? ['--bounding-set=-dac_override,-dac_read_search'] : [];
  const { stdout } = spawnSync(asUser[0] ? 'setpriv' : 'env', [
    ...[...asUser, process.execPath, '-e', script, lab],
  ]);
  const reason = 'it cannot be read: permission denied';
  expect(JSON.parse(String(stdout))).toMatchObject({
    files: 1,
    originalBytes: 1,
    omitted: ['lab/empty', 'lab/locked'].map((path) => ({ path, reason, missing: true })),
  });
});

test('each pattern of Leave out lists all that it matched', async () => {
  const scraps = Array.from({ length: 260 }, (_, index) => [`${1000 + index}.tmp`, '']);
  const { ask, lab } = session({ a: '1', 'scratch/b': '2', ...Object.fromEntries(scraps) });
  const plan = planOf(lab);
  plan.scan.exclude = ['*.tmp', 'scratch', '*.bak'];
  const { excluded, omitted } = await ask('survey', plan);
  expect(excluded.map(({ names }) => names.total)).toEqual([260, 1, 0]);
  expect(omitted.total).toBe(0);
  const { rows } = await ask('names', { list: excluded[0]!.names.list!, offset: 200 });
  expect(rows.at(-1)).toBe('lab/1259.tmp');
});

test('a layout can be stated for a group, for one of its files, and where none was inferred', async () => {
  const { ask, folder, lab } = session({
    ...{ 'a.bin': wave(0), 'b.bin': wave(0.01), 'c.bin': wave(0.02) },
    ...{ 'noise.dat': noise(8192), 'notes.txt': 'text\n'.repeat(2000) },
  });
  const plan = planOf(lab);
  const { groups } = (await ask('survey', plan)).headerless;
  expect(groups).toMatchObject([{ files: 3 }, { example: 'lab/noise.dat', layout: null }]);

  plan.scan.layoutByGroup = [[groups[0]!.key, 'int16le,channels=12']];
  plan.scan.layoutByPath = [
    ['lab/a.bin', 'int16le,channels=3'],
    ['lab/noise.dat', 'uint8,columns=64,rows=64'],
  ];
  expect((await ask('survey', plan)).headerless.groups).toMatchObject([
    { example: 'lab/b.bin', isStated: true, exceptions: 1, problem: null },
    { isStated: true, summary: expect.stringContaining('64 × 64'), problem: null },
  ]);
  const output = join(folder, 'list.txt');
  await ask('savePlanned', { ...plan, kind: 'headerless', search: '', output });
  expect(readFileSync(output, 'utf8')).toMatch(
    /^lab\/a.bin\t.* 3 channels.*\nlab\/b.bin\t.* 12 channels.*\n.*\nlab\/noise.dat\t.*64 × 64.*\n$/,
  );

  plan.scan.layoutByPath = [['lab/c.bin', 'int16le,channels=3,offset=999999']];
  expect((await ask('survey', plan)).headerless.groups[0]!.problem?.path).toBe('lab/c.bin');
});

test('Plan refuses a place exactly when the job would', async () => {
  const { ask, folder, lab, archive } = session({ a: '1', 'data.cfa': 'not an archive' });
  await pack([lab], archive);
  writeTree(folder, { 'notes.txt': 'mine', 'damaged.cfa': 'junk', 'x.cfa.partial': 'mine' });
  mkdirSync(join(folder, 'folder.cfa'));
  writeFileSync(join(folder, 'source.cfa'), readFileSync(archive));
  const sources = [lab, join(folder, 'source.cfa')];

  for (const [name, refused] of Object.entries({
    ...{ 'lab.cfa': false, 'damaged.cfa': false, 'lab/new.cfa': false },
    ...{ 'notes.txt': true, 'folder.cfa': true, 'lab/data.cfa': true, 'x.cfa': true },
    ...{ 'source.cfa': true, 'nowhere/a.cfa': true },
  })) {
    const path = join(folder, name);
    const { problem, insideSources } = await ask('destination', { path, sources, adding: false });
    const failed = await pack(sources, path, { force: true }).then(
      () => false,
      () => true,
    );
    expect([name, problem !== null, failed]).toEqual([name, refused, refused]);
    expect(insideSources).toEqual(name === 'lab/new.cfa' ? [lab] : []);
  }
});
