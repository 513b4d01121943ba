import { execFileSync, spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CLI, coldframe } from '../support/cli.js';
import { flipByte, noise, scratchFolder, writeTree } from '../support/files.js';
import { needs } from '../support/platform.js';

const ESCAPE = '\x1b[2J';
const ODD_NAMES = {
  '=1+1': 'a',
  '<img src=x onerror=alert(1)>': 'b',
  'two\nlines\\': 'c',
  [`clear${ESCAPE}\x9b`]: 'd',
};

function packed(files: Parameters<typeof writeTree>[1] = { a: '0123456789', b: noise(5000) }) {
  const cwd = scratchFolder();
  writeTree(join(cwd, 'study'), files);
  const run = (...args: string[]) => coldframe(args, { cwd });
  return { cwd, run, pack: run('pack', 'study', '-o', 'a.cfa') };
}

function inShell(script: string, args: string[], cwd: string) {
  return spawnSync('bash', ['-c', script, 'bash', process.execPath, CLI, ...args], {
    cwd,
    encoding: 'utf8',
  });
}

describe('the command line', () => {
  it('shows each file, and how much damage the archive survives', () => {
    const { pack, run } = packed();
    expect(pack).toMatchObject({ status: 0, err: '' });
    expect(pack.out).toMatch(
      /Mode +Original +Frame +Model +Payload +Other +Ratio +Encode ms +Recover ms +Check +Path/,
    );
    expect(pack.out).toMatch(
      /5,000 .* identical +study\/b\n[^]*5% repair data. It can survive 4.1 kB/,
    );
    expect(run('cat', 'a.cfa', 'study/a', '--range', '2-4').out).toBe('234');
    expect(run('cat', 'a.cfa', 'study/b').bytes).toEqual(noise(5000));
  });

  it('does not vouch for the earlier data after an addition', () => {
    const { pack, run } = packed();
    expect(pack.out).not.toContain('earlier data');
    expect(run('add', 'a.cfa', 'study/a').out).toContain('if the earlier data is whole');
  });

  it('prints one JSON document from every command, a failed one too', () => {
    const { run } = packed();
    const json = (...args: string[]) => JSON.parse(run(...args, '--json').out);
    const file = json('pack', 'study', '-o', 'b.cfa').entries[2];
    expect(file).toMatchObject({
      path: 'study/b',
      originalBytes: 5000,
      check: 'identical',
      encodeMs: expect.any(Number),
    });
    expect(file.frameBytes).toBe(file.modelBytes + file.payloadBytes + file.otherBytes);
    expect(json('list', 'a.cfa', 'study/b').entries).toMatchObject([
      { frameBytes: file.frameBytes, check: 'unchecked' },
    ]);
    expect(json('info', 'a.cfa')).toMatchObject({ files: 2, originalBytes: 5010 });
    expect(json('verify', 'a.cfa').ok).toBe(true);
    expect(json('extract', 'a.cfa', '-o', 'out').restoredBytes).toBe(5010);
    expect(json('cat', 'a.cfa', 'study/a')).toEqual({
      path: 'study/a',
      bytes: 10,
      base64: btoa('0123456789'),
      damage: [],
    });
    expect(json('report', 'a.cfa', '--format', 'csv')).toEqual({
      format: 'csv',
      damaged: false,
      omitted: [],
      output: null,
      text: expect.stringContaining(
        'path,type,kind,format,mode,originalBytes,frameBytes,modelBytes,payloadBytes,otherBytes,encodeMs,recoveryMs,check,modified,sha256'.replace(
          /\w+/g,
          '"$&"',
        ),
      ),
    });
    expect(json('compare', 'study/a').trials[0]).toMatchObject({ mode: 'auto', totalBytes: 10 });
    expect(json('add', 'a.cfa', 'study').unchanged).toHaveLength(2);
    expect(json('remove', 'a.cfa', 'study/a').removed).toEqual(['study/a']);
    expect(json('doctor').formatVersion).toBe(2);
    expect(json('info', 'nothing.cfa').error.kind).toBe('failed');
    expect(json('info').error.kind).toBe('usage');
  });

  it('answers bad input with one message and the right code', () => {
    const { cwd, run } = packed();
    const archive = fs.readFileSync(join(cwd, 'a.cfa'));
    writeTree(cwd, {
      'cut.cfa': archive.subarray(0, 200),
      'flipped.cfa': archive,
      'empty.cfa': '',
      'other/study/x': 'x',
    });
    flipByte(join(cwd, 'flipped.cfa'), archive.indexOf(noise(64)));
    const cases: [string, number, RegExp][] = [
      ['pack nothing -o b.cfa', 1, /Cannot read .*nothing: no such file/],
      ['pack study -o a.cfa', 1, /a\.cfa already exists.*--force/],
      ['pack study -o nowhere/b.cfa', 1, /Cannot write nowhere\/b\.cfa: no such file/],
      ['pack study -o other --force', 1, /is not a file/],
      ['pack --force -o study/a study/b', 1, /study\/a .* is no archive/],
      ['repair a.cfa -o study/a --force', 1, /study\/a .* is no archive/],
      ['pack study -o -', 2, /must be a path/],
      ['pack study -o b.cfa --exclude /study/a', 2, /starting with a slash/],
      ['remove a.cfa /', 1, /\/ is not in a\.cfa/],
      ['pack study other/study -o b.cfa', 2, /Two sources are named study/],
      ['pack study -o b.cfa --mode best', 2, /Allowed choices/],
      ['pack study -o b.cfa --threads 0', 2, /threads option must be/],
      ['report a.cfa --format csv -o study/a', 1, /already exists.*--force/],
      ['list study/b', 1, /not a Coldframe archive/],
      ['list empty.cfa', 1, /not a Coldframe archive/],
      ['add study/b study/a', 1, /not a Coldframe archive/],
      ['verify cut.cfa', 4, /cut short/],
      ['cat flipped.cfa study/b', 4, /study\/b is damaged/],
      ['cat a.cfa study', 1, /is a folder/],
      ['cat a.cfa study/a --range 10-', 2, /has 10 bytes/],
    ];
    for (const [command, status, message] of cases) {
      const result = run(...command.split(' '));
      expect({ command, status: result.status, out: result.out }).toEqual({
        command,
        status,
        out: '',
      });
      expect(result.err.trimEnd().split('\n')).toEqual([expect.stringMatching(message)]);
    }
    expect(fs.readFileSync(join(cwd, 'a.cfa'))).toEqual(archive);
    expect(fs.readdirSync(cwd).filter((name) => name.startsWith('b.cfa'))).toEqual([]);
    expect(run('verify', 'flipped.cfa').status).toBe(4);
    expect(run('extract', 'flipped.cfa', '-o', 'out').status).toBe(4);
    expect(fs.readdirSync(join(cwd, 'out/study'))).toEqual([]);
  });

  it('does not pass an earlier version off as the last, when a commit is cut off', () => {
    const { cwd, run } = packed();
    const { size } = fs.statSync(join(cwd, 'a.cfa'));
    writeTree(cwd, { 'study/a': 'later', 'study/c': 'new' });
    expect(run('add', 'a.cfa', 'study', '--replace').out).toContain('Every added file was');
    fs.truncateSync(join(cwd, 'a.cfa'), size);
    expect(run('cat', 'a.cfa', 'study/a')).toMatchObject({
      status: 4,
      out: '0123456789',
      err: expect.stringContaining('commit 2 is lost'),
    });
    expect(run('cat', 'a.cfa', 'study/c').status).toBe(4);
  });

  it('packs the rest and exits with 3 when a file cannot be read', () => {
    needs('modes');
    const { cwd } = packed();
    fs.chmodSync(join(cwd, 'study/b'), 0);
    // Root reads anything, unless it gives that right up.
    const asUser =
      process.getuid?.() === 0
        ? ['setpriv', '--bounding-set=-dac_override,-dac_read_search']
        : ['env'];
    const run = (...args: string[]) =>
      spawnSync(asUser[0]!, [...asUser.slice(1), process.execPath, CLI, ...args], {
        cwd,
        encoding: 'utf8',
      });
    expect(run('pack', 'study', '-o', 'b.cfa')).toMatchObject({
      status: 3,
      stderr: expect.stringContaining('study/b: it cannot be read: permission denied'),
    });
    expect(run('pack', 'study/b', '-o', 'c.cfa')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('permission denied'),
    });
  });

  it('tells what is not in the archive, in verify too, and when its output is lost', () => {
    needs('Unix tools');
    const { cwd, run } = packed();
    fs.symlinkSync('nowhere', join(cwd, 'study/link'));
    const closedPipe = `exec > >(:); wait $!; "$@"`;
    const piped = inShell(closedPipe, ['pack', 'study', '-o', 'b.cfa'], cwd);
    expect(piped.status).toBe(3);
    expect(piped.stderr).toContain('Not in the archive: study/link');
    expect(run('verify', 'b.cfa', '--against', 'study').status).toBe(3);

    writeTree(cwd, { 'study/a': 'changed' });
    const { status, out } = run('verify', 'b.cfa', '--against', 'study');
    expect(status).toBe(4);
    expect(out).toContain('Not in the archive: study/link');
    expect(out).toMatch(/1 file on disk matched the archive; 1 path did NOT\.\n$/);
  });

  it('fails in one message, and leaves no half report, when its output does not fit', () => {
    needs('Unix tools');
    const { cwd } = packed();
    const limited = (redirection: string, command: string) =>
      inShell(`ulimit -f 1; "$@" ${redirection}`, command.split(' '), cwd);
    expect(limited('', 'report a.cfa --format html -o r.html')).toMatchObject({
      status: 1,
      stderr: 'coldframe: Cannot write r.html: file too large.\n',
    });
    expect(fs.existsSync(join(cwd, 'r.html'))).toBe(false);
    for (const command of ['cat a.cfa study/b', 'report a.cfa --format html --json']) {
      expect(limited('> out', command)).toMatchObject({
        status: 1,
        stderr: 'coldframe: Cannot write to standard output: file too large.\n',
      });
    }
  });

  it('keeps names as text in the terminal and in every report', () => {
    needs('any names');
    const { cwd, pack, run } = packed(ODD_NAMES);
    expect(pack.out).toContain('study/clear\\x1b[2J\\u009b\n');
    expect(run('list', 'a.cfa', '--json').out).toContain('clear\\u001b[2J\\u009b"');
    const html = run('report', 'a.cfa', '--format', 'html').out;
    expect(html).toContain('study/&lt;img src=x');
    expect(html).toContain('Every file was restored and matched.');

    run('pack', 'study/=1+1', '-o', 'b.cfa');
    expect(run('report', 'b.cfa', '--format', 'csv').out).toMatch(
      /\r\n"'=1\+1","file","other","","store",1,/,
    );
    for (const format of ['sha256sum', 'md5sum']) {
      const input = run('report', 'a.cfa', '--format', format).bytes;
      expect(
        String(execFileSync(format, ['--check', '--strict'], { cwd, input })).match(/: OK$/gm),
      ).toHaveLength(4);
    }
  });
});
