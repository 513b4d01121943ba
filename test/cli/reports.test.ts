import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { WriterLocks } from '../../src/engine/store/lock.js';
import { csvReport } from '../../src/engine/export/csv.js';
import { list, pack, report, saveReport } from '../../src/engine/index.js';
import { reportOf, withOmissions } from '../../src/engine/files/file-report.js';
import { coldframe } from '../support/cli.js';
import { scratchFolder, writeTree } from '../support/files.js';
import { HAS_LINKS, ON_WINDOWS, needs } from '../support/platform.js';

async function packed() {
  const folder = scratchFolder();
  const source = writeTree(join(folder, 'study'), {
    a: 'one',
    [ON_WINDOWS ? 'two.tmp' : 'two\nlines.tmp']: '',
    'b.gz': gzipSync('two'),
  });
  if (HAS_LINKS) fs.symlinkSync('nowhere', join(source, 'gone'));
  const archive = join(folder, 'a.cfa');
  await pack([source], archive, { exclude: ['two*'], gzip: 'content' });
  fs.writeFileSync(join(source, 'b'), 'two');
  const text = async (format: Parameters<typeof report>[1]) =>
    Buffer.from((await report(archive, format)).bytes).toString();
  return { folder, archive, text };
}

describe('a report', () => {
  it.each(['sha256sum', 'md5sum'])(
    'for %s names what was never packed, and still passes',
    async (format) => {
      needs('Unix tools');
      const { folder, archive } = await packed();
      const { status, out, err } = coldframe(['report', archive, '--format', format]);
      expect(status).toBe(3);
      expect(err).toContain('Not in the archive: study/gone');
      expect(out).toMatch(
        /^# Not in the archive: study\/gone: .*\n# Left out: study\/two\\x0alines/,
      );
      expect(spawnSync(format, ['-c', '--strict'], { cwd: folder, input: out }).status).toBe(0);
    },
  );

  it('as CSV has a row for what was never packed', async () => {
    needs('links', 'any names');
    const csv = await (await packed()).text('csv');
    expect(csv).toMatch(/^"study\/gone","link",.*"incomplete",.*"Not in the archive: it links/m);
    expect(csv).toMatch(/^"study\/two.x0alines.tmp",+"excluded",+"Left out: it was excluded"/m);
  });

  it('does not call an unreadable folder identical', () => {
    const entries = [
      reportOf(
        { path: 'locked', type: 'folder', permissions: 0, modifiedNs: 0n },
        { check: 'identical' },
      ),
    ];
    const omitted = ['locked', 'pipe'].map((path) => ({
      path,
      reason: 'it cannot be read',
      missing: true,
    }));
    expect(csvReport(entries, omitted).toString()).toMatch(
      /"locked".*"incomplete".*\r\n"pipe",+"not-packed"/,
    );
    expect(withOmissions(entries, omitted)).toMatchObject([{ check: 'unchecked' }]);
  });

  it("as HTML shows both of a gzip file's hashes, and breaks no words", async () => {
    const { archive, text } = await packed();
    const html = await text('html');
    const { gzip } = (await list(archive, { paths: ['study/b'] })).entries[0]!;
    expect(html).toContain(gzip!.gzipSha256);
    expect(html).toContain(gzip!.contentSha256);
    expect(html).not.toContain('overflow-wrap: anywhere');
  });
});

describe('a saved report', () => {
  const bytes = Buffer.from('report');

  it.each([0o600, 0o640, 0o400])('is as private as an archive of mode %d', async (mode) => {
    needs('modes');
    const { folder, archive } = await packed();
    fs.chmodSync(archive, mode);
    writeTree(folder, { old: 'open to all' });
    for (const name of ['new', 'old']) {
      saveReport(archive, join(folder, name), bytes, { force: true });
      expect(fs.statSync(join(folder, name)).mode & 0o777).toBe((mode | 0o600) & ~process.umask());
      expect(fs.readFileSync(join(folder, name))).toEqual(bytes);
    }
    expect(fs.readdirSync(folder)).toEqual(['a.cfa', 'new', 'old', 'study']);
  });

  it('replaces no archive, finished or not, and no file that a job holds', async () => {
    const { folder, archive } = await packed();
    const files = {
      renamed: fs.readFileSync(archive),
      'b.cfa.partial': '',
      'damaged.cfa': 'xx',
      held: 'xx',
    };
    writeTree(folder, files);
    (HAS_LINKS ? fs.symlinkSync : fs.linkSync)(join(folder, 'renamed'), join(folder, 'link'));
    const locks = new WriterLocks();
    locks.take(join(folder, 'held'));
    for (const name of [...Object.keys(files), 'link', 'a.cfa']) {
      const before = fs.readFileSync(join(folder, name));
      expect(() => saveReport(archive, join(folder, name), bytes, { force: true })).toThrow(
        /archive|Another job/,
      );
      expect(fs.readFileSync(join(folder, name))).toEqual(before);
    }
    locks.release();
    const args = ['report', archive, '--format', 'csv', '--force', '-o', join(folder, 'renamed')];
    expect(coldframe(args).err).toContain('a report never replaces one');
  });
});
