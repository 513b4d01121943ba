// Bundles the command line, the engine, its workers and the app's service.
// One file each keeps start-up short.
import { readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build, type BuildOptions } from 'esbuild';
import { BYTECODE_NAME } from '../src/cli/bytecode-name.js';

const WORKER_SUFFIX = '.worker.ts';
const workers = readdirSync('src/engine', { recursive: true, encoding: 'utf8' })
  .filter((path) => path.endsWith(WORKER_SUFFIX))
  .map((path) => ({ in: `src/engine/${path}`, out: basename(path, '.ts') }));

const forNode: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // These find files of their own at run time.
  external: ['zstd-napi', 'piscina'],
  define: { 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
};

await build({
  ...forNode,
  entryPoints: [
    { in: 'src/cli/launch.ts', out: 'cli' },
    { in: 'src/engine/index.ts', out: 'engine' },
    { in: 'src/receiver/main.ts', out: 'receiver' },
    { in: 'src/service/index.ts', out: 'service' },
    ...workers,
  ],
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
});

// What src/cli/launch.ts runs.
const PROGRAM = 'dist/cli.program.js';
await build({
  ...forNode,
  entryPoints: ['src/cli/main.ts'],
  outfile: PROGRAM,
  banner: { js: '(function (require, __dirname) {' },
  footer: { js: '})' },
});
// V8 would take an earlier program's bytecode for this one's, if they had the same length.
for (const name of readdirSync('dist')) if (name.endsWith('.bytecode')) rmSync(`dist/${name}`);
setFlagsFromString('--no-lazy');
const compiled = new Script(readFileSync(PROGRAM, 'utf8'));
// The bytecode records V8's flags, which must be those that it will run under.
setFlagsFromString('--lazy');
writeFileSync(`dist/${BYTECODE_NAME}`, compiled.createCachedData());
