import { Readable } from 'node:stream';
import { writeFile } from 'atomically';
import { ColdframeError, causeOf } from '../engine/base/errors.js';

/** Paths can identify a patient. */
const OWNER_ONLY = 0o600;
/** How long a file that a virus scanner holds is waited for. */
const RETRY_MS = 1000;

/** Replaces a file with the whole of `text`, or leaves it as it was. */
export async function writePrivately(path: string, text: string | Buffer): Promise<void> {
  try {
    // Given a string, the library would not notice a short write on a full drive.
    await writeFile(path, Readable.from(text), { mode: OWNER_ONLY, timeout: RETRY_MS });
  } catch (error) {
    throw new ColdframeError('failed', `Cannot write ${path}: ${causeOf(error)}.`);
  }
}
