// Keeps an archive no more widely readable than the most private thing in it.
import {
  chmodSync,
  chownSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  statSync,
  type BigIntStats,
} from 'node:fs';
import { dirname } from 'node:path';
import { addon } from '../base/addon.js';
import { onDisk } from '../base/path-text.js';
import { realPath } from './disk.js';
import { modeWithout } from './owners/access-list.js';
import type { Ownership } from './owners/ownership.js';
import { readBelongings } from './owners/read-belongings.js';
import { restoreBelongings } from './owners/restore-belongings.js';
import type { FileStore } from './store.js';

const [OWNER, GROUP, OTHERS] = [0o700, 0o070, 0o007];
const READ_WRITE = 0o666;
const SAME_OWNER = -1;
/** Listing a folder and reaching its files takes both. */
const [TO_READ, TO_ENTER] = [0o444, 0o555];
const TO_SEARCH = 0o111;

/** The most that a file may allow. Its group bits hold only for `group`, if that is set. */
export interface Access {
  permissions: number;
  group?: number;
}

export const PRIVATE: Access = { permissions: OWNER & READ_WRITE };

/** Something whose permissions keep people from a source: the source, or a folder above it. */
export interface Guard {
  type: string;
  permissions: number;
  group?: number;
  ownership?: Ownership;
}

/** Where there is an access list, the group's bits are only the most that anyone in that list may do. */
export function hasAccessList(location: string): boolean {
  return addon<{ hasAccessList(path: Uint8Array): boolean }>().hasAccessList(
    Buffer.from(onDisk(location)),
  );
}

/** The mode that would allow nobody more than this file or folder does, with its access list. */
export function plainMode(location: string, stats: BigIntStats): number {
  const mode = Number(stats.mode);
  if (!hasAccessList(location)) return mode;
  // A folder that may only be entered does not show all its attributes.
  const list = readBelongings(realPath(location), stats).ownership?.accessList;
  return list ? modeWithout(list, mode) : mode & OWNER;
}

export function guardOfFile(location: string, stats: BigIntStats): Guard {
  return { type: 'file', permissions: plainMode(location, stats), group: Number(stats.gid) };
}

/** What keeps people from this very file or folder, beyond what its mode shows. */
export function hiddenGuards(location: string, mode: number): Guard[] {
  const isForGroupAlone = (mode & TO_READ & (GROUP | OTHERS)) === (TO_READ & GROUP);
  return isForGroupAlone && hasAccessList(location) ? [{ type: 'file', permissions: OWNER }] : [];
}

/** The folders above a real path. To get through one takes only the right to enter it. */
export function guardsAbove(location: string): Guard[] {
  const folder = dirname(location);
  if (folder === location) return [];
  const stats = statSync(onDisk(folder), { bigint: true });
  const mode = plainMode(folder, stats);
  const permissions = (mode & TO_SEARCH) | ((mode & TO_SEARCH) << 2);
  return [{ type: 'folder', permissions, group: Number(stats.gid) }, ...guardsAbove(folder)];
}

export function accessTo(sources: Iterable<Guard>): Access {
  let allowed = OWNER | GROUP | OTHERS;
  const groups = new Set<number | undefined>();
  for (const { type, permissions, group, ownership } of sources) {
    // Windows has access lists in place of these bits, and a new file inherits its folder's.
    if (type === 'link' || process.platform === 'win32') continue;
    const needed = type === 'folder' ? TO_ENTER : TO_READ;
    const lacking = needed & ~modeWithout(ownership?.accessList, permissions);
    // A group that is kept out would come in among the others.
    if (lacking & GROUP) allowed &= OWNER;
    if (lacking & OTHERS) {
      allowed &= ~OTHERS;
      groups.add(group);
    }
  }
  if (groups.size > 1) allowed &= ~GROUP;
  return { permissions: allowed & READ_WRITE, group: [...groups][0] };
}

function tryTo(change: () => void): void {
  try {
    change();
  } catch {
    // The caller looks at the result, since some drives also ignore such calls.
  }
}

/** Takes away what `access` does not allow, and says whether that worked. */
export function restrict(
  store: FileStore,
  { permissions, group }: Access,
  isNew: boolean,
): boolean {
  if (process.platform === 'win32') return true;
  const { descriptor, path } = store.forWorker();
  const hasOtherGroup = (): boolean => group !== undefined && fstatSync(descriptor).gid !== group;
  if (isNew && permissions & GROUP && hasOtherGroup()) {
    tryTo(() => fchownSync(descriptor, SAME_OWNER, group ?? SAME_OWNER));
  }
  const letsOthersIn = hasOtherGroup() || (!(permissions & OTHERS) && hasAccessList(path));
  const forbidden = ((GROUP | OTHERS) & ~permissions) | (letsOthersIn ? GROUP : 0);
  const exceeds = (): boolean => (fstatSync(descriptor).mode & forbidden & TO_READ) !== 0;
  if (exceeds()) tryTo(() => fchmodSync(descriptor, fstatSync(descriptor).mode & ~forbidden));
  return !exceeds();
}

/** Keeps out of a folder whoever is kept out of `model`. */
export function restrictFolder(folder: string, model: string): void {
  const statsOf = (path: string): BigIntStats => statSync(onDisk(path), { bigint: true });
  const [stats, { gid }] = [statsOf(model), statsOf(folder)];
  const mode = plainMode(model, stats);
  // Whoever may read a file keeps all their rights to the folder.
  const allowed = stats.isFile() ? ((mode & TO_READ) >> 2) * 0o7 : mode;
  let forbidden = (GROUP | OTHERS) & ~allowed;
  if (process.platform === 'win32' || !(forbidden & TO_SEARCH)) return;
  if (gid !== stats.gid) tryTo(() => chownSync(onDisk(folder), SAME_OWNER, Number(stats.gid)));
  if (statsOf(folder).gid !== stats.gid || hasAccessList(folder)) forbidden = GROUP | OTHERS;
  tryTo(() => chmodSync(onDisk(folder), Number(statsOf(folder).mode) & ~forbidden));
}

/** Gives the new archive the old one's permissions, group and access list, and returns what it could not. */
export function inheritAccess({ descriptor }: FileStore, path: string, old: BigIntStats): string[] {
  const { ownership } = readBelongings(realPath(path), old);
  const refused: string[] = [];
  const wanted = { permissions: Number(old.mode), ownership };
  const missed = restoreBelongings(descriptor, 'file', wanted, (mode) => {
    try {
      fchmodSync(descriptor, mode);
    } catch {
      refused.push('permissions');
    }
  });
  // Only root may give a file away.
  return [...missed.filter((what) => what !== 'owner'), ...refused].map(
    (what) => `The new archive could not be given the old one's ${what}.`,
  );
}
