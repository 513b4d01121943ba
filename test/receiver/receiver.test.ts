import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HEADER_BYTES } from '../../src/engine/archive/header.js';
import { framesOf, pack, withArchive } from '../../src/engine/index.js';
import { contentsOf } from '../golden/valid.js';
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

const COMMITS = golden('valid/commits.cfa');

describe('the receiver', () => {
  it('runs as one file, away from the project', () => {
    const folder = scratchFolder();
    fs.copyFileSync('dist/receiver.cjs', join(folder, 'receiver.cjs'));
    execFileSync(process.execPath, ['receiver.cjs', 'extract', COMMITS, '-o', 'out'], {
      cwd: folder,
    });
    expect(fs.readFileSync(join(folder, 'out/lab/note'), 'utf8')).toBe('second');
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
    const source = writeTree(join(scratchFolder(), 'lab'), { 'sub/\x1b[2J\n': 'a', '-b': 'b' });
    fs.writeFileSync(Buffer.concat([Buffer.from(`${source}/`), Buffer.of(0xff)]), 'c', {
      mode: 0o400,
    });
    fs.utimesSync(join(source, '-b'), '-86400', '-86400');
    const archive = join(scratchFolder(), 'a.cfa');
    await pack([source], archive);
    const { target } = await restored('receiver', archive);
    const toTheSecond = (folder: string) =>
      JSON.stringify(snapshot(folder)).replace(/\d{6}"/g, '"');
    expect(toTheSecond(join(target, 'lab'))).toBe(toTheSecond(source));
    expect(receiver('list', archive).out.at(-2)).toContain('sub/\\u{1b}[2J\\u{a}');
  });

  it('replaces nothing, and follows no link that is in the target', () => {
    const [target, elsewhere] = [scratchFolder(), scratchFolder()];
    writeTree(target, { 'lab/note': 'mine' });
    fs.symlinkSync(elsewhere, join(target, 'lab/later'));
    fs.symlinkSync(join(elsewhere, 'new'), join(target, 'lab/a.fa'));
    expect(receiver('extract', COMMITS, '-o', target).problems).toHaveLength(4);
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

  it('never hands out a wrong file, nor an incomplete archive as complete', async () => {
    const whole = fs.readFileSync(COMMITS);
    const expected = contentsOf((await restored('receiver', COMMITS)).target);
    const archive = join(scratchFolder(), 'a.cfa');
    await fc.assert(
      fc.asyncProperty(fc.nat(), fc.option(fc.nat(whole.length)), async (seed, length) => {
        fs.writeFileSync(archive, flipped(seed % 4, seed)(whole).subarray(0, length ?? undefined));
        const { around, target, problems } = await restored('receiver', archive);
        if (problems.length === 0) return void expect(contentsOf(target)).toEqual(expected);
        // An earlier commit, with a warning, has an earlier note.
        const found = Object.entries(contentsOf(around)).filter(([path]) => !path.endsWith('note'));
        for (const [path, hash] of found) expect(hash).toBe(expected[path.slice('target/'.length)]);
      }),
      { numRuns: 60 },
    );
  });
});
