import { existsSync } from 'node:fs';
import { access, constants, stat, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { DestinationState } from '../contract/plan.js';

async function problemWith(folder: string): Promise<string | null> {
  const stats = await stat(folder).catch(() => null);
  if (!stats?.isDirectory()) return `There is no folder ${folder}.`;
  return access(folder, constants.W_OK).then(
    () => null,
    () => `The folder ${folder} is read-only for you.`,
  );
}

/** What can be told of an archive's place before anything is written there. */
export async function destinationState(path: string): Promise<DestinationState> {
  const folder = dirname(path);
  const disk = await statfs(folder).catch(() => null);
  return {
    exists: existsSync(path),
    resumable: existsSync(`${path}.partial`),
    freeBytes: disk && disk.bavail * disk.bsize,
    problem: await problemWith(folder),
  };
}
