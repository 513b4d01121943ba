// Plain JavaScript with typed comments, as it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

process.chdir(join(import.meta.dirname, '..'));

/**
 * Runs a program, and ends this one if it fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
export function run(program, args) {
  const { status, error } = spawnSync(program, args, { stdio: 'inherit' });
  if (error) console.error(`${program} could not be started: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string[]} args
 * @returns {void}
 */
export function npm(...args) {
  // On Windows, `npm` is a batch file, which only a shell can start.
  const beside = join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
  const script = process.env.npm_execpath ?? (existsSync(beside) ? beside : undefined);
  if (script) run(process.execPath, [script, ...args]);
  else run('npm', args);
}

/** @returns {void} */
function installMissing() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const names = Object.keys({ ...dependencies, ...devDependencies });
  if (names.every((name) => existsSync(join('node_modules', name)))) return;
  console.log('Installing the packages. This takes a few minutes, once.');
  npm('ci', '--include=dev', '--no-audit', '--no-fund');
}

/**
 * @param {string} output
 * @param {string} sources
 * @returns {boolean}
 */
function isOlder(output, sources) {
  if (!existsSync(output)) return true;
  const built = statSync(output).mtimeMs;
  const names = readdirSync(sources, { recursive: true, encoding: 'utf8' });
  return names.some((name) => statSync(join(sources, name)).mtimeMs > built);
}

/**
 * Installs and builds whatever is missing or out of date.
 * @returns {void}
 */
export function prepareEngine() {
  installMissing();
  npm('run', '--silent', 'build:native');
  npm('run', '--silent', 'build:js');
}

/** @returns {void} */
export function prepareApp() {
  if (isOlder('out/main/index.cjs', 'src')) npm('run', '--silent', 'build:app');
}

/**
 * The Electron executable, or why there is no window to be had.
 * @returns {{ executable: string } | { reason: string }}
 */
export function findElectron() {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY) {
    return { reason: 'There is no display' };
  }
  // The package downloads its runtime when first asked for it, and prints its progress.
  const asked = spawnSync(process.execPath, ['-p', 'require("electron")'], { encoding: 'utf8' });
  const executable = asked.stdout.trim().split(/\r?\n/).at(-1) ?? '';
  if (asked.status === 0 && existsSync(executable)) return { executable };
  return {
    reason:
      'There is no Electron runtime (downloading it needs the internet and Node 22.12 or newer; ' +
      'ELECTRON_OVERRIDE_DIST_PATH can name a folder that has one)',
  };
}
