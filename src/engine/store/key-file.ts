import { dirname } from 'node:path';
import { ColdframeError, causeOf } from '../base/errors.js';
import { PRIVATE } from './access.js';
import { removeIfThere } from './held-files.js';
import { confirmed, diskStorage } from './storage.js';

/**
 * Stores new files that only their owner can read, and replaces none. A failure leaves none of them,
 * since a part would pass for a key, and be in the way of the next try.
 */
export async function writeKeyFiles(files: [path: string, bytes: Uint8Array][]): Promise<void> {
  const made: string[] = [];
  for (const [path, bytes] of files) {
    try {
      const file = diskStorage.create(path, PRIVATE.permissions);
      made.push(path);
      try {
        file.write(bytes, 0);
        await confirmed(file.sync());
      } finally {
        file.close();
      }
      // After a power cut, a synced file may still lack its name.
      await confirmed(diskStorage.syncFolder(dirname(path)));
    } catch (cause) {
      for (const own of made) removeIfThere(own);
      throw new ColdframeError('failed', `Cannot write ${path}: ${causeOf(cause)}.`, { cause });
    }
  }
}
