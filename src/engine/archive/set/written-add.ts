// An index may be older than an add, and so may the add's own folder, if it came from a backup.
// So only a gap among its parts shows that the add never counted.
import { join } from 'node:path';
import { fromBase64, type Encryption } from '../keys/encryption.js';
import type { Keyring } from '../keys/keyring.js';
import { gapsAmong } from './gaps.js';
import { fromFile } from './open-part.js';
import { isPartName, possibleParts } from './places.js';
import type { WorkFolder } from './work-folder.js';

/** Whether the folder's job is an add that has written all its parts. Undefined if some cannot be read. */
export function mayHaveCounted(work: WorkFolder, encryption?: Encryption): boolean | undefined {
  const { claim, folder, forerunners } = work;
  if (!claim || claim.before === null || forerunners.length > 0) return false;
  const own = work.partsOf(claim);
  if (!own[0]) return false;
  if (claim.isWritten) return true;
  // Some may have been written again since, or renamed.
  const start = `${own[0].split('-', 1)[0]}-`;
  const parts = [];
  for (const name of possibleParts(folder).filter(
    (one) => one.startsWith(start) || !isPartName(one),
  )) {
    const record = fromFile(join(folder, name), encryption, ({ commit }) => commit.root.part);
    if (!record && own.includes(name)) return undefined;
    if (record?.job === claim.id) parts.push({ record });
  }
  const replaced = new Set(parts.flatMap(({ record }) => record.replaces));
  return gapsAmong(parts, replaced).length === 0;
}

/** The key that the folder's job writes with, if it has one and the keyring opens it. */
export function keyOfJob({ claim }: WorkFolder, keyring: Keyring): Encryption | undefined {
  return claim?.keys && keyring.tryUnlock(fromBase64(claim.keys));
}
