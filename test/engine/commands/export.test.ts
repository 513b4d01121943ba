import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { allExtents, type FileEntry } from '../../../src/engine/archive/catalog/entry.js';
import { age } from '../../../src/engine/archive/keys/age.js';
import { withArchive } from '../../../src/engine/archive/open-archive.js';
import { TarBundle } from '../../../src/engine/export/tar.js';
import { tarHeaders } from '../../../src/engine/export/tar-headers.js';
import {
  add,
  exportFiles,
  extract,
  find,
  framesOf,
  list,
  pack,
  verify,
  verifyMany,
  type ExportOptions,
  type VerifyManyOptions,
} from '../../../src/engine/index.js';
import { receiver } from '../../receiver/decoders.js';
import { coldframe } from '../../support/cli.js';
import { awkwardArchive, hasProgram, run } from '../../support/exports.js';
import { flipByte, noise, scratchFolder, snapshot, writeTree } from '../../support/files.js';
import { HAS_LINKS, ON_WINDOWS, needs } from '../../support/platform.js';

const PYTHON_TAR = 'import sys, tarfile; tarfile.open(sys.argv[1]).extractall(sys.argv[2])';
const UNPACKERS = {
  'tar tar': (file, into) => ['tar', '-xpf', file, '-C', into],
  'tar bsdtar': (file, into) => ['bsdtar', '-xpf', file, '-C', into],
  'tar python3': (file, into) => ['python3', '-Wignore', '-c', PYTHON_TAR, file, into],
  'zip unzip': (file, into) => ['unzip', '-q', '-^', file, '-d', into],
  'zip bsdtar': (file, into) => ['bsdtar', '-xpf', file, '-C', into],
} satisfies Record<string, (file: string, into: string) => string[]>;
const unpackers = Object.entries(UNPACKERS)
  .map(([name, command]) => ({ format: name.slice(0, 3), program: name.slice(4), command }))
  .filter(({ program }) => hasProgram(program));

/** Not every program sets the time of a link, and zip keeps whole seconds. */
const comparable = (folder: string, isExact: boolean) =>
  Object.entries(snapshot(folder)).map(([path, facts]) =>
    isExact ? [path, facts] : [path, facts.replace(facts.startsWith('->') ? /\d+$/ : /\d{6}$/, '')],
  );

describe('a tar or zip export', () => {
  it.each(unpackers)(
    'as $format comes back through $program',
    async ({ format, program, command }) => {
      const { folder, source, archive } = await awkwardArchive();
      const [output, into] = [join(folder, `out.${format}`), writeTree(join(folder, 'into'), {})];
      expect(await exportFiles(archive, output)).toMatchObject({
        format,
        dangling: [],
        warnings: [],
      });
      expect(run(command(output, into))).toEqual({ status: 0, problems: '' });
      const isExact = format === 'tar' && program !== 'python3';
      expect(comparable(join(into, 'lab'), isExact)).toEqual(comparable(source, isExact));
      expect(fs.statSync(join(into, 'lab/same-inode')).nlink).toBe(format === 'tar' ? 2 : 1);
    },
  );

  it('states a size over 8 GiB and a time before 1970 in records', () => {
    const entry = {
      path: 'big',
      type: 'file',
      permissions: 0o6755,
      modifiedNs: -1_500_000_000n,
      content: { size: 2 ** 33 },
    };
    const headers = tarHeaders(entry as FileEntry).toString('latin1');
    expect(headers).toContain('19 size=8589934592\n22 mtime=-1.500000000\n');
    expect(parseInt(headers.slice(-412, -404), 8)).toBe(0o755);
  });

  it('goes to standard output as it would to a file', async () => {
    const { folder, archive } = await awkwardArchive();
    await exportFiles(archive, join(folder, 'a.tar'), { paths: ['lab/a'] });
    const { status, bytes, err } = coldframe([
      'export',
      archive,
      'lab/a',
      '--format',
      'tar',
      '-o',
      '-',
    ]);
    expect([status, err]).toEqual([0, '']);
    expect(bytes.equals(fs.readFileSync(join(folder, 'a.tar')))).toBe(true);
  });

  it.each(unpackers.filter(({ format }) => format === 'tar'))(
    'that is cut short fails in $program',
    async ({ command }) => {
      const folder = scratchFolder();
      const file = {
        path: 'a',
        type: 'file',
        permissions: 0o644,
        modifiedNs: 0n,
        content: { size: 1024 },
      } as FileEntry;
      // The hash fails only once all of the file is written, or the job stops between two members.
      for (const isMatched of [false, true]) {
        const output = join(folder, `${isMatched}.tar`);
        const bundle = new TarBundle((bytes) => fs.appendFileSync(output, bytes));
        await bundle.begin(file);
        await bundle.write(noise(1024));
        if (isMatched) await bundle.end();
        await bundle.abort();
        expect(run(command(output, folder)).status).not.toBe(0);
      }
    },
  );
});

const bases = (seed: number) =>
  Array.from(noise(120_000, seed), (byte) => 'ACGT'[byte & 3]).join('');
const reads = (mate: number) =>
  Array.from(
    { length: 1500 },
    (_, at) =>
      `@run:${at}/${mate}\n${noise(100, 2 * at + mate).reduce((text, byte) => text + 'ACGT'[byte & 3], '')}\n+\n${'I'.repeat(100)}\n`,
  ).join('');

/** All that is another's has "other" in its name or text. */
async function twoSubjects() {
  const folder = scratchFolder();
  const [own, shared] = [bases(1), noise(400_000, 2)];
  const source = writeTree(join(folder, 'study'), {
    'a-other/genome.fa': `>other\n${own}${bases(3)}\n`,
    'a-other/copy.bin': shared,
    'a-other/note.txt': 'other diagnosis',
    'a-other/skip.log': '',
    'mine/genome.fa': `>mine\n${own}\n`,
    'mine/copy.bin': shared,
    'mine/note.txt': 'other first version',
    'mine/table.tsv.gz': gzipSync('a\tb\n'.repeat(20_000)),
    'mine/other.log': '',
    'mine/s_R1.fastq': reads(1),
    'mine/s_R2.fastq': reads(2),
  });
  fs.linkSync(join(source, 'a-other/copy.bin'), join(source, 'mine/linked.bin'));
  const archive = join(folder, 'study.cfa');
  await pack([source], archive, { exclude: ['*other.log', 'skip.log'] });
  writeTree(source, { 'mine/note.txt': 'mine' });
  await add(archive, [source], { replace: true, exclude: ['*other.log', 'skip.log'] });
  return { folder, source, archive };
}

describe('an export', () => {
  it('as an archive holds nothing of the other files', async () => {
    const { folder, source, archive } = await twoSubjects();
    const output = join(folder, 'mine.cfa');
    const { digest } = await exportFiles(archive, output, {
      paths: ['study/mine'],
      include: ['*.{fa,bin,txt,gz,log}', '*R1*'],
    });
    expect(await verify(output, { expectDigest: digest })).toMatchObject({
      ok: true,
      commit: 1,
      files: 6,
      omitted: [],
    });
    await withArchive(output, {}, (open) => {
      const entries = [...open.catalog.entries()];
      const told = JSON.stringify([entries, open.catalog.sources], (_, value) =>
        typeof value === 'bigint' ? 0 : value,
      );
      expect(told).not.toMatch(/[^"]other|other[^"B]|R2/);
      const extents = entries.flatMap(({ content }) => (content ? allExtents(content) : []));
      const used = new Map(
        extents.map(([frame, offset, length]) => [`${frame} ${offset}`, length]),
      );
      const frames = Array.from(
        { length: open.info().frames },
        (_, number) => open.frames.decode(number).length,
      );
      const total = (lengths: Iterable<number>) =>
        [...lengths].reduce((sum, length) => sum + length, 0);
      // Beside the files' own bytes, frames hold only the one genome's sequence, and a little about it.
      expect(total(frames) - total(used.values())).toBeLessThanOrEqual(120_100);
    });
    const copies = (await list(output, { include: ['*.bin'] })).entries;
    expect(Math.max(...copies.map(({ frameBytes }) => frameBytes))).toBeGreaterThan(400_000);

    for (const name of ['s_R2.fastq', 'other.log']) fs.rmSync(join(source, 'mine', name));
    expect(receiver('extract', output, '-o', join(folder, 'back')).status).toBe(0);
    const contents = (root: string) => snapshot(join(root, 'mine'), { attributes: false });
    expect(contents(join(folder, 'back/study'))).toEqual(contents(source));
  });

  it('follows no link unasked, and says what it lacks', async () => {
    needs('links');
    const folder = writeTree(scratchFolder(), { 'lab/mine/a': 'a', 'lab/annex/data': 'secret' });
    fs.symlinkSync('../annex/data', join(folder, 'lab/mine/link'));
    await pack([join(folder, 'lab')], join(folder, 'lab.cfa'));
    const exported = (...flags: string[]) =>
      coldframe(['export', 'lab.cfa', 'lab/mine', '-o', '-', ...flags], { cwd: folder });
    const [alone, followed] = [exported(), exported('--follow-links')];
    expect([alone.status, alone.out.includes('secret'), alone.err]).toEqual([
      3,
      false,
      expect.stringContaining('lab/mine/link'),
    ]);
    expect([followed.status, followed.out.includes('secret')]).toEqual([0, true]);
  });

  it('fails on a damaged file and leaves nothing, but takes the others', async () => {
    needs('Unix tools');
    const { folder, archive } = await awkwardArchive();
    flipByte(archive, (await framesOf(archive, 'lab/a/large.bin'))[0]!.offset + 5000);
    const before = fs.readdirSync(folder);
    for (const format of ['tar', 'zip', 'cfa'])
      await expect(exportFiles(archive, join(folder, `out.${format}`))).rejects.toMatchObject({
        kind: 'damage',
      });
    expect(fs.readdirSync(folder)).toEqual(before);
    const { status, bytes } = coldframe(['export', archive, '-o', '-']);
    expect([status, run(['tar', '-tf', '-'], bytes).status]).toEqual([4, 2]);
    await exportFiles(archive, join(folder, 'rest.cfa'), { paths: ['lab/run.sh'] });
    expect((await extract(join(folder, 'rest.cfa'), join(folder, 'rest'))).restoredBytes).toBe(9);
  });

  it.each(['tar', 'zip', 'cfa'] as const)(
    'as %s replaces nothing unasked, and never its archive',
    async (format) => {
      const folder = writeTree(scratchFolder(), {
        'lab/a': noise(3_000_000),
        [`out.${format}`]: 'precious',
      });
      const [archive, output] = [join(folder, 'lab.cfa'), join(folder, `out.${format}`)];
      await pack([join(folder, 'lab')], archive, { mode: 'store' });
      fs.chmodSync(archive, 0o600);
      (HAS_LINKS ? fs.symlinkSync : fs.linkSync)(archive, join(folder, 'alias'));
      const before = fs.readdirSync(folder);
      await expect(exportFiles(archive, output)).rejects.toThrow('already exists');
      await expect(
        exportFiles(archive, join(folder, 'alias'), { format, force: true }),
      ).rejects.toThrow('its archive');

      const cancel = new AbortController();
      const cancelling = { force: true, signal: cancel.signal, onProgress: () => cancel.abort() };
      await expect(exportFiles(archive, output, cancelling)).rejects.toMatchObject({
        kind: 'cancelled',
      });
      if (!ON_WINDOWS) {
        const full = run([
          'bash',
          '-c',
          'trap "" XFSZ; ulimit -f 1500; exec "$@"',
          '-',
          process.execPath,
          'dist/cli.cjs',
          'export',
          archive,
          '-o',
          output,
          '--force',
        ]);
        expect(full).toEqual({ status: 1, problems: expect.stringContaining('file too large') });
      }
      expect([fs.readdirSync(folder), fs.readFileSync(output, 'utf8')]).toEqual([
        before,
        'precious',
      ]);

      const { outputBytes } = await exportFiles(archive, output, { force: true });
      const mode = ON_WINDOWS ? 0o100666 : 0o100600;
      expect(fs.statSync(output)).toMatchObject({ size: outputBytes, mode });
    },
  );
});

it('keeps an export of an encrypted archive encrypted, or says that it is plain', async () => {
  const folder = writeTree(scratchFolder(), { 'lab/patient-name': 'diagnosis', 'lab/b': 'b' });
  const [own, guest] = ['own', 'guest'].map((name) => {
    const identity = age('newIdentity');
    writeTree(folder, { [name]: identity });
    return { identityFiles: [join(folder, name)], recipients: [age('recipientOf', identity)!] };
  });
  const archive = join(folder, 'lab.cfa');
  await pack([join(folder, 'lab')], archive, { recipients: own!.recipients });
  const { identityFiles } = own!;
  const exported = (name: string, options: ExportOptions = {}) =>
    exportFiles(archive, join(folder, name), { identityFiles, include: ['patient*'], ...options });
  const opens = (name: string, keys?: { identityFiles: string[] }) =>
    verify(join(folder, name), keys).then(
      ({ ok }) => ok,
      () => false,
    );

  expect(await exported('same.cfa')).toMatchObject({ encrypted: true, warnings: [] });
  expect(fs.readFileSync(join(folder, 'same.cfa'), 'latin1')).not.toMatch(/patient|diagnosis/);
  expect([await opens('same.cfa'), await opens('same.cfa', own)]).toEqual([false, true]);
  await exported('guest.cfa', { recipients: guest!.recipients });
  expect([await opens('guest.cfa', own), await opens('guest.cfa', guest)]).toEqual([false, true]);

  for (const name of ['plain.cfa', 'plain.tar', 'plain.zip']) {
    const { encrypted, warnings } = await exported(name, { plain: name === 'plain.cfa' });
    expect([encrypted, warnings]).toEqual([false, [expect.stringContaining('is plain')]]);
    if (!ON_WINDOWS) expect(fs.statSync(join(folder, name)).mode & 0o777).toBe(0o600);
  }
  await expect(exported('no.zip', guest)).rejects.toMatchObject({ kind: 'usage' });

  const shelf = ['lab.cfa', 'plain.cfa', 'guest.cfa'].map((name) => join(folder, name));
  const { matches, failures } = await find('patient*', shelf, { identityFiles });
  expect([matches.length, failures]).toMatchObject([2, [{ archive: shelf[2], kind: 'failed' }]]);
  const statuses = async (options: VerifyManyOptions) =>
    (await verifyMany(shelf, options)).archives.map(({ status }) => status);
  expect(await statuses({ identityFiles })).toEqual(['whole', 'whole', 'failed']);
  const expectDigests = [(await list(archive, { identityFiles })).digest];
  expect(await statuses({ storedOnly: true, expectDigests })).toEqual([
    'whole',
    'different',
    'different',
  ]);
});
