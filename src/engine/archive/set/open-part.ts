import { ColdframeError, orDamage } from '../../base/errors.js';
import type { Archive } from '../archive.js';
import type { ArchiveFile } from '../archive-file.js';
import type { Encryption } from '../keys/encryption.js';
import { LockedError, type Keyring } from '../keys/keyring.js';
import { findLastCommit, type LastCommit } from '../last-commit.js';
import { archiveIn, openArchiveFile } from '../open-archive.js';

/**
 * Opens a part by itself. One that is older than the given key does not name it, and opens with
 * `ofSet`, the key that all the files of its set share. The keyring then knows it from there on.
 */
export function openPart(path: string, keyring: Keyring, ofSet?: Encryption): Archive {
  const file = openArchiveFile(path);
  const foreign = (): LockedError =>
    new LockedError([`${path} does not have the key of the set.`], false);
  try {
    const { keys } = findLastCommit(file, path).commit.root;
    if (!keys !== !ofSet) throw foreign();
    if (ofSet && keys && !keyring.tryUnlock(keys)) {
      file.encryption = ofSet;
      if (orDamage(() => findLastCommit(file, path)) instanceof ColdframeError) throw foreign();
      keyring.remember({ key: ofSet.key, holders: [], wrapped: keys });
    }
    return archiveIn(file, path, { keyring });
  } catch (error) {
    file.store.close();
    throw error;
  }
}

/** Undefined if it cannot be read. */
export function fromFile<T>(
  path: string,
  encryption: Encryption | undefined,
  read: (last: LastCommit, file: ArchiveFile) => T,
): T | undefined {
  let file: ArchiveFile | undefined;
  try {
    file = openArchiveFile(path);
    file.encryption = encryption;
    return read(findLastCommit(file, path), file);
  } catch (error) {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  } finally {
    file?.store.close();
  }
}
