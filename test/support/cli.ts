import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { resolve } from 'node:path';

export const CLI = resolve('dist/cli.cjs');

export function coldframe(args: string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    maxBuffer: 2 ** 28,
    ...options,
  });
  return { status, bytes: stdout as Buffer, out: String(stdout), err: String(stderr) };
}
