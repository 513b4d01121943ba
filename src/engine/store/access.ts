// Keeps an archive no more widely readable than the most private thing in it.
import { fchmodSync, fchownSync, fstatSync, type BigIntStats } from 'node:fs';
import type { FileStore } from './store.js';

const [OWNER, GROUP, OTHERS] = [0o700, 0o070, 0o007];
const READ_WRITE = 0o666;
const SAME_OWNER = -1;
/** Listing a folder and reaching its files takes both. */
const [TO_READ, TO_ENTER] = [0o444, 0o555];

/** The most that a file may allow. Its group bits hold only for `group`, if that is set. */
export interface Access {
  permissions: number;
  group?: number;
}

export const PRIVATE: Access = { permissions: OWNER & READ_WRITE };

export function accessTo(
  sources: Iterable<{ type: string; permissions: number; group?: number }>,
): Access {
  let allowed = OWNER | GROUP | OTHERS;
  const groups = new Set<number | undefined>();
  for (const { type, permissions, group } of sources) {
    // Windows has access lists in place of these bits, and a new file inherits its folder's.
    if (type === 'link' || process.platform === 'win32') continue;
    const lacking = (type === 'folder' ? TO_ENTER : TO_READ) & ~permissions;
    if (lacking & GROUP) allowed &= ~GROUP;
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
  { descriptor }: FileStore,
  { permissions, group }: Access,
  isNew: boolean,
): boolean {
  if (process.platform === 'win32') return true;
  const hasOtherGroup = (): boolean => group !== undefined && fstatSync(descriptor).gid !== group;
  if (isNew && permissions & GROUP && hasOtherGroup()) {
    tryTo(() => fchownSync(descriptor, SAME_OWNER, group ?? SAME_OWNER));
  }
  const forbidden = ((GROUP | OTHERS) & ~permissions) | (hasOtherGroup() ? GROUP : 0);
  const exceeds = (): boolean => (fstatSync(descriptor).mode & forbidden & TO_READ) !== 0;
  if (exceeds()) tryTo(() => fchmodSync(descriptor, fstatSync(descriptor).mode & ~forbidden));
  return !exceeds();
}

/** Gives the new archive the old one's permissions and group, and returns what it could not. */
export function inheritAccess({ descriptor }: FileStore, old: BigIntStats): string[] {
  const [mode, uid, gid] = [Number(old.mode), Number(old.uid), Number(old.gid)];
  const steps = {
    // Only root may give a file away.
    group: () => fchownSync(descriptor, process.geteuid?.() === 0 ? uid : SAME_OWNER, gid),
    permissions: () => fchmodSync(descriptor, mode),
  };
  return Object.entries(steps).flatMap(([what, set]) => {
    try {
      set();
      return [];
    } catch {
      return [`The new archive could not be given the old one's ${what}.`];
    }
  });
}
