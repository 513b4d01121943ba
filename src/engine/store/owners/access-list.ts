// Linux keeps a POSIX access list as an extended attribute: a version, then eight bytes for each grant.
import { GROUPS, USERS } from './accounts.js';
import { GRANT_KINDS, nameOfAccount, type Grant, type Ownership } from './ownership.js';

export const LIST_ATTRIBUTES = {
  accessList: 'system.posix_acl_access',
  defaultList: 'system.posix_acl_default',
} as const;

const VERSION = 2;
const HEAD_BYTES = 4;
const GRANT_BYTES = 8;
const NO_ID = 0xffff_ffff;
const ALL_RIGHTS = 0o7;

const accountsOf = (to: Grant['to']): typeof USERS | undefined =>
  to === 'user' ? USERS : to === 'group' ? GROUPS : undefined;

export function grantsIn(attribute: Buffer): Grant[] {
  const grants: Grant[] = [];
  for (let at = HEAD_BYTES; at + GRANT_BYTES <= attribute.length; at += GRANT_BYTES) {
    const to = GRANT_KINDS[Math.log2(attribute.readUInt16LE(at))];
    if (!to) throw new Error('its access list has an unknown form');
    const account = accountsOf(to)?.withId(attribute.readUInt32LE(at + 4));
    grants.push({ to, rights: attribute.readUInt16LE(at + 2), ...(account && { account }) });
  }
  return grants;
}

/** The attribute for this system, without the grants to accounts that it lacks. */
export function attributeOf(grants: Grant[]): { value: Buffer; isWhole: boolean } {
  const rows = grants
    .flatMap(({ to, rights, account }) => {
      const id = account ? accountsOf(to)?.idOf(account) : NO_ID;
      return id === undefined ? [] : [{ tag: 1 << GRANT_KINDS.indexOf(to), rights, id }];
    })
    .sort((a, b) => a.tag - b.tag || a.id - b.id);
  const value = Buffer.alloc(HEAD_BYTES + rows.length * GRANT_BYTES);
  let at = value.writeUInt32LE(VERSION);
  for (const { tag, rights, id } of rows)
    at = value.writeUInt32LE(id, value.writeUInt16LE(rights, value.writeUInt16LE(tag, at)));
  return { value, isWhole: rows.length === grants.length };
}

/**
 * A mode that allows nobody more than the list did. With a list, the group's bits are only its mask,
 * and a grant may also hold someone below the group or the others.
 */
export function modeWithout(grants: Grant[] | undefined, permissions: number): number {
  if (!grants) return permissions;
  const mask = (permissions >> 3) & ALL_RIGHTS;
  const least = (...kinds: Grant['to'][]): number =>
    grants.reduce(
      (all, { to, rights }) => (kinds.includes(to) ? all & rights & mask : all),
      ALL_RIGHTS,
    );
  return permissions & (~0o077 | (least('own-group', 'user') << 3) | least('user', 'group'));
}

/**
 * What allows nobody more than before, once a path has another group. The old group's members are
 * now others. The new group's were others, or in any group that had a grant.
 */
export function inOtherGroup(
  grants: Grant[] | undefined,
  permissions: number,
): { permissions: number; grants?: Grant[] } {
  const own = grants?.find(({ to }) => to === 'own-group')?.rights ?? ALL_RIGHTS;
  const others = permissions & (permissions >> 3) & own;
  if (!grants) return { permissions: (permissions & ~0o077) | (others << 3) | others };
  const group = grants.reduce(
    (all, { to, rights }) => (to === 'group' ? all & rights : all),
    others,
  );
  const narrowed: Partial<Record<Grant['to'], number>> = { 'own-group': group, others };
  return {
    permissions: (permissions & ~ALL_RIGHTS) | others,
    grants: grants.map((grant) => ({ ...grant, rights: narrowed[grant.to] ?? grant.rights })),
  };
}

const WORDS: Partial<Record<Grant['to'], string>> = {
  owner: 'user',
  'own-group': 'group',
  others: 'other',
};

/** As `getfacl` writes a grant. */
export function textOfGrant({ to, rights, account }: Grant): string {
  const letters = [...'rwx'].map((letter, at) => (rights & (4 >> at) ? letter : '-')).join('');
  return `${WORDS[to] ?? to}:${account ? nameOfAccount(account) : ''}:${letters}`;
}

export function textOfLists({ accessList, defaultList }: Ownership): string | null {
  if (!accessList && !defaultList) return null;
  const inherited = defaultList?.map((grant) => `default:${textOfGrant(grant)}`) ?? [];
  return [...(accessList?.map(textOfGrant) ?? []), ...inherited].join(',');
}
