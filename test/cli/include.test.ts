import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { selectingMatcher } from '../../src/engine/base/globs.js';
import { extract, framesOf, list, pack, remove, verify } from '../../src/engine/index.js';
import { globTest } from '../../src/receiver/globs.js';
import { receiver } from '../receiver/decoders.js';
import { coldframe } from '../support/cli.js';
import { flipByte, noise, scratchFolder, snapshot, writeTree } from '../support/files.js';

const SUBJECT = [
  'study/derivatives/clean/sub-01/eeg.fif',
  'study/sourcedata/sub-01_raw.bin',
  'study/sub-01/eeg/run.edf',
];
const OTHERS = ['study/participants.tsv', 'study/sub-02/eeg/run.edf'];
const include = ['*sub-01*'];

async function study() {
  const folder = scratchFolder();
  const files = [...SUBJECT, ...OTHERS].map((path, seed) => [path, noise(300_000, seed)]);
  writeTree(folder, { ...Object.fromEntries(files), 'study/sub-01.log': 'left out' });
  const [source, archive] = [join(folder, 'study'), join(folder, 'study.cfa')];
  await pack([source], archive, { exclude: ['*.log'] });
  return { source, archive, target: join(folder, 'out') };
}

const filesOf = ({ entries }: { entries: { path: string; type: string }[] }) =>
  entries.filter(({ type }) => type === 'file').map(({ path }) => path);

it.each([
  ['*sub-01*', 'a/b/sub-01/c', true],
  ['*.edf', 'a/.hidden.edf', true],
  ['*.edf', 'a/\n.edf', true],
  ['sub-01', 'a/sub-010', false],
  ['sub-01/', 'a/sub-01/x', true],
  ['sub-01*/', 'a/sub-01_notes.txt', false],
  ['study/*/', 'study/README', false],
  ['study/sub-0?/**', 'study/sub-01', false],
  ['study/sub-0?/**', 'study/sub-01/x', true],
  ['\\w*', 'a/x', false],
  ['\\w*', 'a/wx', true],
  ['a\\\\d', 'x/a\\d', true],
  ['sub-01/eeg', 'study/sub-01/eeg/x', true],
  ['sub-01/eeg', 'study/raw/sub-01/eeg/x', false],
  ['**/sub-01/eeg', 'study/raw/sub-01/eeg/x', true],
  ['*(1).dcm', 'a/scan (1).dcm', true],
  ['*(old)*.edf', 'a/new.edf', false],
  ['a|b', 'x/a', false],
  ['c++ "x"*', 'x/c++ "x".txt', true],
  ['!keep', 'x/other', false],
  ['sub-0[!1]', 'x/sub-02', true],
  ['sub-0[!1]', 'x/sub-01', false],
  ['*.{edf,bdf}', 'x/a.bdf', true],
  ['sub-{08..11}*', 'x/sub-09_eeg', true],
  ['sub-{01..10}*', 'x/sub-19', false],
  ['M?ller*', 'x/Müller.edf', true],
  ['a\\*', 'x/ab', false],
])('%s on %j is %s, in both readers', (glob, path, expected) => {
  expect(selectingMatcher(glob)(path)).toBe(expected);
  expect(globTest(glob)(Buffer.from(path).toString('latin1'))).toBe(expected);
});

describe('--include', () => {
  it('finds a subject under every prefix, and narrows paths', async () => {
    const { archive, target } = await study();
    expect(filesOf(await list(archive, { include }))).toEqual(SUBJECT);
    expect(filesOf(await list(archive, { include, paths: ['study/derivatives'] }))).toEqual([
      SUBJECT[0],
    ]);
    const restored = await extract(archive, target, { include });
    expect(filesOf(restored)).toEqual(SUBJECT);
    expect(restored.omitted.map(({ path }) => path)).toEqual(['study/sub-01.log']);

    const received = receiver('extract', archive, '--include', '*sub-01*', '-o', `${target}2`);
    expect(received.status).toBe(0);
    const contents = (folder: string) => snapshot(folder, { attributes: false });
    expect(contents(`${target}2`)).toEqual(contents(target));
  });

  it('verifies and compares only what matches, and says so', async () => {
    const { source, archive } = await study();
    const spoil = async (path: string) =>
      flipByte(archive, (await framesOf(archive, path))[0]!.offset + 999);
    await spoil(OTHERS[1]!);
    writeTree(source, { 'participants.tsv': 'changed', 'sub-03/new': '' });
    const { status, out } = coldframe([
      'verify',
      archive,
      '--include',
      '*sub-01*',
      '--against',
      source,
    ]);
    expect([status, out]).toEqual([
      0,
      expect.stringMatching(/3 of 5 files[^]*NOT verified[^]*left out 2 of/),
    ]);
    expect(out).not.toContain('is whole');

    writeTree(source, { 'sub-01/new': '' });
    await spoil(SUBJECT[2]!);
    const report = await verify(archive, { include, against: [source] });
    expect(report).toMatchObject({
      ok: false,
      damagedFiles: [SUBJECT[2]],
      differences: { added: ['study/sub-01/new'] },
    });
    expect(report.damage).toHaveLength(2);
  });

  it('removes what matches, with the names that were left out', async () => {
    const { archive } = await study();
    expect(coldframe(['remove', archive, '--include', '*sub-01*']).status).toBe(0);
    const left = await list(archive);
    expect(filesOf(left)).toEqual(OTHERS);
    expect(JSON.stringify(left)).not.toContain('sub-01');
  });

  it.each([
    [[], ['*'], 'usage'],
    [[], ['*.*'], 'usage'],
    [[], ['study'], 'usage'],
    [[], [''], 'usage'],
    [[], [], 'usage'],
    [[''], include, 'usage'],
    [[], ['*sub-01*', '*sub-O2*'], 'failed'],
    [['study/sub-02'], include, 'failed'],
    [['study/sub-01', 'study/typo'], include, 'failed'],
  ])('removes nothing for %j and %j', async (paths, globs, kind) => {
    const { archive } = await study();
    const before = fs.readFileSync(archive);
    await expect(remove(archive, paths, { include: globs })).rejects.toMatchObject({ kind });
    expect(fs.readFileSync(archive).equals(before)).toBe(true);
  });

  it('takes only folders where it ends in a slash', async () => {
    const { archive } = await study();
    const { removed } = await remove(archive, [], { include: ['study/*/'], dryRun: true });
    expect(removed).toContain('study/sub-02');
    expect(removed).not.toContain('study/participants.tsv');
  });

  it('is not widened to everything by an empty path in an export', async () => {
    const { archive, target } = await study();
    expect(coldframe(['export', archive, '', '-o', `${target}.tar`]).status).toBe(2);
  });

  it('is pointed to by a path with a wildcard', async () => {
    const { archive, target } = await study();
    const paths = ['study/sub-*'];
    for (const job of [
      () => list(archive, { paths }),
      () => extract(archive, target, { paths }),
      () => remove(archive, paths),
    ])
      await expect(job()).rejects.toThrow('--include');
    for (const command of ['cat', 'verify'])
      expect(coldframe([command, archive, ...paths]).err).toContain('--include');
    await expect(list(archive, { paths: ['study/typo'] })).rejects.toThrow(/\.cfa\.$/);
    expect(String(receiver('list', archive, ...paths).problems)).toContain('--include');
  });
});

it.skipIf(process.platform === 'win32')('names a pipe as the cause, without waiting for it', () => {
  const cwd = writeTree(scratchFolder(), { 'source/a': 'a' });
  execFileSync('mkfifo', ['fifo'], { cwd });
  const commands = [
    'list fifo',
    'list /dev/stdin',
    'info -',
    'verify fifo',
    'extract fifo -o out',
    'cat fifo a',
    'report fifo --format csv',
    'add fifo source',
    'add fifo source --resume',
    'remove fifo a',
    'protect fifo',
    'export fifo -o out.tar',
    'find a fifo',
    'keys fifo',
    'repair fifo -o out.cfa',
  ];
  for (const command of commands) {
    const { status, err } = coldframe(command.split(' '), { cwd, input: '', timeout: 20_000 });
    expect([command, status, err]).toEqual([command, 1, expect.stringMatching(/a pipe\. .* seek/)]);
  }
  expect(String(receiver('list', join(cwd, 'fifo')).problems)).toContain('it is a pipe');
});
