import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import type { Archive } from '../../archive/archive.js';
import {
  encryptionFor,
  recipientHolder,
  type Encryption,
  type KeyHolder,
} from '../../archive/keys/encryption.js';
import { readPassphrase } from '../../archive/keys/key-files.js';
import { KEY_OPTIONS, repeated } from '../../archive/keys/key-options.js';
import type { Keyring } from '../../archive/keys/keyring.js';
import { withArchive } from '../../archive/open-archive.js';
import { setFolderOf } from '../../archive/set/places.js';
import { INDEX_NAME } from '../../archive/set/records.js';
import { existingDestination } from '../../archive/writing/existing-destination.js';
import { ColdframeError } from '../../base/errors.js';
import { optionOf, type OptionsOf } from '../../base/option.js';
import { JOB_OPTIONS, type WriteOptions } from '../../options.js';
import { claimOf } from '../../pipeline/commit/unfinished-job.js';
import { writingTo, type Writing } from '../../pipeline/commit/write-commit.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { unshareIndex } from '../../pipeline/sets/write-index.js';
import type { ArchiveInfo, KeyInfo, KeysReport } from '../../reports.js';
import { diskStorage } from '../../store/storage.js';
import { blamingDamageOn, replayAll, withReplaceable } from '../remove/rewrite.js';
import { withLockedSet } from '../sets/locked-set.js';
import { notEncrypted, passphraseName } from './save-wrapped.js';

export const KEYS_OPTIONS = {
  ...JOB_OPTIONS,
  ...KEY_OPTIONS,
  /** Age public keys. */
  addRecipients: optionOf<string[]>(z.array(z.string()), 'a list of age public keys', {
    flag: '--add-recipient <key>',
    help: 'let this age public key open it too; may be repeated',
    parse: repeated,
  }),
  addPassphrase: KEY_OPTIONS.passphrase,
  addPassphraseFile: {
    ...KEY_OPTIONS.passphraseFile,
    flag: '--add-passphrase-file <file>',
    help: 'let the passphrase in this file open it too',
  },
  /** Keys, by their `name`. The archive is written again under a new key. */
  remove: optionOf<string[]>(z.array(z.string()), 'a list of keys', {
    flag: '--remove <key>',
    help: 'remove a key, named as it is listed; may be repeated',
    parse: repeated,
  }),
};
export type KeysOptions = WriteOptions & OptionsOf<typeof KEYS_OPTIONS>;

const PARTS_KEEP_KEYS =
  'Only the index was changed. Without it, the parts that are there now open only with the keys that they were written with.';

type Changed = ArchiveInfo & { warnings: string[] };

/** A passphrase's own public key stays secret, so that no outsider can make an archive for it. */
function describe(holders: KeyHolder[], keyring: Keyring): KeyInfo[] {
  return holders.map((holder) => ({
    name: holder.locked ? passphraseName(holder.locked) : holder.recipient,
    type: holder.locked ? 'passphrase' : 'recipient',
    given: keyring.holds(holder),
  }));
}

function holdersAfter(before: KeyHolder[], options: KeysOptions, keyring: Keyring): KeyHolder[] {
  const { addRecipients = [], addPassphrase, addPassphraseFile, remove = [] } = options;
  const names = describe(before, keyring).map(({ name }) => name);
  if (!remove.every((name) => names.includes(name))) {
    const message = `A key to remove is not among the archive's: ${names.join(', ')}.`;
    throw new ColdframeError('usage', message);
  }
  const passphrases = [addPassphrase, addPassphraseFile && readPassphrase(addPassphraseFile)];
  const after = [
    ...before.filter((_, at) => !remove.includes(names[at] ?? '')),
    ...addRecipients.map(recipientHolder),
  ];
  for (const passphrase of passphrases) {
    // One that is listed twice would go on working after it was removed.
    if (passphrase && !keyring.isPassphraseOf(after, passphrase))
      after.push(keyring.passphraseHolder(passphrase));
  }
  if (after.length === 0) {
    throw new ColdframeError(
      'usage',
      'That would leave no key, and nobody could open the archive.',
    );
  }
  return after.filter((one, at) => after.findIndex((it) => it.recipient === one.recipient) === at);
}

/** The new keys were worked out before the archive was locked. */
function requireSameKeys(open: Archive, before: Encryption): void {
  if (!isDeepStrictEqual(open.encryption?.wrapped, before.wrapped)) {
    throw new ColdframeError('failed', `The keys of ${open.path} have just changed. Try again.`);
  }
}

/** A commit with no entries wraps the same key for more holders. */
async function append(
  archive: string,
  [before, holders]: [Encryption, KeyHolder[]],
  { storage = diskStorage }: KeysOptions,
  job: Job,
  role: 'archive' | 'index' = 'archive',
): Promise<Changed> {
  const { keyring } = job;
  const encryption = encryptionFor(holders, before.key);
  const destination = existingDestination(storage, archive, claimOf('keys', [], { keyring }), role);
  const write = (writing: Writing): Promise<ArchiveInfo> =>
    withArchive(archive, { keyring }, async (open) => {
      requireSameKeys(open, before);
      writing.encryption = encryption;
      const parityPercent = open.last.commit.root.parity;
      return (await writing.begin(open).complete({ entries: [], parityPercent })).info();
    });
  return { ...(await writingTo(destination, job, write, false)), warnings: destination.warnings };
}

/** Whoever held a key may have kept the archive's own, so every frame is encrypted anew. */
function rewrite(
  archive: string,
  [before, holders]: [Encryption, KeyHolder[]],
  { storage }: KeysOptions,
  job: Job,
): Promise<Changed> {
  return withReplaceable(archive, job, false, (old, replace) => {
    old.requireSound();
    requireSameKeys(old, before);
    return replace({
      command: 'keys',
      encryption: job.keyring.remember(encryptionFor(holders)),
      storage,
      otherNames: 'still open with the removed key',
      write: (writing) => blamingDamageOn(old, 'its keys are unchanged', replayAll(old, writing)),
    });
  });
}

/** A new key is for all the parts. More holders are for the index alone, since the parts may be on tape. */
function changeSet(
  folder: string,
  [before, holders]: [Encryption, KeyHolder[]],
  removesAny: boolean,
  options: KeysOptions,
  job: Job,
): Promise<Changed> {
  return withLockedSet(folder, 'keys', options, job, async (set) => {
    requireSameKeys(set.index, before);
    if (removesAny) {
      const [changed] = await set.rewrite(set.index.set?.parts ?? [], {
        encryption: encryptionFor(holders),
        outcome: 'its keys are unchanged',
        otherNames: 'still open with the removed key',
      });
      return changed;
    }
    set.closeIndex();
    set.warnings.push(...(await unshareIndex(set.work)));
    const changed = await append(
      join(folder, INDEX_NAME),
      [before, holders],
      options,
      job,
      'index',
    );
    return {
      ...changed,
      archive: folder,
      warnings: [...set.warnings, ...changed.warnings, PARTS_KEEP_KEYS],
    };
  });
}

/** Lists the keys that open an archive, after adding and removing those that the options name. */
export function keys(archive: string, options: KeysOptions = {}): Promise<KeysReport> {
  return runJob(KEYS_OPTIONS, options, async (job) => {
    const { keyring } = job;
    const folder = setFolderOf(archive);
    // A job that was killed may have removed the key, and left old parts that it opens.
    if (folder !== undefined && options.remove?.length)
      await withLockedSet(folder, 'keys', options, job, () => Promise.resolve());
    const [before, info] = await withArchive(archive, { keyring }, (open) => {
      if (!open.encryption) throw notEncrypted(archive);
      return [open.encryption, open.info()] as const;
    });
    const holders = holdersAfter(before.holders, options, keyring);
    const isAmong = (list: KeyHolder[]) => (holder: KeyHolder) =>
      list.some(({ recipient }) => recipient === holder.recipient);
    const kept = before.holders.filter(isAmong(holders)).length;
    const [keysRemoved, keysAdded] = [before.holders.length - kept, holders.length - kept];
    const change = (): Promise<Changed> =>
      folder === undefined
        ? (keysRemoved > 0 ? rewrite : append)(archive, [before, holders], options, job)
        : changeSet(folder, [before, holders], keysRemoved > 0, options, job);
    return {
      rewritten: [],
      ...(keysRemoved + keysAdded > 0 ? await change() : { ...info, warnings: [] }),
      keys: describe(holders, keyring),
      keysAdded,
      keysRemoved,
      elapsedMs: job.elapsedMs,
    };
  });
}
