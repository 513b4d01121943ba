// The first step of a job that other processes are to work on.
import { randomBytes, scryptSync } from 'node:crypto';
import { basename, dirname, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { inBase64, type Encryption } from '../../archive/keys/encryption.js';
import type { KeyFileNote, Keyring } from '../../archive/keys/keyring.js';
import { setFolderOf } from '../../archive/set/places.js';
import { fromIndexIn } from '../../archive/set/work-folder.js';
import { ColdframeError } from '../../base/errors.js';
import { optionOf, switchOption, type OptionsOf } from '../../base/option.js';
import { sourcesAround } from '../../pipeline/scan/archive-place.js';
import type { JobCommand, JobStatus } from '../../reports.js';
import { exists, realPath } from '../../store/disk.js';
import { sourcePlace } from '../../store/source-place.js';
import { STEPS } from './all-steps.js';
import { discardWork } from './discard.js';
import { JobFolder, ORDER, RECORD, type JobRecord } from './job-folder.js';
import { defaultKeyFile, hasJobKey, issueJobKey, tryUnlockJob } from './job-key.js';
import { OpenJob, type Order, type Request } from './open-job.js';
import { dropOutdatedShares } from './outdated.js';
import { statusOf } from './status.js';
import type { Planned } from './steps.js';

const [ID_BYTES, MARK_BYTES] = [6, 16];
const pathText = z.string().check(z.minLength(1));

export const PLAN_OPTIONS = {
  /** Where the steps keep what they share. By default `SET.job` for a `pack`, and otherwise in the current folder. */
  jobFolder: optionOf<string>(pathText, 'a path', {
    flag: '--job-folder <dir>',
    help: "the job's own folder, on a file system that all tasks share",
  }),
  /** Where an encrypted job keeps its own key until it ends. By default that is under the home folder. */
  jobKeyFile: optionOf<string>(pathText, 'a path', {
    flag: '--job-key <file>',
    help: 'where an encrypted job keeps its own key (default: under your home folder)',
  }),
  /** Take up the job that the folder holds, if there is one. */
  resume: switchOption({ flag: '--resume', help: 'take up the job that was planned before' }),
};
export type PlanOptions = OptionsOf<typeof PLAN_OPTIONS>;

export interface Intent extends Request, PlanOptions {
  command: JobCommand;
  /** The set, and the target if there is one. */
  typed: [set: string, ...target: string[]];
  /** Folders that the job reads, and that its own files would change. */
  watched: string[];
  keyring: Keyring;
  /** Known before the plan, where that writes something. */
  isEncrypted?: boolean;
  /** Discard another job that the folder holds. */
  replaces?: boolean;
  /** Says what else sets it apart from the job that is to be resumed. */
  differenceFrom?(open: OpenJob): string | undefined;
  plan(set: string, jobFolder: string): Promise<Planned<unknown>>;
}

/** The same place for a process in any other folder. */
export function absolute(path: string): string {
  return exists(dirname(path)) ? sourcePlace(path)[1] : resolve(realPath('.'), path);
}

function requireOutside(folders: string[], path: string, what: string, flag: string): void {
  let existing = path;
  while (!exists(existing) && dirname(existing) !== existing) existing = dirname(existing);
  const around =
    folders.find((folder) => (path + sep).startsWith(folder + sep)) ??
    sourcesAround(folders, existing)[0];
  if (around === undefined) return;
  const message = `The job's ${what}, ${path}, would lie inside ${around}. Give it another place with ${flag}.`;
  throw new ColdframeError('usage', message);
}

function keyFileNotes(keyring: Keyring, encryption: Encryption): KeyFileNote[] {
  const opening = keyring.filesOpening(encryption);
  return keyring.files.map((file) => {
    const opens = opening.includes(file);
    try {
      return { path: realPath(file), opens };
    } catch {
      // A pipe lies nowhere.
      return { path: file, opens };
    }
  });
}

/** It is slow, so that paths are not easily guessed from it. */
function markOf(id: string, { places }: Intent): string {
  return scryptSync(JSON.stringify(places.toSorted()), id, MARK_BYTES).toString('hex');
}

/** As on one machine, an option that a `pack` is not given again is the job's own. */
function differenceBetween(open: OpenJob, intent: Intent): string | undefined {
  const { places, options } = open.order;
  if (!isDeepStrictEqual(places.toSorted(), intent.places.toSorted()))
    return `it is for ${places.join(', ')}`;
  const wanted: Record<string, unknown> = { ...intent.options };
  for (const name of Object.keys(intent.command === 'pack' ? wanted : { ...options, ...wanted })) {
    const value = wanted[name];
    const had = (options as Record<string, unknown>)[name];
    const mayDiffer = name === 'force' && intent.command === 'pack';
    if (!mayDiffer && !isDeepStrictEqual(had, value))
      return `its ${name} option was ${JSON.stringify(had) ?? 'not set'}, not ${JSON.stringify(value) ?? 'left out'}`;
  }
  return intent.differenceFrom?.(open);
}

/** Whether the folder's job is the one that is wanted. Any other is cleared away, or refused. */
async function takesUp(folder: JobFolder, set: string, intent: Intent): Promise<boolean> {
  const { record, ending } = folder;
  const isAlike = record.command === intent.command && record.set === set;
  let difference = isAlike ? undefined : `it is to ${record.command} ${record.set}`;
  // The report of a set that has gone since, or been replaced, would say that the sources are safe.
  const isReplaced = (): boolean =>
    record.command === 'pack' && fromIndexIn(set, (index) => index.set?.id) !== record.workId;
  const isVoid = !!ending && (!exists(set) || isReplaced());
  if (isAlike && intent.resume && !isVoid) {
    // Whoever packs for a recipient may never have a key.
    const isLocked = !!ending && !!record.keys && !tryUnlockJob(folder, intent.keyring);
    if (isLocked && record.placesMark === markOf(record.id, intent)) return true;
    const open = new OpenJob(folder, intent.keyring);
    difference = differenceBetween(open, intent);
    if (!difference && !ending && open.encryption && !hasJobKey(folder))
      await issueJobKey(folder, open.encryption);
    if (!difference && !ending) await dropOutdatedShares(open);
    if (!difference && !(ending && STEPS[record.command].isSuperseded?.(open))) return true;
  }
  if (!ending && !(intent.replaces && isAlike)) {
    const message = difference
      ? `${folder.path} holds another job: ${difference}. Finish that, or drop it with "coldframe discard".`
      : `${folder.path} holds a job that has not ended. Use --resume to take it up, or drop it with "coldframe discard".`;
    throw new ColdframeError('failed', message);
  }
  await discardWork(folder);
  return false;
}

export async function planJob(intent: Intent): Promise<JobStatus> {
  const { command, typed, places, options, keyring } = intent;
  const [startedAt, id] = [Date.now(), randomBytes(ID_BYTES).toString('hex')];
  const set = absolute((command !== 'pack' && setFolderOf(typed[0])) || typed[0]);
  const usualFolder = command === 'pack' ? `${set}.job` : `${basename(set)}.${command}.job`;
  const folder = new JobFolder(absolute(intent.jobFolder ?? usualFolder));
  const keyFile = absolute(intent.jobKeyFile ?? defaultKeyFile(id));
  const forbidden = [set, `${set}.partial`, ...intent.watched];
  requireOutside(forbidden, folder.path, 'folder', '--job-folder');
  folder.make();
  try {
    if (folder.isPlanned && (await takesUp(folder, set, intent))) return statusOf(folder, keyring);
    folder.clear();
    const requirePlaceForKey = (): void => {
      requireOutside([...forbidden, folder.path], keyFile, 'key', '--job-key');
      if (exists(keyFile))
        throw new ColdframeError(
          'failed',
          `${keyFile} already exists. The job's key needs a new file.`,
        );
    };
    if (intent.isEncrypted) requirePlaceForKey();
    const { plan, shares, encryption, workId } = await intent.plan(set, folder.path);
    if (encryption) requirePlaceForKey();
    const planMs = Date.now() - startedAt;
    const keyFiles = encryption && keyFileNotes(keyring, encryption);
    const order: Order = { places, options, typed, shares, plan, keyFiles, startedAt, planMs };
    await folder.put(ORDER, order, encryption?.key);
    const record: JobRecord = { id, command, set, shares: shares.length, workId };
    await folder.settle(RECORD, {
      ...record,
      ...(encryption && { keys: inBase64(encryption), keyFile }),
      ...(encryption && command === 'pack' && { placesMark: markOf(id, intent) }),
    });
    if (encryption) await issueJobKey(folder, encryption);
    return statusOf(folder, keyring);
  } finally {
    folder.removeIfEmpty();
  }
}
