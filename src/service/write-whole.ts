import { randomUUID } from 'node:crypto';
import { rename, rm, writeFile } from 'node:fs/promises';
import { causeOf } from '../engine/errors.js';
import { ColdframeError } from '../engine/index.js';

/** Half a list would pass for all of it, so the file gets its name last. */
export async function writeWhole(path: string, bytes: Uint8Array, mode: number): Promise<void> {
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, bytes, { flush: true, mode });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new ColdframeError('failed', `Cannot write ${path}: ${causeOf(error)}.`);
  }
}
