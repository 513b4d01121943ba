import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { sha256 } from '../../base/bytes.js';
import { ColdframeError, attempt } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { writeKeyFiles } from '../../store/key-file.js';

export function notEncrypted(archive: string): ColdframeError {
  return new ColdframeError('usage', `${archive} is not encrypted, so it has no keys.`);
}

/** By its age file, which never changes. A number would pass to another passphrase when one is removed. */
export const passphraseName = (locked: Uint8Array): string =>
  `passphrase-${sha256(locked).toString('hex', 0, 4)}`;

/** Writes the age files that wrap an archive's key into a folder, and returns their paths. It needs no key. */
export function saveWrappedKeys(archive: string, folder: string): Promise<string[]> {
  return withArchiveFile(archive, async (file) => {
    const { keys } = storedArchiveIn(file, archive).last.commit.root;
    if (!keys) throw notEncrypted(archive);
    attempt(`make ${folder}`, () => mkdirSync(onDisk(folder), { recursive: true }));
    const files = keys.map((bytes, at): [string, Uint8Array] => [
      join(folder, `${at === 0 ? 'archive-key' : passphraseName(bytes)}.age`),
      bytes,
    ]);
    await writeKeyFiles(files);
    return files.map(([path]) => path);
  });
}
