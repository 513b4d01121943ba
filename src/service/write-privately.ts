import { rename, rm, writeFile } from 'node:fs/promises';
import { causeOf } from '../engine/base/errors.js';
import { ColdframeError } from '../engine/index.js';

/** Paths can identify a patient. */
const OWNER_ONLY = 0o600;

let drafts = 0;

/** Half a list would pass for all of it, so the file gets its name last. */
export async function writePrivately(path: string, text: string): Promise<void> {
  const draft = `${path}.${process.pid}-${drafts++}.partial`;
  try {
    await writeFile(draft, text, { flush: true, mode: OWNER_ONLY });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => undefined);
    throw new ColdframeError('failed', `Cannot write ${path}: ${causeOf(error)}.`);
  }
}
