import { execFileSync, spawn, spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import { whyNoMount } from '../../src/engine/commands/mount/mount-point.js';
import { writeSampleLab } from '../../src/engine/samples/lab.js';
import { copyCommand, linkCommand } from '../../src/main/command-link.js';
import { noise, snapshot, writeTree } from '../support/files.js';
import { test } from './packaged.js';

const IS_WINDOWS = process.platform === 'win32';
const NOBODY = { uid: 65534, gid: 65534 };
/** A shell or a batch file would act on parts of this. */
const AWKWARD = "R&D 100%PATH% $HOME it's é.bin";
const KEY = ['--passphrase-file', 'passphrase'];

/** With no display, and none of this machine's other settings. */
const BARE: NodeJS.ProcessEnv = IS_WINDOWS ? {} : { PATH: '/usr/bin:/bin' };

function commandIn(resources: string) {
  return join(resources, 'bin', IS_WINDOWS ? 'coldframe.exe' : 'coldframe');
}

function runner(program: string, options: SpawnSyncOptions) {
  return (...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(program, args, { env: BARE, ...options });
    return { status, bytes: stdout as Buffer, out: String(stdout), err: String(stderr) };
  };
}

test('it encrypts, restores, and passes on names, bytes and exit codes', async ({
  resources,
  folder,
}) => {
  const coldframe = runner(commandIn(resources), { cwd: folder });
  await writeSampleLab(join(folder, 'lab'));
  writeTree(folder, { passphrase: 'frost on the glass\n', [`lab/${AWKWARD}`]: noise(200_000) });

  expect(coldframe('pack', 'lab', '-o', 'lab.cfa', ...KEY)).toMatchObject({ status: 0 });
  expect(coldframe('list', 'lab.cfa').status).not.toBe(0);
  expect(coldframe('extract', 'lab.cfa', '-o', 'back', ...KEY)).toMatchObject({ status: 0 });
  const contents = (path: string) => snapshot(join(folder, path), { attributes: false });
  expect(contents('back/lab')).toEqual(contents('lab'));
  expect(coldframe('cat', 'lab.cfa', `lab/${AWKWARD}`, ...KEY).bytes).toEqual(noise(200_000));
  writeTree(folder, { [`lab/${AWKWARD}`]: 'changed' });
  expect(coldframe('verify', 'lab.cfa', '--against', 'lab', ...KEY).status).toBe(4);
});

test('it mounts an encrypted archive', async ({ resources, folder }) => {
  test.skip(whyNoMount() !== null);
  const program = commandIn(resources);
  writeTree(folder, { passphrase: 'frost on the glass', 'lab/a': noise(200_000) });
  runner(program, { cwd: folder })('pack', 'lab', '-o', 'lab.cfa', ...KEY);
  const mount = spawn(program, ['mount', 'lab.cfa', 'view', ...KEY], { cwd: folder, env: BARE });
  const ended = once(mount, 'close');
  try {
    await Promise.race([once(mount.stdout, 'data'), ended]);
    expect(readFileSync(join(folder, 'view/lab/a'))).toEqual(noise(200_000));
  } finally {
    mount.kill();
    await ended;
  }
  expect(existsSync(join(folder, 'view/lab'))).toBe(false);
});

test('a link to a copy of it runs, for a user who is not root', async ({ resources, folder }) => {
  test.skip(IS_WINDOWS);
  const [copy, link] = [join(folder, 'a copy'), join(folder, 'bin/coldframe')];
  await linkCommand(resources, link);
  await copyCommand(resources, copy);
  await linkCommand(copy, link);
  chmodSync(folder, 0o777);
  const user = process.getuid?.() === 0 ? NOBODY : {};
  const { out } = runner(link, { cwd: folder, ...user })('demo');
  expect(out).toContain('Every file was restored and matched.');

  writeTree(folder, { taken: 'another program' });
  await expect(linkCommand(copy, join(folder, 'taken'))).rejects.toThrow('is not a link');
});

test('the macOS app has a sound signature', ({ resources }) => {
  test.skip(process.platform !== 'darwin');
  const app = join(resources, '../..');
  expect(() => execFileSync('codesign', ['--verify', '--deep', '--strict', app])).not.toThrow();
});
