// An archive from Linux, restored by the rules of Windows: on Windows itself, or by `names` elsewhere.
import * as fs from 'node:fs';
import { join, sep } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { extract, verify } from '../../../src/engine/index.js';
import { receiver } from '../../receiver/decoders.js';
import { coldframe } from '../../support/cli.js';
import { snapshot, writeTree } from '../../support/files.js';
import { HAS_LINKS, needs } from '../../support/platform.js';
import { systemError } from '../../support/storage.js';
import { appendCopies, packedLab } from '../../support/trees.js';

vi.mock('node:fs', async (original) => {
  const real = await original<typeof fs>();
  return { ...real, symlinkSync: vi.fn(real.symlinkSync) };
});

const RENAMED = {
  'lab/..\\..\\escape': 'lab/..%5C..%5Cescape',
  'lab/12:30': 'lab/12%3A30',
  'lab/C:\\x': 'lab/C%3A%5Cx',
  'lab/aux.txt': 'lab/aux_.txt',
  'lab/dot.': 'lab/dot%2E',
  'lab/readme': 'lab/readme (2)',
  'lab/\udce9': 'lab/%E9',
};
const asReported = Object.entries(RENAMED).map(([path, onDisk]) => ({ path, onDisk }));
const options = { names: 'windows', threads: 1 } as const;

async function fromLinux(links: Record<string, string> = {}) {
  const { folder, archive } = await packedLab({ README: 'upper', other: 'other', 'sub/x': 'x' });
  const files = Object.keys(RENAMED).filter((path) => path !== 'lab/12:30');
  await appendCopies(archive, 'lab/sub', ['lab/12:30']);
  await appendCopies(archive, 'lab/other', [...files, 'lab/12:30/run'].sort());
  for (const [path, linkTarget] of Object.entries(links)) {
    await appendCopies(archive, 'lab/sub', [path], (entry) =>
      Object.assign(entry, { type: 'link', linkTarget }),
    );
  }
  const out = join(folder, 'out');
  const read = (path: string) => fs.readFileSync(join(out, path), 'utf8');
  return { folder, archive, out, read };
}

describe('names that Windows does not allow', () => {
  it('are changed and reported, the same each time, and compare as the same', async () => {
    const { folder, archive, out, read } = await fromLinux();
    const report = await extract(archive, out, options);
    expect(report).toMatchObject({ renamed: asReported, failed: [] });
    expect(report.warnings.join()).toContain('7 names had to be changed');
    expect(['lab/README', 'lab/readme (2)', 'lab/12%3A30/run'].map(read)).toEqual([
      'upper',
      'other',
      'other',
    ]);
    expect(fs.readdirSync(folder).sort()).toEqual(['lab', 'lab.cfa', 'out']);
    expect(await extract(archive, out, options)).toMatchObject({ alreadyThere: 10, failed: [] });

    for (const against of [[out], [join(out, 'lab')]]) {
      expect(await verify(archive, { against })).toMatchObject({
        ok: true,
        differences: { identical: 10, renamed: asReported },
      });
    }
    writeTree(out, { 'lab/aux_.txt': 'OTHER' });
    expect((await verify(archive, { against: [out] })).differences).toMatchObject({
      changed: ['lab/aux.txt'],
      missing: [],
    });
  });

  it('do not depend on the selection, so no file is replaced by its twin', async () => {
    const { archive, out, read } = await fromLinux();
    await extract(archive, out, { ...options, paths: [join('lab', 'README')] });
    const report = await extract(archive, out, { ...options, paths: ['lab/readme'], force: true });
    expect(report).toMatchObject({ replaced: [], renamed: [{ path: 'lab/readme' }] });
    expect(read('lab/README')).toBe('upper');
  });

  it('are found by a comparison, where a source itself has one', async () => {
    const { folder, archive } = await packedLab({ a: 'a' });
    await appendCopies(archive, 'lab', ['con']);
    await appendCopies(archive, 'lab/a', ['con/b']);
    const out = join(folder, 'out');
    await extract(archive, out, options);
    for (const against of [[out], [join(out, 'lab'), join(out, 'con_')]]) {
      expect(await verify(archive, { against })).toMatchObject({
        ok: true,
        differences: { identical: 2, beside: [], renamed: [{ path: 'con', onDisk: 'con_' }] },
      });
    }
  });

  it('are listed alike by the command line and the receiver, which restore the same', async () => {
    const links = { 'lab/to-sub': 'sub/..', 'lab/twin': 'to-sub/readme' };
    const { folder, archive, out } = await fromLinux(HAS_LINKS ? links : {});
    const second = join(folder, 'second');
    const { status, err } = coldframe(['extract', archive, '-o', out, '--names', 'windows']);
    const received = receiver('extract', archive, '-o', second, '--names', 'windows');
    const renamings = (lines: string[]) => lines.flatMap((line) => line.match(/Renamed: .*/) ?? []);
    expect([status, received.status, renamings(received.problems).length]).toEqual([0, 0, 7]);
    expect(renamings(err.split('\n'))).toEqual(renamings(received.problems));
    expect(snapshot(second, { attributes: false })).toEqual(snapshot(out, { attributes: false }));
  });

  it('are changed in the targets of links too', async () => {
    needs('links');
    const { archive, out, read } = await fromLinux({
      'lab/sub/run': '../12:30/run',
      'lab/twin': 'readme',
      'lab/away': '\\\\host\\share',
    });
    expect((await extract(archive, out, options)).dangling).toEqual(['lab/away']);
    expect(['lab/sub/run', 'lab/twin'].map(read)).toEqual(['other', 'other']);
    expect(fs.readlinkSync(join(out, 'lab/away'))).not.toContain('\\');
    expect(fs.readlinkSync(join(out, 'lab/sub/run'))).toBe(['..', '12%3A30', 'run'].join(sep));
    expect((await verify(archive, { against: [out] })).ok).toBe(true);
  });
});

it('puts a file in place of a link that cannot be made, and reports the other links', async () => {
  const { archive, out, read } = await fromLinux({ 'lab/to-file': 'readme', 'lab/to-sub': 'sub' });
  const refusing = vi.mocked(fs.symlinkSync).mockImplementation(() => {
    throw systemError('EPERM');
  });
  onTestFinished(() => void refusing.mockReset());
  const expected = {
    linksAsFiles: ['lab/to-file'],
    failed: [{ path: 'lab/to-sub', reason: expect.stringContaining('it is a link') }],
  };
  expect(await extract(archive, out, options)).toMatchObject(expected);
  expect([read('lab/to-file'), fs.lstatSync(join(out, 'lab/to-file')).nlink]).toEqual(['other', 2]);
  expect(await extract(archive, out, options)).toMatchObject({ ...expected, alreadyThere: 11 });
  expect((await verify(archive, { against: [out] })).differences).toMatchObject({
    linksAsFiles: ['lab/to-file'],
    changed: [],
    missing: ['lab/to-sub'],
  });
  const { status, problems } = receiver('extract', archive, '-o', `${out}2`, '--names', 'windows');
  expect([status, ...problems.filter((line) => line.includes('link'))]).toEqual([
    1,
    expect.stringContaining('Not restored: lab/to-sub'),
    'A file in place of the link: lab/to-file',
  ]);
  expect(snapshot(`${out}2`, { attributes: false })).toEqual(snapshot(out, { attributes: false }));
});
