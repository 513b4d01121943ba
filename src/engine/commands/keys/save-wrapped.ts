import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { storedArchiveIn, withArchiveFile } from '../../archive/open-archive.js';
import { ColdframeError, attempt } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { writeKeyFiles } from '../../store/key-file.js';

export function notEncrypted(archive: string): ColdframeError {
  return new ColdframeError('usage', `${archive} is not encrypted, so it has no keys.`);
}

/** The name of an archive's passphrase, by its place among them. */
export const passphraseName = (index: number): string => `passphrase-${index + 1}`;

/** Writes the age files that wrap an archive's key into a folder, and returns their paths. It needs no key. */
export function saveWrappedKeys(archive: string, folder: string): Promise<string[]> {
  return withArchiveFile(archive, async (file) => {
    const { keys } = storedArchiveIn(file, archive).last.commit.root;
    if (!keys) throw notEncrypted(archive);
    attempt(`make ${folder}`, () => mkdirSync(onDisk(folder), { recursive: true }));
    const files = keys.map((bytes, at): [string, Uint8Array] => [
      join(folder, `${at === 0 ? 'archive-key' : passphraseName(at - 1)}.age`),
      bytes,
    ]);
    await writeKeyFiles(files);
    return files.map(([path]) => path);
  });
}
