import { spawnSync } from 'node:child_process';
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from '@playwright/test';
import { create as createTar } from 'tar';
import zstd from 'zstd-napi/package.json' with { type: 'json' };
import { writeTree } from '../support/files.js';
import { test } from './packaged.js';

/** Both are installed under one path, so that a compiler cache serves the second from the first. */
const PROJECT = join(tmpdir(), `coldframe-installed-${process.pid}`);

function run(cwd: string, program: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, maxBuffer: 2 ** 26 });
  expect(status, `${program} ${args.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return String(stdout);
}

function tarballIn(folder: string) {
  const listed = run('.', 'npm', 'pack', '--silent', '--pack-destination', folder);
  return join(folder, listed.trim().split('\n').at(-1)!);
}

/** A repository of the files as they are now, committed or not. */
function gitUrlIn(folder: string) {
  const repository = join(folder, 'coldframe.git');
  run('.', 'git', 'init', '--quiet', '--bare', repository);
  const git = ['--git-dir', repository, '--work-tree', '.'];
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.org'];
  run('.', 'git', ...git, 'add', '--all');
  run('.', 'git', ...git, ...author, 'commit', '--quiet', '--message', 'All files');
  return `git+${pathToFileURL(repository).href}`;
}

/** zstd-napi downloads its addon, or else compiles it for a minute. This offers it the checkout's. */
function offerZstd(folder: string) {
  const name = `zstd-napi-v${zstd.version}-napi-v8-${process.platform}-${process.arch}.tar.gz`;
  const file = join(folder, name);
  createTar({ file, cwd: 'node_modules/zstd-napi', gzip: true, sync: true }, [
    'build/Release/binding.node',
  ]);
  process.env.npm_config_zstd_napi_local_prebuilds = folder;
}

test.skip(process.platform === 'win32', 'It starts npm as a program.');
test.beforeEach(() => mkdirSync(PROJECT));
test.afterEach(() => rmSync(PROJECT, { recursive: true }));

function installAndTry(source: string, folder: string) {
  writeTree(PROJECT, { 'package.json': '{ "type": "module" }' });
  offerZstd(folder);
  run(
    PROJECT,
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    source,
    '@types/node@20',
  );
  expect(run(PROJECT, 'node_modules/.bin/coldframe', 'demo')).toContain(
    'Every file was restored and matched.',
  );
}

test('installed from a tarball, the demo and the documented TypeScript run', ({ folder }) => {
  installAndTry(tarballIn(folder), folder);
  const examples = [...readFileSync('docs/api.md', 'utf8').matchAll(/```ts\n([^]*?)```/g)].map(
    ([, code], index) => [`example-${index}.ts`, code!],
  );
  writeTree(PROJECT, Object.fromEntries(examples));
  const compiler = resolve('node_modules/typescript/bin/tsc');
  const settings = ['--strict', '--module', 'nodenext', '--types', 'node'];
  run(PROJECT, 'node', compiler, ...settings, ...examples.map(([file]) => file!));
  run(PROJECT, 'node', '-e', "require('coldframe').writeSampleLab('study')");
  expect(run(PROJECT, 'node', 'example-0.js')).toContain('All of it is safe.');
  expect(run(PROJECT, 'node', 'example-1.js')).toContain('README.txt file');
  expect(run(PROJECT, 'node', 'example-2.js')).toContain('volume');
});

test('installed from a git URL, the demo runs and the types are there', ({ folder }) => {
  installAndTry(gitUrlIn(folder), folder);
  const types = join(PROJECT, 'node_modules/coldframe/dist/types/src/engine/index.d.ts');
  expect(readFileSync(types, 'utf8')).toContain('openArchive');
});
