// An entry's sections for its owners, access lists and extended attributes.
import * as z from 'zod/mini';
import { sum } from '../../base/collections.js';
import { pathBytes, pathText } from '../../base/path-text.js';
import { byteString, count } from '../../frames/schema.js';
import {
  GRANT_KINDS,
  sharedOwnership,
  type Belongings,
  type Grant,
} from '../../store/owners/ownership.js';

/** The number after it means nobody. */
const accountId = count(2 ** 32 - 2);
const grantRows = z.array(
  z.union([
    z.tuple([z.enum(['user', 'group']), count(0o7), accountId, z.string()]),
    z.tuple([z.enum(GRANT_KINDS.filter((to) => to !== 'user' && to !== 'group')), count(0o7)]),
  ]),
);
type GrantRows = z.infer<typeof grantRows>;

export const BELONGINGS_SECTIONS = {
  owner: z.optional(z.tuple([accountId, z.string(), accountId, z.string()])),
  accessList: z.optional(grantRows),
  defaultList: z.optional(grantRows),
  attributes: z.optional(z.array(z.tuple([byteString(), byteString()]))),
};
type Sections = z.infer<z.ZodMiniObject<typeof BELONGINGS_SECTIONS>>;

function toGrantRows(grants: Grant[]): GrantRows {
  return grants.map(({ to, rights, account }) =>
    account ? [to, rights, account.id, account.name] : [to, rights],
  ) as GrantRows;
}

function fromGrantRows(rows: GrantRows): Grant[] {
  return rows.map(([to, rights, id, name = '']) =>
    id === undefined ? { to, rights } : { to, rights, account: { id, name } },
  );
}

export function addBelongings({ ownership, extended }: Belongings, sections: Sections): void {
  if (extended) sections.attributes = extended.map(([name, value]) => [pathBytes(name), value]);
  if (!ownership) return;
  const { user, group, accessList, defaultList } = ownership;
  sections.owner = [user.id, user.name, group.id, group.name];
  if (accessList) sections.accessList = toGrantRows(accessList);
  if (defaultList) sections.defaultList = toGrantRows(defaultList);
}

export function ownershipIn({ owner, accessList, defaultList }: Sections): Belongings['ownership'] {
  if (!owner) return undefined;
  let ownership = sharedOwnership(
    { id: owner[0], name: owner[1] },
    { id: owner[2], name: owner[3] },
  );
  if (accessList) ownership = { ...ownership, accessList: fromGrantRows(accessList) };
  if (defaultList) ownership = { ...ownership, defaultList: fromGrantRows(defaultList) };
  return ownership;
}

export function extendedIn({ attributes }: Sections): Belongings['extended'] {
  return attributes?.map(([name, value]) => [pathText(name), new Uint8Array(value)]);
}

/** About what they add to an entry, beyond its owner. */
export function belongingsBytes({ ownership, extended = [] }: Belongings): number {
  const GRANT_BYTES = 48;
  const grants = (ownership?.accessList?.length ?? 0) + (ownership?.defaultList?.length ?? 0);
  return grants * GRANT_BYTES + sum(extended, ([name, value]) => name.length + value.length);
}
