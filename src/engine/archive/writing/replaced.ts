// Leave to replace an archive is for the one that lay there then. Days may pass before a job ends.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { setFolderOf } from '../set/places.js';
import { INDEX_NAME } from '../set/records.js';
import { ColdframeError, attempt } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { isSameFile, statsOf } from '../../store/same-file.js';
import { holdsSecretKey } from '../keys/key-files.js';
import type { KeyOptions } from '../keys/key-options.js';

/** The stamp of a name that was free. */
const FREE = 'free';

/** What a job may replace. */
export interface Leave {
  force?: boolean;
  /** The stamp of what lay at the name when `force` was given. */
  replaces?: string;
}

/** The size and time of the archive, or of the set's index, at a name. Inodes may differ between machines. */
export function stampOfArchive(path: string): string | undefined {
  return attempt(`write ${path}`, () => {
    const folder = setFolderOf(path);
    const file = folder === undefined ? path : join(folder, INDEX_NAME);
    const stats = statSync(onDisk(file), { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.size} ${stats.mtimeNs}`;
  });
}

/** Says so if an archive lies at the name, and is not the one that had this stamp. */
export function whyNotReplaceable(path: string, stamp: string | undefined): string | undefined {
  const now = stampOfArchive(path);
  if (now === undefined || now === stamp) return undefined;
  return `${path} has been written since this job began, and may hold data that the job lacks.`;
}

/** A command takes this before it reads or asks anything. The window's leave is as old as its dialog. */
export function leaveFor(path: string, { force, replaces }: Leave): Leave {
  if (force && replaces !== undefined) requireReplaceable(path, replaces);
  return { force, replaces: replaces ?? stampOfArchive(path) ?? FREE };
}

export function requireReplaceable(path: string, stamp: string | undefined): void {
  const reason = whyNotReplaceable(path, stamp);
  if (reason) throw new ColdframeError('failed', [`${reason} `, { advice: 'move-or-replace' }]);
}

/** A key is never replaced: neither a file that was given as one, nor any that holds an age secret key. */
export function requireNoKeyAt(path: string, keys: KeyOptions = {}): void {
  attempt(`write ${path}`, () => {
    if (!statsOf(path)?.isFile()) return;
    const { passphraseFile = [], identityFiles = [], keyring } = keys;
    const given = [passphraseFile, identityFiles, keyring?.files ?? []].flat();
    if (given.some((file) => isSameFile(path, file)) || holdsSecretKey(path)) {
      const message = `${path} is a key file, so it is not replaced. Choose another name.`;
      throw new ColdframeError('usage', message);
    }
  });
}
