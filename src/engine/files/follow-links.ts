import type { Archive } from '../archive/archive.js';
import type { Entry } from '../archive/catalog/entry.js';
import { isDamage } from '../base/errors.js';
import { parentOf, type PathText } from '../base/path-text.js';

/** As on Linux. More are taken for a loop. */
const MAX_LINKS = 40;

export interface Route {
  /** Where the path leads. Undefined if that is outside the archive, or round a loop. */
  path: PathText | undefined;
  /** The links and folders on the way, all of which must exist for the path to work. */
  through: Entry[];
}

/** An entry, unless the catalog lacks it or has lost its page. */
export function findIfListed({ catalog }: Archive, path: PathText): Entry | undefined {
  try {
    return catalog.find(path);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** Resolves a path within the archive as the system would once it is restored. */
export function followLinks(start: PathText, find: (path: PathText) => Entry | undefined): Route {
  const through: Entry[] = [];
  const ahead = start.split('/');
  let [path, links] = ['', 0];
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    if (name === '' || name === '.') continue;
    if (name === '..') {
      if (path === '') return { path: undefined, through };
      path = parentOf(path);
      continue;
    }
    const next = path ? `${path}/${name}` : name;
    const entry = find(next);
    if (entry?.type === 'link') {
      const { linkTarget = '' } = entry;
      through.push(entry);
      if (++links > MAX_LINKS || linkTarget.startsWith('/')) return { path: undefined, through };
      ahead.unshift(...linkTarget.split('/'));
      continue;
    }
    if (entry?.type === 'folder') through.push(entry);
    else if (ahead.includes('..')) return { path: undefined, through };
    path = next;
  }
  return { path, through };
}
