// The tasks of an encrypted job get the set's key through an age identity that lasts as long as the job.
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { age } from '../../archive/keys/age.js';
import {
  encryptionFor,
  fromBase64,
  inBase64,
  unwrapWith,
  type Encryption,
} from '../../archive/keys/encryption.js';
import { readIdentities } from '../../archive/keys/key-files.js';
import type { KeyOptions } from '../../archive/keys/key-options.js';
import { keyringOf, type Keyring } from '../../archive/keys/keyring.js';
import { attempt } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { exists } from '../../store/disk.js';
import { writeKeyFiles } from '../../store/key-file.js';
import { WRAPPED_KEY, type JobFolder } from './job-folder.js';

interface WrappedKey {
  recipient: string;
  keys: string[];
}

export function defaultKeyFile(id: string): string {
  return join(homedir(), '.local', 'state', 'coldframe', 'job-keys', `${id}.key`);
}

/** The first line of the file, so that no other key is ever deleted in its place. */
const headingOf = ({ record }: JobFolder): string =>
  `# The key of the Coldframe job ${record.id}\n`;

export function hasJobKey(folder: JobFolder): boolean {
  const { keyFile } = folder.record;
  if (keyFile === undefined || !exists(keyFile)) return false;
  const text = attempt(`read ${keyFile}`, () => fs.readFileSync(onDisk(keyFile), 'latin1'));
  return text.startsWith(headingOf(folder));
}

export async function issueJobKey(folder: JobFolder, { key, holders }: Encryption): Promise<void> {
  const { keyFile = '' } = folder.record;
  const identity = age('newIdentity');
  const recipient = age('recipientOf', identity) ?? '';
  const keys = inBase64(encryptionFor([...holders, { recipient }], key));
  await folder.settle(WRAPPED_KEY, { recipient, keys } satisfies WrappedKey);
  attempt(`write ${keyFile}`, () =>
    fs.mkdirSync(onDisk(dirname(keyFile)), { recursive: true, mode: 0o700 }),
  );
  await writeKeyFiles([[keyFile, Buffer.from(`${headingOf(folder)}${identity}\n`)]]);
}

/** Either half is useless without the other, so a copy of one in a backup opens nothing afterwards. */
export function destroyJobKey(folder: JobFolder): void {
  folder.drop(WRAPPED_KEY);
  if (hasJobKey(folder)) fs.rmSync(onDisk(folder.record.keyFile ?? ''), { force: true });
}

/** A step may be given the job's key after that has been deleted. */
export function keyringForJob(folder: JobFolder, options: KeyOptions): Keyring {
  const hasEnded = !!folder.record.keys && !!folder.ending;
  const identityFiles = options.identityFiles?.filter((path) => !hasEnded || exists(path));
  return keyringOf({ ...options, identityFiles });
}

/** Opens an encrypted job with its own key or a given one, and asks for nothing. */
export function tryUnlockJob(folder: JobFolder, keyring: Keyring): Encryption | undefined {
  const { keys = [], keyFile = '' } = folder.record;
  const wrapped = fromBase64(keys);
  const own = folder.get<WrappedKey>(WRAPPED_KEY);
  const identities = own && hasJobKey(folder) ? readIdentities(keyFile) : [];
  const opened =
    own &&
    (unwrapWith(fromBase64(own.keys), identities) ?? keyring.tryUnlock(fromBase64(own.keys)));
  if (!opened) return keyring.tryUnlock(wrapped);
  const holders = opened.holders.filter(({ recipient }) => recipient !== own.recipient);
  return keyring.remember({ key: opened.key, holders, wrapped });
}

/** Undefined for a plain job. */
export function unlockJobFolder(folder: JobFolder, keyring: Keyring): Encryption | undefined {
  const { keys, keyFile, set } = folder.record;
  if (!keys) return void keyring.requireNoKeyFor(set);
  const remark = folder.ending ? '' : ` The job's own key, ${keyFile}, is not here.`;
  return tryUnlockJob(folder, keyring) ?? keyring.unlock(fromBase64(keys), set, remark);
}
