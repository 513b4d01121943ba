import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { beforeEach, describe, expect, it } from 'vitest';
import * as engine from '../../../../src/engine/index.js';
import { CLI, coldframe } from '../../../support/cli.js';
import { fixtureGzip, gnuGzip, unknownWriter } from '../../../support/compressors.js';
import { flipByte, noise, scratchFolder, writeTree, reproducible } from '../../../support/files.js';
import { joined, patched } from '../../../support/format-files.js';
import { catOf, genome, packFiles, restore, scan } from '../../../support/gzip-files.js';
import { needs, needsProgram } from '../../../support/platform.js';

const MIB = 1024 * 1024;
const sha256 = (bytes: Uint8Array) => createHash('sha256').update(bytes).digest('hex');
const gzip = fixtureGzip;
const [A, B, SCAN] = [genome(100_000), genome(100_000, 1), scan()];
const [A_GZ, B_GZ, SCAN_GZ] = [gzip(A), gzip(B), gzip(SCAN)];
const FIRST_BASES = `>strain0:1-10\n${A.toString().split('\n')[1]!.slice(0, 10)}\n`;
const BROKEN = {
  'cut.fa.gz': [A_GZ.subarray(0, -2000), 'it ends too soon'],
  'crc.fa.gz': [patched(A_GZ, A_GZ.length - 8, 'oops'), 'does not match its own checksum'],
  'second.fa.gz': [joined(A_GZ, B_GZ.subarray(0, 500)), 'it ends too soon'],
  'late.fa.gz': [gzipSync(genome(900_000)).subarray(0, -9), 'it ends too soon'],
} as const;

beforeEach(() => needsProgram('gzip'));

describe('--gzip exact', () => {
  it('codes the content with its plain relatives, and records both hashes', async () => {
    const files = { 'a.fa': A, 'b.fa.gz': B_GZ, 'copy.fa.gz': A_GZ, 'scan.nii.gz': SCAN_GZ };
    const { archive, source, entry } = await packFiles(files);
    expect(entry('b.fa.gz')).toMatchObject({
      mode: 'grammar',
      check: 'identical',
      originalBytes: B_GZ.length,
      sha256: sha256(B_GZ),
      gzip: { kept: 'exact', contentBytes: B.length, contentSha256: sha256(B) },
    });
    expect(entry('b.fa.gz').frameBytes).toBeLessThan(B_GZ.length / 10);
    expect(entry('copy.fa.gz').reason).toBe('Its content is that of lab/a.fa, and stored once.');
    expect(entry('scan.nii.gz')).toMatchObject({ kind: 'volume', mode: 'volume' });

    const { entries } = await engine.list(archive, { paths: ['lab/b.fa.gz'] });
    expect(entries[0]!.gzip).toEqual(entry('b.fa.gz').gzip);
    const verdict = await engine.verify(archive, { against: [source] });
    expect(verdict).toMatchObject({ ok: true, differences: { identical: 4, contentMatched: 0 } });
    const md5s = String((await engine.report(archive, 'md5sum')).bytes);
    expect(md5s).toContain(createHash('md5').update(B_GZ).digest('hex'));
  });

  it('handles a long file of several members the same on any thread count', async () => {
    reproducible();
    const content = joined(genome(9 * MIB), '\n');
    const file = joined(gnuGzip(1)(content.subarray(0, -1)), gzipSync('\n'), 'a signature');
    const { archive, source, entry, folder } = await packFiles({ 'a.fa.gz': file }, { threads: 3 });
    expect(entry('a.fa.gz').gzip).toMatchObject({ kept: 'exact', contentSha256: sha256(content) });
    expect((await catOf(archive, 'a.fa.gz')).equals(file)).toBe(true);
    const range = { start: 2 * MIB, end: Infinity };
    expect((await catOf(archive, 'a.fa.gz', { range })).equals(file.subarray(2 * MIB))).toBe(true);

    await engine.pack([source], join(folder, 'b.cfa'), { threads: 1 });
    const frames = (path: string) => engine.framesOf(path, 'lab/a.fa.gz');
    expect(await frames(join(folder, 'b.cfa'))).toEqual(await frames(archive));
  });

  it('loses only the gzip form when a recipe is damaged', async () => {
    const { archive } = await packFiles({ 'a.fa.gz': A_GZ, 'b.fa': B });
    const recipe = (await engine.framesOf(archive, 'lab/a.fa.gz')).at(-1)!;
    flipByte(archive, recipe.offset + recipe.frameBytes - 20);
    const { report, target, read } = await restore(archive);
    expect(report.failed).toMatchObject([{ path: 'lab/a.fa.gz', damaged: true }]);
    expect(fs.readdirSync(join(target, 'lab'))).toEqual(['b.fa']);
    expect(read('b.fa')).toEqual(B);
    expect((await catOf(archive, 'a.fa.gz', { content: true })).equals(A)).toBe(true);
  });

  it('stores a file whole, and says why, where looking inside does not pay', async () => {
    const files = { 'noise.gz': gzip(noise(9000)), 'empty.gz': gzip(Buffer.alloc(0)) };
    const { entry } = await packFiles({ ...files, 'odd.fa.gz': unknownWriter(A) });
    expect(entry('odd.fa.gz').note).toMatch(/rebuilding it would cost more than it saves/);
    for (const name of Object.keys(files)) {
      expect(entry(name)).toMatchObject({ gzip: null, warnings: [] });
      expect(entry(name).note).toMatch(/stored whole, because its content would take no less/);
    }
  });

  it('takes a file that changes after its recipe was made as it now is', async () => {
    const folder = scratchFolder();
    const source = writeTree(join(folder, 'lab'), { 'a.fa.gz': A_GZ });
    const onProgress = ({ stage, doneBytes }: engine.Progress) => {
      if (stage === 'packing' && doneBytes === 0) fs.writeFileSync(join(source, 'a.fa.gz'), B_GZ);
    };
    const report = await engine.pack([source], join(folder, 'a.cfa'), { onProgress });
    expect(report.entries.at(-1)!.note).toMatch(/stored whole, because it changed/);
    expect((await catOf(join(folder, 'a.cfa'), 'a.fa.gz')).equals(B_GZ)).toBe(true);
  });
});

describe('--gzip content', () => {
  it('restores the content without .gz, and never calls that identical', async () => {
    const files = { 'a.fa.gz': A_GZ, 'scan.nii.GZ': joined(SCAN_GZ, '\0\0'), 'b.mgz': B_GZ };
    const { archive, source, entry } = await packFiles(files, { gzip: 'content' });
    expect(entry('a.fa')).toMatchObject({
      check: 'content-matched',
      sha256: sha256(A),
      gzip: { kept: 'content', gzipBytes: A_GZ.length, gzipSha256: sha256(A_GZ) },
    });
    expect(entry('b.mgz')).toMatchObject({
      check: 'identical',
      note: expect.stringMatching(/no ending/),
    });

    const { read, report } = await restore(archive);
    expect([read('a.fa'), read('scan.nii'), read('b.mgz')].map(sha256)).toEqual(
      [A, SCAN, B_GZ].map(sha256),
    );
    expect(report.entries.filter(({ check }) => check === 'content-matched')).toHaveLength(2);
    const { status, out } = coldframe(['verify', archive, '--against', source]);
    expect(status).toBe(0);
    expect(out).toMatch(/content matched +lab\/a\.fa$/m);
    expect(out).toContain('1 file on disk matched the archive, and 2 more by content only.');

    fs.writeFileSync(join(source, 'a.fa.gz'), B_GZ);
    const { differences } = await engine.verify(archive, { against: [source] });
    expect(differences).toMatchObject({ changed: ['lab/a.fa.gz'], missing: [], added: [] });
  });

  it('reads every member, and drops no data that follows them', async () => {
    const long = genome(9 * MIB);
    const signed = joined(A_GZ, 'a signature');
    const files = {
      'ab.fa.gz': joined(A_GZ, B_GZ),
      'long.fa.gz': gnuGzip(1)(long),
      'c.gz': signed,
    };
    const { archive, entry } = await packFiles(files, { gzip: 'content', mode: 'zstd' });
    expect(entry('c.gz').note).toMatch(/stored whole, because other data follows/);
    const { read } = await restore(archive);
    expect([read('ab.fa'), read('long.fa'), read('c.gz')].map(sha256)).toEqual(
      [joined(A, B), long, signed].map(sha256),
    );
  });

  it('keeps a file exactly where a link would dangle without it', async () => {
    needs('links');
    const folder = scratchFolder();
    const source = writeTree(join(folder, 'lab'), { 'a.fa.gz': A_GZ });
    fs.symlinkSync('a.fa.gz', join(source, 'link'));
    await engine.pack([source], join(folder, 'a.cfa'), { gzip: 'content' });
    expect((await restore(join(folder, 'a.cfa'))).read('link').equals(A_GZ)).toBe(true);
  });

  it.each(['a.fa', 'a.fa/in-a-folder', 'a.fa.bgz'])('refuses a clash with %s', async (other) => {
    const folder = scratchFolder();
    const source = writeTree(join(folder, 'lab'), { 'a.fa.gz': A_GZ, [other]: B_GZ });
    const packing = engine.pack([source], join(folder, 'a.cfa'), { gzip: 'content' });
    await expect(packing).rejects.toThrow(/would both be restored as lab\/a\.fa\./);
    expect(fs.readdirSync(folder)).toEqual(['lab']);
  });
});

describe.each(['exact', 'content'] as const)('with --gzip %s', (choice) => {
  const named = (name: string) => (choice === 'exact' ? `${name}.gz` : name);

  it('a broken file is stored whole and flagged', async () => {
    const files = Object.fromEntries(
      Object.entries(BROKEN).map(([name, [bytes]]) => [name, bytes]),
    );
    const { archive, entry } = await packFiles({ ...files, 'a.fa.gz': A_GZ }, { gzip: choice });
    const { read } = await restore(archive);
    for (const [name, [bytes, cause]] of Object.entries(BROKEN)) {
      expect(entry(name)).toMatchObject({ gzip: null, format: 'gzip', check: 'identical' });
      expect(entry(name).warnings).toEqual([expect.stringMatching(`it is broken: .*${cause}`)]);
      expect(read(name).equals(bytes)).toBe(true);
    }
    await expect(catOf(archive, 'cut.fa.gz', { content: true })).rejects.toThrow(/broken gzip/);
  });

  it('add skips what is there, and remove leaves the rest whole', async () => {
    const options = { gzip: choice };
    const { archive, source } = await packFiles({ 'a.fa.gz': A_GZ, 's.nii.gz': SCAN_GZ }, options);
    writeTree(source, { 'b.fa.gz': B_GZ, 'plain.fa': A, 's.nii.gz': gzip(scan(12)) });
    const added = await engine.add(archive, [source], options);
    expect(added.unchanged).toEqual([`lab/${named('a.fa')}`]);
    expect(added.omitted.map(({ path }) => path)).toEqual([`lab/${named('s.nii')}`]);
    expect(added.entries.map(({ frameBytes }) => frameBytes < 2000)).toEqual([true, true]);

    // Its bytes are not those of the entry that has its hash, whose frames hold content.
    writeTree(source, { 'whole.gz': A_GZ });
    await engine.add(archive, [source], { gzip: 'store' });
    const { copiesKept } = await engine.remove(archive, [`lab/${named('a.fa')}`]);
    expect(copiesKept).toEqual(expect.arrayContaining(['lab/plain.fa', 'lab/whole.gz']));
    const { read } = await restore(archive);
    const kept = [named('b.fa'), named('s.nii'), 'plain.fa', 'whole.gz'].map(read);
    const expected = choice === 'exact' ? [B_GZ, SCAN_GZ] : [B, SCAN];
    expect(kept.map(sha256)).toEqual([...expected, A, A_GZ].map(sha256));
  });

  it('an enormous expansion stays in bounded memory', () => {
    const folder = scratchFolder();
    const [bomb, archive] = [join(folder, 'zeros.gz'), join(folder, 'a.cfa')];
    fs.writeFileSync(bomb, Buffer.concat(Array(32).fill(gnuGzip(1)(Buffer.alloc(16 * MIB)))));
    const peak = 'process.on("exit", () => console.error(process.resourceUsage().maxRSS))';
    for (const args of [
      ['pack', bomb, '-o', archive, '--gzip', choice],
      ['verify', archive],
    ]) {
      const command = ['--import', `data:text/javascript,${peak}`, CLI, ...args];
      const { stdout, stderr } = spawnSync(process.execPath, [
        ...command,
        '--json',
        '--threads',
        '2',
      ]);
      expect(JSON.parse(String(stdout)).entries[0].gzip).toMatchObject({
        kept: choice,
        contentBytes: 512 * MIB,
      });
      expect(Number(String(stderr).trim().split('\n').at(-1)) * 1024).toBeLessThan(450 * MIB);
    }
  });
});

it.each(['exact', 'content', 'store'] as const)(
  'cat reads the content of a file kept by %s',
  async (choice) => {
    const { archive, report } = await packFiles({ 'a.fa.gz': A_GZ }, { gzip: choice });
    const { path, gzip: forms } = report.entries.at(-1)!;
    expect(forms?.kept ?? 'store').toBe(choice);
    const name = path.replace('lab/', '');
    expect(coldframe(['cat', archive, path, '--content']).bytes.equals(A)).toBe(true);
    const range = { start: 70_000, end: 70_010 };
    expect(await catOf(archive, name, { content: true, range })).toEqual(
      A.subarray(70_000, 70_010),
    );
    expect(String(await catOf(archive, name, { region: 'strain0:1-10' }))).toBe(FIRST_BASES);
  },
);

it('Plan sees inside gzip files, and forecasts each choice', async () => {
  const files = { 'a.fa.gz': A_GZ, 'b.fa.gz': B_GZ, 'scan.nii.gz': SCAN_GZ };
  const { source, report } = await packFiles(files);
  const { entries } = await engine.survey([source]);
  expect(entries.map(({ kind, gzip }) => [kind, gzip])).toEqual([
    ['genome', true],
    ['genome', true],
    ['volume', true],
  ]);
  const trials = await engine.compare([source], { modes: ['auto'] });
  expect(trials.map(({ kind }) => kind)).toEqual(['volume', 'genome']);

  const [exact, content, store] = await engine.timeGzipChoices([source]);
  const frameBytes = report.entries.reduce((sum, entry) => sum + entry.frameBytes, 0);
  expect(exact!.archiveBytes / frameBytes).toBeCloseTo(1, 1);
  expect(store!.archiveBytes / report.originalBytes).toBeCloseTo(1, 1);
  expect(content!.archiveBytes).toBeLessThan(exact!.archiveBytes);
  expect(await engine.timeGzipChoices([writeTree(scratchFolder(), { 'a.fa': A })])).toEqual([]);
});
