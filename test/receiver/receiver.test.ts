import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HEADER_BYTES } from '../../src/engine/archive/header.js';
import { framesOf, pack, withArchive } from '../../src/engine/index.js';
import { contentsOf } from '../golden/valid.js';
import { coldframe } from '../support/cli.js';
import {
  flipByte,
  noise,
  overwrite,
  scratchFolder,
  snapshot,
  writeTree,
} from '../support/files.js';
import { flipped } from '../support/harm.js';
import { golden, receiver, restored } from './decoders.js';
import { ON_WINDOWS, needs } from '../support/platform.js';

const COMMITS = golden('valid/commits.cfa');

const toTheSecond = (folder: string) => JSON.stringify(snapshot(folder)).replace(/\d{6}"/g, '"');

describe('the receiver', () => {
  it('runs as one file, away from the project', () => {
    const folder = scratchFolder();
    fs.copyFileSync('dist/receiver.cjs', join(folder, 'receiver.cjs'));
    execFileSync(process.execPath, ['receiver.cjs', 'extract', COMMITS, '-o', 'out'], {
      cwd: folder,
    });
    expect(fs.readFileSync(join(folder, 'out/lab/note'), 'utf8')).toBe('second');
  });

  it.skipIf(!fs.existsSync('/dev/full'))('fails when its listing cannot be written', () => {
    const full = fs.openSync('/dev/full', 'w');
    const { status, stderr } = spawnSync(process.execPath, ['dist/receiver.cjs', 'list', COMMITS], {
      stdio: ['ignore', full, 'pipe'],
    });
    fs.closeSync(full);
    expect([status, String(stderr)]).toEqual([1, expect.stringContaining('standard output')]);
  });

  it('reaches earlier commits and single paths', () => {
    const target = scratchFolder();
    expect(receiver('extract', COMMITS, 'lab/note', '-o', target, '--commit', '1').status).toBe(0);
    expect(Object.keys(contentsOf(target))).toEqual(['lab/note']);
    expect(fs.readFileSync(join(target, 'lab/note'), 'utf8')).toBe('first');
    expect(receiver('list', COMMITS, 'lab/link').out).toEqual(['link  lab/link -> a.fa']);
    expect(receiver('list', COMMITS, 'lab/no').problems).toEqual(['Not found: lab/no']);
    expect(receiver('list', COMMITS, '--commit', '9').problems.join()).toContain('no commit 9');
    expect(receiver('extract', COMMITS).status).toBe(2);
  });

  it('restores odd names, permissions and times, and lists names harmlessly', async () => {
    needs('any names');
    const source = writeTree(join(scratchFolder(), 'lab'), { 'sub/\x1b[2J\n': 'a', '-b': 'b' });
    fs.writeFileSync(Buffer.concat([Buffer.from(`${source}/`), Buffer.of(0xff)]), 'c', {
      mode: 0o400,
    });
    fs.utimesSync(join(source, '-b'), '-86400', '-86400');
    const archive = join(scratchFolder(), 'a.cfa');
    await pack([source], archive);
    const { target } = await restored('receiver', archive);
    expect(toTheSecond(join(target, 'lab'))).toBe(toTheSecond(source));
    expect(receiver('list', archive).out.at(-2)).toContain('sub/\\u{1b}[2J\\u{a}');
  });

  it('takes a name as it lists it', async () => {
    needs('any names');
    const source = writeTree(join(scratchFolder(), 'lab'), { 'é\x1b': 'a', '\\x41': 'b', A: 'c' });
    fs.writeFileSync(Buffer.concat([Buffer.from(`${source}/é`), Buffer.of(0xff)]), 'd');
    const archive = join(scratchFolder(), 'a.cfa');
    await pack([source], archive);
    const lines = receiver('list', archive).out.slice(1);
    const names = lines.map((line) => line.split('  ')[2]!);
    expect(names).toEqual(['lab/A', 'lab/\\x41', 'lab/é\\u{1b}', 'lab/é\\xff']);
    expect(names.flatMap((name) => receiver('list', archive, name).out)).toEqual(lines);
  });

  it('restores a selection as the engine does, with link targets and parents', async () => {
    needs('links', 'modes');
    const files = { 'annex/ab/key': 'data', 'annex/cd/other': 'other', 'sub/eeg/note': 'note' };
    const source = writeTree(join(scratchFolder(), 'lab'), files);
    fs.symlinkSync('annex/ab', join(source, 'store'));
    fs.symlinkSync('../../store/key', join(source, 'sub/eeg/data'));
    fs.symlinkSync('loop', join(source, 'sub/eeg/loop'));
    fs.chmodSync(source, 0o700);
    fs.chmodSync(join(source, 'annex'), 0o750);
    const [archive, ours, theirs] = [
      join(scratchFolder(), 'a.cfa'),
      scratchFolder(),
      scratchFolder(),
    ];
    await pack([source], archive);
    const { status } = receiver('extract', archive, 'lab/sub/eeg', '-o', ours);
    expect(status).toBe(coldframe(['extract', archive, 'lab/sub/eeg', '-o', theirs]).status);
    expect(fs.readFileSync(join(ours, 'lab/sub/eeg/data'), 'utf8')).toBe('data');
    expect(fs.existsSync(join(ours, 'lab/annex/cd'))).toBe(false);
    expect(fs.statSync(join(ours, 'lab/annex')).mode & 0o777).toBe(0o750);
    expect(toTheSecond(join(ours, 'lab'))).toBe(toTheSecond(join(theirs, 'lab')));
  });

  it.each([
    ['omissions', [], 3, /Not in the archive: lab.outside.*Left out: lab.scratch/],
    ['omissions', ['lab/kept'], 0, /^$/],
    ['late-changes', [], 3, /lab.log: it changed after it was packed.*lab.new: it appeared/],
    ['late-changes', ['lab/log'], 3, /lab.log: it changed after it was packed$/],
    ['late-changes', ['lab/sub'], 0, /^$/],
  ])('says what %s.cfa lacks of %j, and exits as the engine does', (name, paths, status, said) => {
    if (name === 'omissions' && paths.length === 0) needs('links');
    const args = ['extract', golden(`valid/${name}.cfa`), ...paths, '-o'];
    const result = receiver(...args, scratchFolder());
    expect(result.problems.join()).toMatch(said);
    expect([result.status, coldframe([...args, scratchFolder()]).status]).toEqual([status, status]);
  });

  it('leaves holes for long runs of zeros', async () => {
    const content = Buffer.concat([
      noise(1000),
      Buffer.alloc(2 ** 21),
      noise(9),
      Buffer.alloc(2 ** 21),
    ]);
    const archive = join(scratchFolder(), 'a.cfa');
    await pack([writeTree(join(scratchFolder(), 'lab'), { content })], archive, { mode: 'zstd' });
    const path = join((await restored('receiver', archive)).target, 'lab/content');
    expect(fs.readFileSync(path).equals(content)).toBe(true);
    if (!ON_WINDOWS) expect(fs.statSync(path).blocks * 512).toBeLessThan(content.length / 8);
  });

  it('replaces nothing, and follows no link that is in the target', () => {
    needs('links');
    const [target, elsewhere] = [scratchFolder(), scratchFolder()];
    writeTree(target, { 'lab/note': 'mine' });
    fs.symlinkSync(elsewhere, join(target, 'lab/later'));
    fs.symlinkSync(join(elsewhere, 'new'), join(target, 'lab/a.fa'));
    expect(receiver('extract', COMMITS, '-o', target).problems).toHaveLength(5);
    expect(fs.readFileSync(join(target, 'lab/note'), 'utf8')).toBe('mine');
    expect(fs.readdirSync(elsewhere)).toEqual([]);
  });

  it('restores what damage has not touched, without a header or a first catalog', async () => {
    const source = writeTree(join(scratchFolder(), 'lab'), {
      a: noise(300_000),
      b: noise(300_000, 1),
    });
    const archive = join(scratchFolder(), 'a.cfa');
    await pack([source], archive);
    const [first] = await withArchive(archive, {}, ({ last }) => last.commit.copies);
    flipByte(archive, (await framesOf(archive, 'lab/b'))[0]!.offset + 1000);
    overwrite(archive, first, Buffer.alloc(20));
    overwrite(archive, 0, Buffer.alloc(HEADER_BYTES));
    const { target, problems } = await restored('receiver', archive);
    expect(problems.join()).toMatch(/header is damaged.*Not restored: lab\/b/);
    expect(contentsOf(target)).toEqual({ 'lab/a': contentsOf(source).a });
  });

  it.each(['commits', 'format-2-commits', 'upgraded'])(
    'hands out no wrong file of %s.cfa, nor a part as the whole',
    async (name) => {
      const sound = golden(`valid/${name}.cfa`);
      const whole = fs.readFileSync(sound);
      const expected = contentsOf((await restored('receiver', sound)).target);
      const archive = join(scratchFolder(), 'a.cfa');
      await fc.assert(
        fc.asyncProperty(fc.nat(), fc.option(fc.nat(whole.length)), async (seed, length) => {
          fs.writeFileSync(
            archive,
            flipped(seed % 4, seed)(whole).subarray(0, length ?? undefined),
          );
          const { around, target, problems } = await restored('receiver', archive);
          if (problems.length === 0) return void expect(contentsOf(target)).toEqual(expected);
          // An earlier commit, with a warning, has an earlier note.
          const found = Object.entries(contentsOf(around)).filter(
            ([path]) => !path.endsWith('note'),
          );
          for (const [path, hash] of found)
            expect(hash).toBe(expected[path.slice('target/'.length)]);
        }),
        { numRuns: 40 },
      );
    },
  );
});
