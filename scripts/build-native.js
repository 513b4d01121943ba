// Builds the addon. Arguments go to cmake-js.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { run } from './setup.js';

/**
 * @param {string} program
 * @param {string} flag
 * @returns {string | undefined} What it prints, if it is installed.
 */
function ask(program, flag) {
  const { status, stdout } = spawnSync(program, [flag], { encoding: 'utf8' });
  return status === 0 ? stdout : undefined;
}

/**
 * Left to itself, cmake-js would choose Visual C++, which cannot compile the kernels.
 * @returns {string[]}
 */
function windowsToolchain() {
  const machine = process.arch === 'arm64' ? 'aarch64' : 'x86_64';
  // The clang++ of LLVM's own installer is for Visual C++'s libraries, and may come first on the path.
  const compiler = [process.env.CXX, `${machine}-w64-mingw32-clang++`, 'clang++'].find(
    (name) => name && /windows-gnu|mingw/.test(ask(name, '-dumpmachine') ?? ''),
  );
  const missing = [
    ...(compiler ? [] : ['LLVM-MinGW']),
    ...['CMake', 'Ninja'].filter((name) => !ask(name.toLowerCase(), '--version')),
  ];
  if (compiler && missing.length === 0) return ['--generator', 'Ninja', '--cxx', compiler];
  console.error(`Not on the path: ${missing.join(', ')}. docs/platforms.md says what to install.`);
  process.exit(1);
}

run(process.execPath, [
  createRequire(import.meta.url).resolve('cmake-js/bin/cmake-js'),
  'build',
  '--log-level',
  'warn',
  ...(process.platform === 'win32' ? windowsToolchain() : []),
  ...process.argv.slice(2),
]);
