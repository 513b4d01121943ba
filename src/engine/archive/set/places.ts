// Where the files of a set lie.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ColdframeError, damage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { diskProbe, exists, namesInFolder } from '../../store/disk.js';
import { MAGIC } from '../header.js';
import { INDEX_NAME, PART_ENDING, WORK_NAME } from './records.js';

function isFolder(path: string): boolean {
  return exists(path) && statSync(onDisk(path)).isDirectory();
}

/** A set is named by its folder, or by its index. Undefined for the name of an ordinary archive. */
export function setFolderOf(path: string): string | undefined {
  if (isFolder(path)) return path;
  return basename(path) === INDEX_NAME ? dirname(path) : undefined;
}

export const isPartName = (name: string): boolean => /^\d{3,}-\d{4,}-\d{2,}-.+\.cfa$/.test(name);

/** On drives without attributes, macOS keeps those of each file in `._NAME`. */
const isArchiveName = (name: string): boolean =>
  name.endsWith(PART_ENDING) && !name.startsWith('._');

/** The commit, share and place with which a part's name starts. */
export const slotOf = (name: string): string => name.split('-', 3).join('-');

/** Whether a folder is a set, a set that has lost its index, or the makings of one. */
export function looksLikeSet(folder: string): boolean {
  if (!isFolder(folder)) return false;
  const names = namesInFolder(folder);
  return (
    names.includes(INDEX_NAME) || names.some(isPartName) || exists(join(folder, WORK_NAME, 'lock'))
  );
}

export function archivesInFolder(folder: string): string[] {
  return namesInFolder(folder).filter(isArchiveName);
}

export function isArchiveFile(path: string): boolean {
  try {
    return statSync(onDisk(path)).isFile() && MAGIC.equals(diskProbe(path).read(0, MAGIC.length));
  } catch {
    return false;
  }
}

/** A part that was renamed may have any ending. */
export function possibleParts(folder: string): string[] {
  return namesInFolder(folder).filter(
    (name) => name !== INDEX_NAME && (isArchiveName(name) || isArchiveFile(join(folder, name))),
  );
}

export function neverFinished(path: string): ColdframeError {
  const message = `${path} is a set that was never finished. Each of its parts opens alone, and `;
  // A repair or encrypt has no plan.
  const hasPlan = exists(join(path, WORK_NAME, 'plan'));
  const next = hasPlan ? ({ advice: 'resume' } as const) : 'its job must be run again.';
  return new ColdframeError('failed', [message, next]);
}

/** The file that holds the catalog of an archive or a set. */
export function catalogFileOf(path: string): string {
  if (!isFolder(path)) return path;
  const index = join(path, INDEX_NAME);
  if (exists(index)) return index;
  if (!looksLikeSet(path))
    throw new ColdframeError('failed', `${path} is not a Coldframe archive.`);
  if (/\.partial[/\\]?$/.test(path)) throw neverFinished(path);
  throw damage([`${path} is a set, and its ${INDEX_NAME} is missing. `, { advice: 'reindex' }]);
}
