// A set is a folder, and goes by that folder's name in the window, however it was picked.
import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';

export const INDEX_NAME = 'index.cfi';
const PART_NAME = /^\d{3,}-\d{4,}-\d{2,}-.+\.cfa$/;
const SET_NAME = /\.cfs(?:\.partial)?$/i;

function namesIn(path: string): string[] {
  try {
    return readdirSync(path).filter((name) => !name.startsWith('.'));
  } catch {
    return [];
  }
}

export function hasIndex(folder: string): boolean {
  return namesIn(folder).includes(INDEX_NAME);
}

/** A stray part does not make a folder of other data a set. */
export function isSetFolder(path: string): boolean {
  const names = namesIn(path);
  const others = names.filter((name) => !PART_NAME.test(name) && name !== 'unfinished');
  if (names.includes(INDEX_NAME)) return true;
  if (SET_NAME.test(path)) return others.length < names.length;
  return others.length === 0 && names.some((name) => PART_NAME.test(name));
}

export function archiveNamedBy(path: string): string {
  return basename(path) === INDEX_NAME ? dirname(path) : path;
}

/** Where something that is made from `archive` goes by default: never among the parts of a set. */
export function folderBeside(archive: string): string {
  const folder = dirname(archive);
  return isSetFolder(folder) ? dirname(folder) : folder;
}
