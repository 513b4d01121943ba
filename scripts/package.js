// Makes the desktop app for this platform. Arguments go to electron-builder; --dir skips the installers.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { prepareCommandLine } from './command-line.js';
import { npm, prepareApp, prepareEngine } from './setup.js';

/**
 * Where no runtime can be downloaded, the one that is at hand is packaged.
 * @param {string} folder
 * @returns {string[]}
 */
function runtimeFlags(folder) {
  const version = execFileSync(join(folder, 'electron'), ['-p', 'process.versions.electron'], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  });
  return [`--config.electronDist=${folder}`, `--config.electronVersion=${version.trim()}`];
}

prepareEngine();
prepareApp();
prepareCommandLine();
const runtime = process.env.ELECTRON_OVERRIDE_DIST_PATH;
npm(
  'exec',
  '--',
  'electron-builder',
  ...(runtime ? runtimeFlags(runtime) : []),
  ...process.argv.slice(2),
);
