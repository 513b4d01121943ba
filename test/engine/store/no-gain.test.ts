import { execFileSync, spawnSync } from 'node:child_process';
import { join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { add, exportFiles, extract, pack, remove, repair } from '../../../src/engine/index.js';
import { CLI } from '../../support/cli.js';
import { hasProgram } from '../../support/exports.js';
import { scratchFolder, writeTree } from '../../support/files.js';

const canGiveAway =
  process.platform === 'linux' && process.getuid?.() === 0 && hasProgram('setfacl');
/** Numbers of accounts that need not exist. */
const [READER, LAB] = [54321, 54322];

function site(script = '') {
  const root = scratchFolder();
  const at = (path: string) => join(root, path);
  const shell = (line: string) =>
    execFileSync('sh', ['-ec', line], { cwd: root, encoding: 'utf8' });
  writeTree(at('lab'), { a: 'a', b: 'b' });
  shell(`chmod 755 . lab; chmod 644 lab/*; ${script}`);
  /** Asks the system, from within the folder, so that those above it do not count. */
  const mayRead = (path: string, group = READER) =>
    spawnSync(
      'setpriv',
      [`--reuid=${READER}`, `--regid=${group}`, '--clear-groups', 'head', '-c0', path],
      { cwd: root },
    ).status === 0;
  return { at, shell, mayRead, source: at('lab'), archive: at('lab.cfa') };
}

describe.runIf(canGiveAway)('nobody gains access', () => {
  it.each([
    ['a list keeps them from a source', `setfacl -m u:${READER}:- lab/a`],
    ['a list keeps them from a folder above', `setfacl -m u:${READER}:- lab`],
    ['a mode keeps their group out', `chgrp ${READER} lab/a; chmod 604 lab/a`],
    ["the archive's folder hands them a list", `chmod 640 lab/a; setfacl -m d:u:${READER}:r .`],
  ])('by an archive, where %s', async (_how, script) => {
    const { at, mayRead, archive } = site(script);
    await pack([at('lab/a')], archive);
    expect([mayRead('lab/a'), mayRead('lab.cfa')]).toEqual([false, false]);
  });

  it('by an archive, where the list of a folder above cannot be read', () => {
    const { at, mayRead, archive } = site(
      `chown bin lab; chmod 711 lab; setfacl -m u:${READER}:- lab; setfattr -n user.site lab`,
    );
    const command = [process.execPath, CLI, 'pack', at('lab/a'), '-o', archive];
    execFileSync('setpriv', ['--bounding-set=-dac_override,-dac_read_search', ...command]);
    expect([mayRead('lab/a'), mayRead('lab.cfa')]).toEqual([false, false]);
  });

  it.each([
    ['has a list', 'chmod 600 lab.cfa; setfacl -m u:bin:r lab.cfa', 0],
    ['has a list that keeps them out', `chmod 644 lab.cfa; setfacl -m u:${READER}:- lab.cfa`, 0],
    ['lies where a list is handed down', `chmod 640 lab.cfa; setfacl -m d:u:${READER}:r .`, LAB],
  ])('by a copy or a rewriting of an archive that %s', async (_how, script, group) => {
    const { at, shell, mayRead, source, archive } = site();
    await pack([source], archive);
    shell(script);
    const before = shell('getfacl lab.cfa');
    await exportFiles(archive, at('copy.tar'));
    await exportFiles(archive, at('copy.cfa'));
    await repair(archive, at('mended.cfa'));
    await remove(archive, ['lab/b']);
    const files = ['lab.cfa', 'copy.tar', 'copy.cfa', 'mended.cfa'];
    expect(files.filter((file) => mayRead(file, group))).toEqual([]);
    expect(mayRead('lab/a', group)).toBe(true);
    expect(shell('getfacl lab.cfa')).toBe(before);
  });

  it.each([CLI, resolve('dist/receiver.cjs')])(
    'where %s cannot restore a group',
    async (program) => {
      const { at, shell, mayRead, source, archive } = site(
        `echo c > lab/c; chgrp ${LAB} lab/*; chmod 604 lab/a
       setfacl -m g::-,u:bin:r lab/b; setfacl -m g:0:- lab/c`,
      );
      await pack([source], archive);
      const command = [process.execPath, program, 'extract', archive, '-o', at('out')];
      execFileSync('setpriv', ['--bounding-set=-chown', ...command], { stdio: 'ignore' });
      shell('chmod 755 out');
      for (const top of ['lab', 'out/lab']) {
        const reads = [mayRead(`${top}/a`, LAB), mayRead(`${top}/b`, LAB), mayRead(`${top}/c`, 0)];
        expect(reads).toEqual([false, false, false]);
      }
    },
  );

  it('by a restore that is cut short, and the next one says what it leaves', async () => {
    const { at, shell, source, archive } = site(`chown bin:${LAB} lab; chmod 750 lab`);
    await pack([source], archive);
    const stop = new AbortController();
    const onProgress = ({ stage }: { stage: string }) =>
      void (stage === 'restoring' && stop.abort());
    await expect(
      extract(archive, at('out'), { signal: stop.signal, onProgress }),
    ).rejects.toThrow();
    expect(shell('stat -c %g:%a out/lab')).toBe(`${LAB}:750\n`);
    expect((await extract(archive, at('out'))).warnings).toEqual([
      expect.stringContaining('1 folder that existed'),
    ]);
    await extract(archive, at('out'), { force: true });
    expect((await extract(archive, at('out'))).warnings).toEqual([]);
  });

  it('nor loses it, where add finds a new list', async () => {
    const { at, shell, source, archive } = site('chmod 600 lab/a');
    await pack([source], archive);
    shell(`setfacl -m u:${READER}:r lab/a`);
    await add(archive, [source]);
    await extract(archive, at('out'));
    expect(shell('cd out; getfacl lab/a')).toBe(shell('getfacl lab/a'));
  });

  it('by an export of two names that have parted', async () => {
    const { at, shell, source, archive } = site('ln lab/a lab/c');
    await pack([source], archive);
    shell('rm lab/c; cp -p lab/a lab/c; chown bin lab/c');
    await add(archive, [source]);
    await exportFiles(archive, at('lab.tar'));
    expect(shell('mkdir out; tar -xf lab.tar -C out; stat -c %U out/lab/c')).toBe('bin\n');
  });
});
