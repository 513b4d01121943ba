// Bundles the command line, the engine and its workers. One file each keeps start-up short.
import { readdirSync } from 'node:fs';
import { build } from 'esbuild';

const WORKER_SUFFIX = '.worker.ts';
const workers = readdirSync('src/engine/jobs')
  .filter((name) => name.endsWith(WORKER_SUFFIX))
  .map((name) => ({ in: `src/engine/jobs/${name}`, out: name.slice(0, -'.ts'.length) }));

await build({
  entryPoints: [
    { in: 'src/cli/main.ts', out: 'cli' },
    { in: 'src/engine/index.ts', out: 'engine' },
    { in: 'src/receiver/main.ts', out: 'receiver' },
    ...workers,
  ],
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  // These find files of their own at run time.
  external: ['zstd-napi', 'piscina'],
  define: { 'import.meta.dirname': '__dirname', 'import.meta.filename': '__filename' },
  logLevel: 'warning',
});
