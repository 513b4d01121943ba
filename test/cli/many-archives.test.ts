import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, find, framesOf, pack, protect, verify, verifyMany } from '../../src/engine/index.js';
import { coldframe } from '../support/cli.js';
import { flipByte, noise, scratchFolder, writeTree } from '../support/files.js';

/** `a.cfa` has four commits, `b.cfa` one, and `bad.cfa` is a damaged copy of that. */
async function shelf() {
  const cwd = writeTree(scratchFolder(), {
    'a/sub-01.edf': 'first',
    'b/raw/sub-01/x': noise(9000),
    'b/sub-01.log': '',
  });
  const [a, b, bad] = ['a.cfa', 'b.cfa', 'bad.cfa'].map((name) => join(cwd, name)) as [
    string,
    string,
    string,
  ];
  const first = (await pack([join(cwd, 'a')], a)).digest;
  await protect(a, 10);
  await add(a, [writeTree(join(cwd, 'a'), { 'sub-01.edf': 'second!' })], { replace: true });
  const last = (await add(a, [writeTree(join(cwd, 'c'), { 'sub-02.edf': '' })])).digest;
  const ofB = (await pack([join(cwd, 'b')], b, { exclude: ['*.log'] })).digest;
  fs.copyFileSync(b, bad);
  flipByte(bad, (await framesOf(b, 'b/raw/sub-01/x'))[0]!.offset + 500);
  return { a, b, bad, first, last, ofB, run: (...args: string[]) => coldframe(args, { cwd }) };
}

describe('find', () => {
  it('gives each version with its commits, and goes on past an archive that fails', async () => {
    const { a, b } = await shelf();
    const { matches, leftOut, failures } = await find('sub-01*', [a, `${a}.gone`, b]);
    expect(
      matches.map((one) => [
        one.archive,
        one.path,
        one.originalBytes,
        one.firstCommit,
        one.lastCommit,
        one.current,
      ]),
    ).toEqual([
      [a, 'a/sub-01.edf', 5, 1, 2, false],
      [a, 'a/sub-01.edf', 7, 3, 4, true],
      [b, 'b/raw/sub-01', 0, 1, 1, true],
      [b, 'b/raw/sub-01/x', 9000, 1, 1, true],
    ]);
    expect(leftOut).toMatchObject([{ archive: b, path: 'b/sub-01.log' }]);
    expect(failures).toMatchObject([{ archive: `${a}.gone`, kind: 'failed' }]);
  });

  it('exits with 0 only if it found something and searched everything', async () => {
    const { b, run } = await shelf();
    expect(run('find', '*.edf', 'a.cfa', 'b.cfa')).toMatchObject({
      status: 0,
      out: expect.stringMatching(/a\.cfa +1-2 \(earlier\) +5 .* a\/sub-01\.edf/),
    });
    expect(run('find', '*.bam', 'a.cfa', 'b.cfa').status).toBe(1);
    fs.truncateSync(b, 2000);
    expect(run('find', '*.edf', 'a.cfa', 'b.cfa').status).toBe(4);
  });
});

describe('verify', () => {
  it('ends with one table and the worst exit code', async () => {
    const { run } = await shelf();
    expect(run('verify', 'a.cfa', 'b.cfa')).toMatchObject({
      status: 0,
      err: '',
      out: expect.stringContaining('2 of 2 archives whole.'),
    });
    expect(run('verify', 'gone.cfa', 'b.cfa').status).toBe(1);
    const { status, out, err } = run('verify', 'bad.cfa', 'gone.cfa', 'a.cfa');
    expect(status).toBe(4);
    expect(out).toMatch(
      /^Result.*\nDAMAGED .* all .* bad\.cfa\nNOT CHECKED +gone\.cfa\nwhole .* a\.cfa\n1 of 3/,
    );
    expect(err).toContain('bad.cfa: Damaged: b/raw/sub-01/x');
    expect(run('verify', 'a.cfa', 'b.cfa', '--against', 'a').status).toBe(2);
  });

  it('holds an archive to the digest that was recorded', async () => {
    const { a, b, bad, first, last, ofB, run } = await shelf();
    expect(await verify(a)).not.toHaveProperty('expected');
    expect((await verify(a, { expectDigest: last.toUpperCase() })).ok).toBe(true);
    expect((await verify(a, { expectDigest: first, commit: 1 })).ok).toBe(true);
    expect(await verify(a, { expectDigest: ofB })).toMatchObject({
      ok: false,
      expected: { commit: null },
    });
    expect(run('verify', 'a.cfa', '--expect-digest', first)).toMatchObject({
      status: 4,
      err: expect.stringContaining('--commit 1'),
    });

    const statuses = async (expectDigests: string[]) =>
      (await verifyMany([a, b, bad], { expectDigests })).archives.map(({ status }) => status);
    expect(await statuses([ofB])).toEqual(['different', 'whole', 'damaged']);
    expect(await statuses([last, ofB, ofB])).toEqual(['whole', 'whole', 'damaged']);
    for (const wrong of [[last, ofB], [''], [last.slice(0, 12)]])
      await expect(statuses(wrong)).rejects.toMatchObject({ kind: 'usage' });
  });
});
