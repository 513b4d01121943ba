import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findRoot(folder: string): string {
  if (existsSync(join(folder, 'package.json')) || dirname(folder) === folder) return folder;
  return findRoot(dirname(folder));
}

/** The folder of Coldframe's package.json, whether this code runs as source or from a bundle. */
export const PACKAGE_ROOT = findRoot(import.meta.dirname);

/** The bundle of `NAME.worker.ts`, wherever that lies in the engine. */
export function workerFile(name: string): string {
  return join(PACKAGE_ROOT, 'dist', `${name}.worker.cjs`);
}
