import { isDeepStrictEqual } from 'node:util';
import { ColdframeError, attempt, damage, orDamage } from '../base/errors.js';
import { openStore, type Store } from '../store/store.js';
import { ArchiveFile } from './archive-file.js';
import { Archive } from './archive.js';
import { readCommit } from './commit.js';
import type { Slot } from './header.js';
import type { Encryption } from './keys/encryption.js';
import type { KeyOptions } from './keys/key-options.js';
import { keyringOf } from './keys/keyring.js';
import { findLastCommit, isArchive, readHeader, type LastCommit } from './last-commit.js';
import { catalogFileOf, setFolderOf } from './set/places.js';

const REPAIR_FIRST =
  ' It is damaged too: a key that was added lately may open it once it is repaired.';

/** Opens a file for as long as `use` runs, whether or not it has a catalog. */
export async function withArchiveFile<T>(
  path: string,
  use: (file: ArchiveFile) => T | Promise<T>,
): Promise<T> {
  const file = openArchiveFile(path);
  try {
    return await use(file);
  } finally {
    file.store.close();
  }
}

export function openArchiveFile(path: string): ArchiveFile {
  const store = attempt(`open ${path}`, () => openStore(catalogFileOf(path)));
  if (store.stats().isFile()) return new ArchiveFile(store);
  store.close();
  throw new ColdframeError('failed', `${path} is not a Coldframe archive.`);
}

type Opening = KeyOptions & { commit?: number; shownDigest?: string };

export const CHANGED = 'The archive has changed since it was opened. Open it again.';

/** A commit whose record is damaged has no digest, and is left to show as damage. */
export function requireShown(archive: Archive, { shownDigest }: Opening): void {
  if (shownDigest !== undefined && archive.digest !== '' && archive.digest !== shownDigest)
    throw new ColdframeError('failed', CHANGED);
}

/** Needs no key. Of an encrypted archive it shows only where the frames lie, and so lists nothing. */
export function storedArchiveIn(file: ArchiveFile, path: string, commit?: number): Archive {
  return new Archive(path, file, lastCommitOf(file, path), commit);
}

/** An index that has lost its last root no longer says which parts the set has. */
function lastCommitOf(file: ArchiveFile, path: string): LastCommit {
  const folder = setFolderOf(path);
  if (folder === undefined) return findLastCommit(file, path);
  const lost = (what: string): ColdframeError =>
    damage([`The index of ${folder} is damaged: ${what}. `, { advice: 'reindex' }]);
  if (!isArchive(file, readHeader(file))) throw lost('nothing of it is left');
  const last = orDamage(() => findLastCommit(file, path));
  if (last instanceof ColdframeError) throw lost('its catalog cannot be read');
  if (last.commit.root.set || (folder !== path && last.damage.length === 0)) return last;
  throw lost(last.damage[0]?.what ?? 'it lists no parts');
}

export function archiveIn(file: ArchiveFile, path: string, options: Opening = {}): Archive {
  const keyring = keyringOf(options);
  let last = lastCommitOf(file, path);
  const { keys } = last.commit.root;
  if (!keys) keyring.requireNoKeyFor(path);
  else {
    file.encryption = keyring.unlock(keys, path, last.damage.length > 0 ? REPAIR_FIRST : '');
    last = lastCommitOf(file, path);
    // Only now are they known to be the archive's own, which a job may write again.
    const { keys: proven = keys } = last.commit.root;
    if (!isDeepStrictEqual(proven, keys)) file.encryption = keyring.unlock(proven, path);
  }
  const archive = new Archive(path, file, last, options.commit);
  requireShown(archive, options);
  return archive;
}

export function openArchive(path: string, options: Opening = {}): Archive {
  const file = openArchiveFile(path);
  try {
    return archiveIn(file, path, options);
  } catch (error) {
    file.store.close();
    throw error;
  }
}

/** A commit that no slot names yet, in a file that the caller holds open. */
export function pendingArchive(
  path: string,
  store: Store,
  slot: Slot,
  encryption?: Encryption,
): Archive {
  const file = new ArchiveFile(store, true, encryption);
  return new Archive(path, file, {
    commit: readCommit(file, slot.copies),
    length: slot.length,
    damage: [],
  });
}

export async function withArchive<T>(
  path: string,
  options: Opening,
  use: (archive: Archive) => T | Promise<T>,
): Promise<T> {
  const archive = openArchive(path, options);
  try {
    return await use(archive);
  } finally {
    archive.close();
  }
}
