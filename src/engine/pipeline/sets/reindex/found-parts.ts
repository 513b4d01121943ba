// Opens whatever may be a part in a set's folder.
import { join } from 'node:path';
import type { Archive } from '../../../archive/archive.js';
import type { Encryption, WrappedKeys } from '../../../archive/keys/encryption.js';
import { LockedError, type Keyring } from '../../../archive/keys/keyring.js';
import { storedArchiveIn, withArchiveFile } from '../../../archive/open-archive.js';
import { openPart } from '../../../archive/set/open-part.js';
import { ColdframeError, damage } from '../../../base/errors.js';
import type { PassedOver } from '../../../reports.js';
import type { Job } from '../../job.js';
import { summaryOf, type PartSummary } from '../part-summary.js';

export interface FoundPart extends PartSummary {
  /** The name that its file has. */
  found: string;
  encryption?: Encryption;
  /** Damage that leaves its catalog readable. */
  fault?: string;
}

export interface FoundParts {
  parts: FoundPart[];
  passedOver: PassedOver[];
}

export const OTHER_KEY = { kind: 'foreign', reason: 'does not have the key of the set' } as const;

function asFault(error: unknown): ColdframeError {
  if (error instanceof ColdframeError && error.kind !== 'cancelled') return error;
  throw error;
}

/** Without an index, the key comes from a part. Only the newest may name the one that was given. */
export async function keyOfParts(
  folder: string,
  names: string[],
  keyring: Keyring,
): Promise<Encryption | undefined> {
  const kinds = new Map<string, WrappedKeys>();
  let [plain, encrypted] = [0, 0];
  for (const path of names.toReversed().map((name) => join(folder, name))) {
    const root = await withArchiveFile(
      path,
      (file) => storedArchiveIn(file, path).last.commit.root,
    ).catch(asFault);
    if (root instanceof ColdframeError) continue;
    if (root.keys) kinds.set(Buffer.concat(root.keys).toString('base64'), root.keys);
    if (root.keys) encrypted++;
    else if (root.part) plain++;
  }
  const [newest] = kinds.values();
  if (!newest || (plain > encrypted && !keyring.isGiven)) {
    if (plain > 0) keyring.requireNoKeyFor(folder);
    return undefined;
  }
  for (const keys of kinds.values()) {
    const found = keyring.tryUnlock(keys);
    if (found) return found;
  }
  return keyring.unlock(newest, folder);
}

function described(part: Archive, found: string): FoundPart | PassedOver {
  const fault = part.damage[0]?.what;
  if (!part.last.commit.root.part && !fault)
    return { name: found, kind: 'foreign', reason: 'is no part of a set' };
  if (!part.last.commit.root.part || !part.digest) throw damage(fault ?? 'its record is damaged');
  return { ...summaryOf(part), found, encryption: part.encryption, fault };
}

export async function findParts(
  folder: string,
  names: string[],
  key: Encryption | undefined,
  job: Job,
): Promise<FoundParts> {
  const result: FoundParts = { parts: [], passedOver: [] };
  job.begin('scanning', 0, names.length);
  for (const name of names) {
    let part: Archive | undefined;
    try {
      part = openPart(join(folder, name), job.keyring, key);
      const one = described(part, name);
      if ('record' in one) result.parts.push(one);
      else result.passedOver.push(one);
    } catch (error) {
      const reason = `cannot be read: ${asFault(error).message.replace(/\.$/, '')}`;
      result.passedOver.push(
        error instanceof LockedError
          ? { name, ...OTHER_KEY }
          : { name, kind: 'unreadable', reason },
      );
    } finally {
      part?.close();
    }
    await job.advance(0, 1);
  }
  return result;
}
