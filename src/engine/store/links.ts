// Symbolic links, whose targets an archive holds with forward slashes.
import * as fs from 'node:fs';
import { codeOf } from '../base/errors.js';
import { onDisk, pathBytes, pathText, type PathText } from '../base/path-text.js';
import { removeIfThere } from './held-files.js';

/** Node gives EISDIR where a drive on Windows lacks a function. */
const NO_LINKS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EISDIR'];

export function linkTargetAt(location: string): PathText {
  const target = pathText(fs.readlinkSync(onDisk(location), 'buffer'));
  return process.platform === 'win32' ? target.replaceAll('\\', '/') : target;
}

/** Windows must be told whether it leads to a folder. Otherwise Node looks at the target. */
export function createLink(target: PathText, location: string, toFolder?: boolean): void {
  // Whoever then opened the folder would sign in to that computer unasked.
  if (process.platform === 'win32' && target.startsWith('//'))
    throw new Error('it is a link to another computer');
  const type = toFolder === undefined ? undefined : toFolder ? 'dir' : 'file';
  fs.symlinkSync(pathBytes(target), onDisk(location), type);
}

/** Tries it at a free name. FAT has no links, and Windows asks a privilege for them. */
export function canLinkAt(location: string): boolean {
  try {
    createLink('nothing', location, false);
  } catch (error) {
    return !NO_LINKS.includes(codeOf(error) ?? '');
  }
  // Wine reports success, and makes none.
  const stats = fs.lstatSync(onDisk(location), { throwIfNoEntry: false });
  removeIfThere(location);
  return !!stats?.isSymbolicLink();
}
