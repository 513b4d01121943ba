// Gives a restored path its owners, access lists, extended attributes and mode, as far as the user may.
// Where that falls short, nobody else is left able to do more than they could with the original.
import { fchownSync, lchownSync } from 'node:fs';
import { addon } from '../../base/addon.js';
import { onDisk, pathBytes, type PathText } from '../../base/path-text.js';
import { LIST_ATTRIBUTES, attributeOf, inOtherGroup, modeWithout } from './access-list.js';
import { GROUPS, USERS } from './accounts.js';
import type { Belongings, Grant, Ownership } from './ownership.js';

const UNCHANGED = -1;
/** Like set-user-ID, it is not a stranger's archive's to give. */
export const PRIVILEGES = 'security.capability';

interface Functions {
  writeAttribute(file: number | Uint8Array, name: Uint8Array, value?: Uint8Array): boolean;
}

/** A file's descriptor, or the location of a folder or a link. */
type Target = number | string;
type PathType = 'file' | 'folder' | 'link';

function writeAttribute(target: Target, name: PathText, value?: Uint8Array): boolean {
  if (process.platform === 'win32' || name.includes('\0')) return !value;
  const file = typeof target === 'number' ? target : pathBytes(target);
  return addon<Functions>().writeAttribute(file, pathBytes(name), value);
}

function giveTo(target: Target, ids: () => [uid?: number, gid?: number]): boolean {
  if (process.platform === 'win32') return false;
  const [uid, gid] = ids();
  if (uid === undefined || gid === undefined) return false;
  try {
    if (typeof target === 'number') fchownSync(target, uid, gid);
    else lchownSync(onDisk(target), uid, gid);
    return true;
  } catch {
    return false;
  }
}

/** Without grants, it removes the list that the path has inherited from its folder. */
function writeList(
  target: Target,
  list: keyof typeof LIST_ATTRIBUTES,
  grants: Grant[] | undefined,
): 'whole' | 'partly' | 'not' {
  if (process.platform !== 'linux') return grants ? 'not' : 'whole';
  const attribute = grants && attributeOf(grants);
  if (writeAttribute(target, LIST_ATTRIBUTES[list], attribute?.value))
    return attribute?.isWhole === false ? 'partly' : 'whole';
  writeAttribute(target, LIST_ATTRIBUTES[list]);
  return 'not';
}

/** The group, the lists and the mode: all that decides what others may do. */
export function restoreAccess(
  target: Target,
  type: PathType,
  mode: number,
  { group, accessList, defaultList }: Ownership,
  setMode: (permissions: number) => void,
): string[] {
  const hasGroup = giveTo(target, () => [UNCHANGED, GROUPS.idOf(group)]);
  const { permissions, grants } = hasGroup
    ? { permissions: mode, grants: accessList }
    : inOtherGroup(accessList, mode);
  const listed = type === 'link' ? 'whole' : writeList(target, 'accessList', grants);
  const inherits = type === 'folder' ? writeList(target, 'defaultList', defaultList) : 'whole';
  setMode(listed === 'not' ? modeWithout(grants, permissions) : permissions);
  return [
    ...(hasGroup ? [] : ['group']),
    ...(listed === 'whole' && inherits === 'whole' ? [] : ['access list']),
  ];
}

/**
 * `setMode` is called once, with the mode to set, while the path is still the user's own. Returns
 * what could not be restored.
 */
export function restoreBelongings(
  target: Target,
  type: PathType,
  { permissions, ownership, extended = [] }: Belongings & { permissions: number },
  setMode: (permissions: number) => void,
): string[] {
  const missed = extended
    .filter(([name, value]) => name === PRIVILEGES || !writeAttribute(target, name, value))
    .map(([name]) => `attribute ${name}`);
  if (!ownership) {
    setMode(permissions);
    return missed;
  }
  missed.push(...restoreAccess(target, type, permissions, ownership, setMode));
  if (!giveTo(target, () => [USERS.idOf(ownership.user), UNCHANGED])) missed.push('owner');
  return missed;
}
