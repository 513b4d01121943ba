// Gathers what the desktop app needs for its command line: a launcher, and the Node that runs this.
// Electron could run as Node, but only with a fuse left open, and only where GTK and X11 are
// installed. On Windows it is no console program, so it could not ask for a passphrase.
import { copyFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { run } from './setup.js';

/** electron-builder.yml copies this into the app's resources. */
const FOLDER = 'build/command-line';
const IS_WINDOWS = process.platform === 'win32';
/** From Node's own folder: in its downloads for Windows, in the others, and in NodeSource's packages. */
const LICENCE_PLACES = ['LICENSE', '../LICENSE', '../share/doc/nodejs/LICENSE'];

/**
 * @param {string} reason
 * @returns {never}
 */
function refuseNode(reason) {
  console.error(
    `${process.execPath} cannot go into the app, as ${reason}. ` +
      'Run this with a Node that was unpacked from a download at nodejs.org.',
  );
  process.exit(1);
}

/** @returns {void} */
function copyNode() {
  const isSelfContained = Object.entries(process.config.variables).every(
    ([name, value]) => !name.startsWith('node_shared') || String(value) !== 'true',
  );
  if (!isSelfContained) refuseNode('it needs libraries that other machines may not have');
  const places = LICENCE_PLACES.map((place) => join(dirname(process.execPath), place));
  const licence = places.find(existsSync) ?? refuseNode('its licence is not beside it');
  copyFileSync(process.execPath, join(FOLDER, 'node', IS_WINDOWS ? 'node.exe' : 'node'));
  copyFileSync(licence, join(FOLDER, 'node', basename(licence)));
}

/**
 * Uses the compiler that built the addon.
 * @returns {void}
 */
function compileLauncher() {
  const settings = readFileSync('build/CMakeCache.txt', 'utf8');
  const compiler = /^CMAKE_CXX_COMPILER:\w+=(.+)$/m.exec(settings)?.[1] ?? 'clang++';
  const output = join(FOLDER, 'bin', 'coldframe.exe');
  run(compiler, ['-std=c++20', '-Os', '-s', '-static', 'packaging/launcher.cpp', '-o', output]);
}

/** @returns {void} */
export function prepareCommandLine() {
  rmSync(FOLDER, { recursive: true, force: true });
  for (const name of ['bin', 'node']) mkdirSync(join(FOLDER, name), { recursive: true });
  copyNode();
  if (IS_WINDOWS) compileLauncher();
  else copyFileSync('packaging/coldframe', join(FOLDER, 'bin', 'coldframe'));
}
