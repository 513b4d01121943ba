import { lstatSync, type BigIntStats } from 'node:fs';
import { addon } from '../../base/addon.js';
import { sum } from '../../base/collections.js';
import { causeOf } from '../../base/errors.js';
import { comparePaths, onDisk, pathBytes, pathText } from '../../base/path-text.js';
import { LIST_ATTRIBUTES, grantsIn, textOfLists } from './access-list.js';
import { GROUPS, USERS } from './accounts.js';
import {
  nameOfAccount,
  sharedOwnership,
  type Belongings,
  type ExtendedAttribute,
  type Ownership,
} from './ownership.js';

/** They are kept in the catalog. Only macOS allows a file as much. */
const MOST_MIB = 4;
/** A system's own records of where a file lies or which program made it, which mean nothing, or do harm, anywhere else. */
const BOOKKEEPING =
  /^(lustre\.|afs\.|security\.evm$|trusted\.(lov|lmv|lma|link|som|gfid)$|trusted\.(glusterfs\.|SGI_)|com\.apple\.(provenance|macl)$)/;

interface Functions {
  readAttributes(path: Uint8Array): [name: Buffer, value: Buffer][] | undefined;
}

/** A link's own are read, so `location` must be no link unless `stats` are a link's. */
export function readBelongings(
  location: string,
  stats: BigIntStats,
): Belongings & { fault?: string } {
  if (process.platform === 'win32') return {};
  let ownership = sharedOwnership(
    USERS.withId(Number(stats.uid)),
    GROUPS.withId(Number(stats.gid)),
  );
  const extended: ExtendedAttribute[] = [];
  try {
    for (const [bytes, value] of addon<Functions>().readAttributes(pathBytes(location)) ?? []) {
      const name = pathText(bytes);
      const [list] = Object.entries(LIST_ATTRIBUTES).find(([, known]) => known === name) ?? [];
      if (list) ownership = { ...ownership, [list]: grantsIn(value) };
      else if (!BOOKKEEPING.test(name)) extended.push([name, new Uint8Array(value)]);
    }
  } catch (error) {
    return { ownership, fault: `its extended attributes cannot be read: ${causeOf(error)}` };
  }
  if (sum(extended, ([name, value]) => name.length + value.length) > MOST_MIB << 20)
    return { ownership, fault: `its extended attributes take more than ${MOST_MIB} MiB` };
  if (extended.length === 0) return { ownership };
  return { ownership, extended: extended.sort(([a], [b]) => comparePaths(a, b)) };
}

const textOf = (ownership: Ownership): string =>
  [nameOfAccount(ownership.user), nameOfAccount(ownership.group), textOfLists(ownership)].join(' ');

/** Whether a path on disk has other owners or lists than these, or lacks one of the attributes. */
export function lacksBelongings(location: string, wanted: Belongings): boolean {
  const stats = lstatSync(onDisk(location), { bigint: true, throwIfNoEntry: false });
  const { ownership, extended } = stats ? readBelongings(location, stats) : {};
  if (!ownership || !wanted.ownership) return false;
  const names = new Set(extended?.map(([name]) => name));
  return (
    textOf(ownership) !== textOf(wanted.ownership) ||
    !!wanted.extended?.some(([name]) => !names.has(name))
  );
}
