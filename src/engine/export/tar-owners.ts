// Owners, access lists and extended attributes, in the records that star, GNU tar and bsdtar share.
import type { HeaderData } from 'tar/header';
import { textOfGrant } from '../store/owners/access-list.js';
import type { Belongings, Grant } from '../store/owners/ownership.js';
import { PRIVILEGES } from '../store/owners/restore-belongings.js';

export type PaxRecord = [key: string, value: Uint8Array | string];

const LARGEST_ID = 0o7777777;
const FITS_HEADER = /^[ -~]{0,31}$/;
/** The readers do not agree on how to quote anything else in a list. */
const PLAIN_NAME = /^[\w.@$-]*$/;

function listText(grants: Grant[]): string {
  const plain = ({ account, ...grant }: Grant): Grant => ({
    ...grant,
    account: account && !PLAIN_NAME.test(account.name) ? { ...account, name: '' } : account,
  });
  return grants.map((grant) => textOfGrant(plain(grant))).join(',');
}

/** What a header holds of them, and the records for the rest. */
export function tarBelongings({ ownership, extended = [] }: Belongings): {
  fields: HeaderData;
  records: PaxRecord[];
} {
  const fields: HeaderData = {};
  const records = extended
    .filter(([name]) => name !== PRIVILEGES)
    .map(([name, value]): PaxRecord => [
      `SCHILY.xattr.${name.replace(/[%=]/g, encodeURIComponent)}`,
      value,
    ]);
  if (!ownership) return { fields, records };

  const { user, group, accessList, defaultList } = ownership;
  for (const [letter, { id, name }] of [
    ['u', user],
    ['g', group],
  ] as const) {
    fields[`${letter}id`] = id;
    if (id > LARGEST_ID) records.push([`${letter}id`, String(id)]);
    if (FITS_HEADER.test(name)) fields[`${letter}name`] = name;
    else records.push([`${letter}name`, name]);
  }
  if (accessList) records.push(['SCHILY.acl.access', listText(accessList)]);
  if (defaultList) records.push(['SCHILY.acl.default', listText(defaultList)]);
  return { fields, records };
}
