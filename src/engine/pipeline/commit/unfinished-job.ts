// What a job records of itself, and what a later job may do with the work that it left.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { HEADER_BYTES, newestSlot } from '../../archive/header.js';
import type { Encryption, WrappedKeys } from '../../archive/keys/encryption.js';
import type { KeyOptions } from '../../archive/keys/key-options.js';
import { keyringOf, type Keyring } from '../../archive/keys/keyring.js';
import { readHeader } from '../../archive/last-commit.js';
import { openArchiveFile } from '../../archive/open-archive.js';
import { setFolderOf } from '../../archive/set/places.js';
import { INDEX_NAME } from '../../archive/set/records.js';
import { WorkFolder } from '../../archive/set/work-folder.js';
import type { Claim } from '../../archive/writing/destination.js';
import { leftoverAfter, leftoverIn, type Leftover } from '../../archive/writing/leftover.js';
import { notYetNamed } from '../../archive/writing/unnamed.js';
import type { Message } from '../../base/advice.js';
import { ColdframeError } from '../../base/errors.js';
import type { OptionTable } from '../../base/option.js';
import { onDisk } from '../../base/path-text.js';
import { sized } from '../../base/wording.js';
import { leaveFor, requireReplaceable } from '../../archive/writing/replaced.js';
import { ADD_OPTIONS, PACK_OPTIONS, type AddOptions, type RecordedOptions } from '../../options.js';
import { nameSources } from '../scan/scan.js';

const PARTIAL = '.partial';

const RECORDED = Object.entries({ ...PACK_OPTIONS, ...ADD_OPTIONS } as OptionTable).filter(
  ([, { recorded }]) => recorded,
);

/** A job that was interrupted, as its file records it. */
export interface UnfinishedJob {
  command: 'pack' | 'add';
  archive: string;
  /** Absolute paths. */
  sources: string[];
  options: RecordedOptions;
  savedBytes: number;
  /** It is encrypted, and no key that was given opens it. So it shows no sources or options. */
  locked?: true;
}

const description = z.object({
  command: z.string(),
  sources: z.array(z.string()),
  options: z.record(z.string(), z.unknown()),
  replaces: z.optional(z.string()),
});

interface Description {
  command: string;
  sources: string[];
  options: RecordedOptions;
  replaces?: string;
}

export function recordedOptions(options: RecordedOptions): RecordedOptions {
  const names = RECORDED.map(([name]) => name as keyof RecordedOptions);
  // Through JSON, so that what is undefined is left out at any depth, as it is in the record.
  return JSON.parse(JSON.stringify(Object.fromEntries(names.map((name) => [name, options[name]]))));
}

function describe(command: string, sources: string[], options: RecordedOptions): Description {
  const locations = sources.length > 0 ? [...nameSources(sources).values()] : [];
  return { command, sources: locations, options: recordedOptions(options) };
}

/** The values of its options are checked by the job that takes them. */
function descriptionIn({ job, isEncrypted, encryption }: Leftover): Description | undefined {
  try {
    const { options, ...rest } = description.parse(JSON.parse(job ?? ''));
    const saved = { ...rest, options: recordedOptions(options) };
    return isEncrypted && !encryption && isResumable(saved) ? undefined : saved;
  } catch {
    return undefined;
  }
}

/** Whether it may be work to resume, and no key at hand opens it. */
function isLocked(leftover: Leftover): leftover is Leftover & { keys: WrappedKeys } {
  return !!leftover.keys && !leftover.encryption && !descriptionIn(leftover);
}

function hasSameSources(saved: Description, job: Description): boolean {
  return (
    saved.command === job.command &&
    isDeepStrictEqual(saved.sources.toSorted(), job.sources.toSorted())
  );
}

function differenceBetween(saved: Description, job: Description): string | undefined {
  if (!hasSameSources(saved, job)) return `its sources were ${saved.sources.join(', ')}`;
  for (const [name, spec] of RECORDED.filter(([, { recorded }]) => recorded === 'decisive')) {
    const [had, has] = [saved, job].map(
      ({ options }) => options[name as keyof RecordedOptions] ?? spec.default,
    );
    if (!isDeepStrictEqual(had, has)) {
      return `its ${name} option was ${JSON.stringify(had) ?? 'not set'}, not ${JSON.stringify(has)}`;
    }
  }
  return undefined;
}

function isResumable(saved?: Description): saved is Description & Pick<UnfinishedJob, 'command'> {
  return saved?.command === 'pack' || saved?.command === 'add';
}

/** Says what a job is, and lets it destroy no other job's saved work unless it is forced to. */
export function claimOf(command: string, sources: string[] = [], options: AddOptions = {}): Claim {
  const job = describe(command, sources, options);
  const refuse = (message: string | Message): never => {
    throw new ColdframeError('failed', message);
  };
  return {
    job: JSON.stringify({ ...job, replaces: options.replaces }),
    outline: JSON.stringify(describe(command, [], {})),
    keyring: options.keyring,
    replaces: options.replaces,
    keeps(leftover, path, warnings) {
      const saved = descriptionIn(leftover);
      const holder = leftover.isAppended ? path : path + PARTIAL;
      // Its job may have called it complete, so it may be the only copy. Force is no leave for that.
      if (leftover.finished) refuse(notYetNamed('an archive', path));
      if (leftover.savedBytes === 0 || (saved && !isResumable(saved))) return false;
      if (isLocked(leftover) && !options.force) {
        const work = `${sized(leftover.savedBytes)} of encrypted work`;
        refuse([
          `${holder} holds ${work}, and no key that opens it was given. `,
          { advice: 'unlock-or-discard' },
        ]);
      }
      const difference = saved
        ? differenceBetween(saved, job)
        : 'it does not say what its sources were';
      if (!difference) return options.resume ?? false;
      const work = `${sized(leftover.savedBytes)} of another job's work`;
      if (!options.force && !(options.resume && !saved)) {
        const advice = leftover.isAppended ? 'finish-or-discard-add' : 'finish-or-discard-pack';
        refuse([`${holder} holds ${work}: ${difference}. `, { advice }]);
      }
      warnings.push(`${holder} held ${work}, which was discarded: ${difference}.`);
      return false;
    },
  };
}

/** What an interrupted job left in a working file, or after an archive's last commit. */
export function leftoverAt(path: string, keyring?: Keyring): Leftover | undefined {
  if (!existsSync(onDisk(path))) return undefined;
  const folder = setFolderOf(path);
  return folder === undefined
    ? leftoverInFile(path, keyring)
    : new WorkFolder(folder).leftover(keyring);
}

function leftoverInFile(path: string, keyring?: Keyring): Leftover {
  const file = openArchiveFile(path);
  try {
    if (path.endsWith(PARTIAL)) return leftoverIn(file, keyring);
    return leftoverAfter(file, newestSlot(readHeader(file))?.length ?? HEADER_BYTES, keyring);
  } finally {
    file.store.close();
  }
}

export function readableLeftover(holder: string, keyring: Keyring): Leftover | undefined {
  try {
    return leftoverAt(holder, keyring);
  } catch (error) {
    // What cannot be opened shows when a job comes to write there.
    if (error instanceof ColdframeError) return undefined;
    throw error;
  }
}

function archiveOf(path: string): string {
  return path.endsWith(PARTIAL) ? path.slice(0, -PARTIAL.length) : path;
}

function jobIn(leftover: Leftover | undefined, archive: string): UnfinishedJob | null {
  if (!leftover) return null;
  const { savedBytes, isAppended } = leftover;
  const command = isAppended ? 'add' : 'pack';
  if (isLocked(leftover))
    return { command, archive, sources: [], options: {}, savedBytes, locked: true };
  const saved = descriptionIn(leftover);
  if (!isResumable(saved)) return null;
  const { sources, options } = saved;
  return { command: saved.command, archive, sources, options, savedBytes };
}

/** An archive may hold an `add` while its `.partial` holds a `pack`. The one that is named comes first. */
function leftoversAt(path: string, keyring: Keyring): Leftover[] {
  const other = path.endsWith(PARTIAL) ? archiveOf(path) : path + PARTIAL;
  return [path, other].flatMap((holder) => readableLeftover(holder, keyring) ?? []);
}

export function unfinishedJobs(path: string, options: KeyOptions = {}): UnfinishedJob[] {
  return leftoversAt(path, keyringOf(options)).flatMap((one) => jobIn(one, archiveOf(path)) ?? []);
}

/** The `pack` or `add` that was left unfinished at an archive's name, or in its `.partial`. */
export function unfinishedJob(path: string, options: KeyOptions = {}): UnfinishedJob | null {
  return unfinishedJobs(path, options)[0] ?? null;
}

/** Throws unless the keyring opens a job there. */
export function unlockJob(path: string, keyring: Keyring): void {
  const leftovers = leftoversAt(path, keyring).filter(({ keys }) => keys);
  const keys = leftovers[0]?.keys;
  if (keys && !leftovers.some(({ encryption }) => encryption)) keyring.unlock(keys, path);
}

/** A job that is resumed asks for the key of the work, and never goes on as a plain one. */
function leftoverToResume(
  holder: string,
  keyring: Keyring,
  options: AddOptions,
): Leftover | undefined {
  const leftover = readableLeftover(holder, keyring);
  if (!leftover || !isLocked(leftover)) return leftover;
  if (options.encrypt && (options.force || leftover.savedBytes === 0)) return undefined;
  // Where no passphrase could help, the claim says what else can be done.
  if (options.recipients?.length && leftover.keys.length === 1) return undefined;
  keyring.unlock(leftover.keys, holder);
  return readableLeftover(holder, keyring);
}

function isEncryptedSet(path: string): boolean {
  const index = join(path, INDEX_NAME);
  return existsSync(onDisk(index)) && leftoverInFile(index).isEncrypted;
}

/** A resumed job takes the order of its sources, each option that it is not given, and its keys from the record. */
export function asResumed<Options extends AddOptions>(
  command: UnfinishedJob['command'],
  archive: string,
  sources: string[],
  given: Options,
): [sources: string[], options: Options, encryption?: Encryption] {
  const keyring = keyringOf(given);
  const replaces = command === 'pack' ? leaveFor(archive, given).replaces : undefined;
  const options = { ...given, keyring, replaces };
  const holder = command === 'pack' ? archive + PARTIAL : archive;
  const leftover = options.resume ? leftoverToResume(holder, keyring, options) : undefined;
  if (command === 'pack' && options.resume) {
    // A job that has finished may be done again, by `force`, and must not then turn plain either.
    const earlier = existsSync(onDisk(holder)) ? leftover : readableLeftover(archive, keyring);
    if (earlier?.isEncrypted || isEncryptedSet(archive)) options.encrypt = true;
  }
  const saved = jobIn(leftover, archive);
  if (!saved) return [sources, options];
  const { force, ...inherited } = saved.options;
  const merged = { ...options, ...inherited, ...recordedOptions(options) };
  const job = describe(command, sources, merged);
  if (!hasSameSources(saved, job)) return [sources, options];
  // The job is refused for the option that differs, and the record's `force` must not overrule that.
  if (differenceBetween(saved, job)) return [saved.sources, merged];
  if (command === 'pack' && force && given.force === undefined)
    requireReplaceable(archive, leftover && descriptionIn(leftover)?.replaces);
  return [saved.sources, { ...merged, force: given.force ?? force }, leftover?.encryption];
}
