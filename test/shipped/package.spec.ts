import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { writeTree } from '../support/files.js';

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, encoding: 'utf8', maxBuffer: 2 ** 26 });

const SOURCES = {
  tarball: (folder: string) =>
    join(
      folder,
      run('.', 'npm', 'pack', '--silent', '--pack-destination', folder).trim().split('\n').at(-1)!,
    ),
  'git URL': () => `git+${pathToFileURL('.').href}`,
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`installed from a ${name}, the demo and the documented TypeScript run`, () => {
    const folder = mkdtempSync(join(tmpdir(), 'coldframe-installed-'));
    const examples = [...readFileSync('docs/api.md', 'utf8').matchAll(/```ts\n([^]*?)```/g)].map(
      ([, code], index) => [`example-${index}.ts`, code!],
    );
    writeTree(folder, { 'package.json': '{ "type": "module" }', ...Object.fromEntries(examples) });
    run(folder, 'npm', 'install', '--no-audit', '--no-fund', source(folder), '@types/node@20');
    expect(run(folder, 'npx', 'coldframe', 'demo')).toContain(
      'Every file was restored and matched.',
    );

    const compiler = resolve('node_modules/typescript/bin/tsc');
    run(
      folder,
      'node',
      compiler,
      '--strict',
      '--module',
      'nodenext',
      '--types',
      'node',
      ...examples.map(([file]) => file!),
    );
    run(folder, 'node', '-e', "require('coldframe').writeSampleLab('study')");
    expect(run(folder, 'node', 'example-0.js')).toContain('All of it is safe.');
    expect(run(folder, 'node', 'example-1.js')).toContain('volume');
    rmSync(folder, { recursive: true });
  });
}
