// The archives in a set's folder that its index does not list.
import { join } from 'node:path';
import { ColdframeError, damage } from '../../base/errors.js';
import { someOf } from '../../base/wording.js';
import type { Archive } from '../archive.js';
import type { ArchiveFile } from '../archive-file.js';
import { findLastCommit } from '../last-commit.js';
import { openArchiveFile } from '../open-archive.js';
import { partsRecordedAsMissing } from './missing-parts.js';
import { archivesInFolder, isDividedPart, isPartName, slotOf } from './places.js';
import type { PartRecord } from './records.js';
import { WorkFolder } from './work-folder.js';

/** Those that no unfinished job accounts for. */
export function strayParts(index: Archive, folder: string): string[] {
  const listed = new Set(index.last.commit.root.set?.parts.map(({ name }) => name));
  const unlisted = archivesInFolder(folder).filter((name) => !listed.has(name));
  if (unlisted.length === 0) return [];
  try {
    const loose = new Set(new WorkFolder(folder).looseParts());
    return unlisted.filter((name) => !loose.has(name));
  } catch {
    // Only its owner may look into a job's folder.
    return unlisted;
  }
}

function recordIn(path: string, { encryption }: Archive): PartRecord | undefined {
  let file: ArchiveFile | undefined;
  try {
    file = openArchiveFile(path);
    file.encryption = encryption;
    return findLastCommit(file, path).commit.root.part;
  } catch (error) {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  } finally {
    file?.store.close();
  }
}

/** Whether an index that was rebuilt by force may lack a part, though it lists another in that slot. */
function lacksDividedPart(index: Archive): (name: string) => boolean {
  const { root, isEncrypted } = index.last.commit;
  // Without its key, it does not show what it lacks.
  const suspects =
    isEncrypted && !index.encryption
      ? (root.set?.parts ?? []).map(({ name }) => name)
      : [...partsRecordedAsMissing(index)];
  const slots = new Set(suspects.map(slotOf));
  return (name) => isDividedPart(name) && slots.has(slotOf(name));
}

/** The strays that may have come after the index, or come back since. They then hold what no other part does. */
export function laterParts(index: Archive, folder: string): string[] {
  const strays = strayParts(index, folder);
  if (strays.length === 0) return [];
  const { id, parts = [] } = index.last.commit.root.set ?? {};
  const listed = new Set(parts.map(({ name }) => name));
  const slots = new Set(parts.map(({ name }) => slotOf(name)));
  const isLacked = lacksDividedPart(index);
  const isNew = (name: string): boolean => !slots.has(slotOf(name)) || isLacked(name);
  return strays.filter((name) => {
    const record = recordIn(join(folder, name), index);
    if (!record) return isPartName(name) && isNew(name);
    const isHeir = record.replaces.some((old) => listed.has(old));
    return record.set === id && (isHeir || isNew(record.name));
  });
}

/** A change that went by an old index would miss the later parts, or undo what they record. */
export function requireNewestIndex(index: Archive, folder: string): void {
  const later = laterParts(index, folder);
  if (later.length === 0) return;
  const message = `The index of ${folder} is older than some of its parts: ${someOf(later)}. Bring back the newest index if you have it. `;
  throw damage([message, { advice: 'reindex' }]);
}
