// What becomes of an archive's links on a drive with other names, or with no links.
import { isFile, type Entry, type FileEntry } from '../archive/catalog/entry.js';
import { parentOf, type PathText } from '../base/path-text.js';
import type { FittedPaths } from '../store/names/fitted-paths.js';
import { followLinks } from './follow-links.js';

export type Find = (path: PathText) => Entry | undefined;

const DRIVE = /^[a-z]:(?=\/)/i;

/** What a link leads to in the end, if the archive holds that. */
export function linkedEntry({ path }: Entry, find: Find): Entry | undefined {
  const end = followLinks(path, find).path;
  return end === undefined ? undefined : find(end);
}

/** The file that a link leads to, as a second name in the link's place. */
export function fileForLink(link: Entry, find: Find): FileEntry | undefined {
  const file = linkedEntry(link, find);
  return file && isFile(file) ? { ...file, path: link.path, hardLink: file.path } : undefined;
}

/** A link's target, in the names that are restored. */
export function fittedTarget(link: Entry, paths: FittedPaths, find: Find): PathText {
  const { path, linkTarget = '' } = link;
  const inside = (folder: PathText, name: string): PathText => (folder ? `${folder}/` : '') + name;
  const drive = DRIVE.exec(linkTarget)?.[0];
  const root = drive && !find(inside(parentOf(path), drive)) ? drive : '';
  const rest = linkTarget.slice(root.length);
  let folder = rest.startsWith('/') ? undefined : parentOf(path);
  const names = rest.split('/').map((name) => {
    const from = folder;
    if (from !== undefined) folder = followLinks(inside(from, name), find).path;
    if (['', '.', '..'].includes(name)) return name;
    return from === undefined ? paths.rules.fit(name) : paths.nameIn(from, name);
  });
  return root + names.join('/');
}
