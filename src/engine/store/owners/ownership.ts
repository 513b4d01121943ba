import type { PathText } from '../../base/path-text.js';

/** A user or a group. The name is empty if its system had none for the number. */
export interface Account {
  id: number;
  name: string;
}

/** In the order that a POSIX access list keeps. `user` and `group` name an account. */
export const GRANT_KINDS = ['owner', 'user', 'own-group', 'group', 'mask', 'others'] as const;

export interface Grant {
  to: (typeof GRANT_KINDS)[number];
  /** Read, write and run, as in a mode. */
  rights: number;
  account?: Account;
}

/** Who a path belongs to. Paths with no access list share one of these, as there may be millions. */
export interface Ownership {
  user: Account;
  group: Account;
  accessList?: Grant[];
  /** What a folder gives to all that is made in it. */
  defaultList?: Grant[];
}

export type ExtendedAttribute = [name: PathText, value: Uint8Array];

/** What a file system keeps of a path besides its mode and time. Format 1 has none of it. */
export interface Belongings {
  ownership?: Ownership;
  /** In the order of their names, and without the access lists. */
  extended?: ExtendedAttribute[];
}

let lastShared: Ownership | undefined;

const isSameAccount = (a: Account, b: Account): boolean => a.id === b.id && a.name === b.name;

/** Neighbouring paths mostly have the same owners. */
export function sharedOwnership(user: Account, group: Account): Ownership {
  if (
    !lastShared ||
    !isSameAccount(lastShared.user, user) ||
    !isSameAccount(lastShared.group, group)
  )
    lastShared = { user, group };
  return lastShared;
}

export const nameOfAccount = ({ id, name }: Account): string => name || String(id);
