import { lstatSync, statSync, type BigIntStats } from 'node:fs';
import { dirname } from 'node:path';
import { ColdframeError, alreadyExists, causeOf, codeOf, nameTaken } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { restrict, type Access } from '../../store/access.js';
import { diskProbe, exists } from '../../store/disk.js';
import { confirmed, type Storage, type StorageFile } from '../../store/storage.js';
import { ArchiveFile } from '../archive-file.js';
import { HEADER_BYTES, MAGIC, startsLikeArchive } from '../header.js';
import { RecordedFile } from '../job-record.js';
import type { Encryption } from '../keys/encryption.js';
import { requireNoPlaceInSet } from '../set/guards.js';
import {
  NO_PERMISSIONS,
  closer,
  hasSavedWork,
  lockWarnings,
  withLocks,
  type Claim,
  type Destination,
} from './destination.js';
import { leftoverIn } from './leftover.js';
import { requireNoKeyAt, requireReplaceable } from './replaced.js';
import { keepApartFrom } from './unnamed.js';

const LINK_REFUSALS = ['EPERM', 'ENOTSUP', 'ENOSYS', 'EINVAL', 'EMLINK', 'EACCES', 'EISDIR'];

interface NewFileOptions extends Claim {
  access: Access;
  /** Without it, the file is plain. */
  encryption?: Encryption;
  /** Replace a file of that name. */
  force?: boolean;
  /** The caller holds the file that is to be replaced, locked. This closes and unlocks it. */
  letGo?: () => void;
}

/** A file's number on Windows has more bits than a plain number holds. */
function statsOf(path: string): BigIntStats | undefined {
  return lstatSync(onDisk(path), { bigint: true, throwIfNoEntry: false });
}

/** Opens what an interrupted job left, if it is to be resumed, and otherwise clears it away. */
function takeOver(
  storage: Storage,
  path: string,
  claim: NewFileOptions,
  warnings: string[],
): StorageFile | undefined {
  const partial = `${path}.partial`;
  const stats = statsOf(partial);
  if (!stats) return undefined;
  const file = stats.isFile() ? storage.open(partial) : undefined;
  let keeps = false;
  try {
    if (!file || !startsLikeArchive(diskProbe(partial).read(0, MAGIC.length))) {
      const message = `${partial} is in the way, and is not an unfinished archive. Move or delete it.`;
      throw new ColdframeError('failed', message);
    }
    // A second name holds all that this one does: a job died while it named the archive, say.
    const leftover = leftoverIn(new ArchiveFile(file.store, true), claim.keyring);
    keeps =
      stats.nlink === 1n &&
      claim.keeps(leftover, path, warnings) &&
      leftover.encryption === claim.encryption;
  } finally {
    if (!keeps) file?.close();
  }
  if (!keeps) storage.remove(partial);
  return keeps ? file : undefined;
}

function stampOf(stats: BigIntStats | undefined): string {
  return String([stats?.ino, stats?.size, stats?.mtimeNs]);
}

/** A link fails where the name is taken, so it replaces nothing that appeared during the job. */
export function nameWithoutReplacing(storage: Storage, partial: string, path: string): string[] {
  try {
    storage.link(partial, path);
  } catch (error) {
    if (statsOf(path)) throw nameTaken(path);
    if (!LINK_REFUSALS.includes(codeOf(error) ?? '')) throw error;
    storage.rename(partial, path);
    return ['This drive has no hard links, so it could not confirm that the name was still free.'];
  }
  try {
    storage.remove(partial);
    return [];
  } catch (error) {
    return [`${partial}, a second name of the archive, could not be removed: ${causeOf(error)}.`];
  }
}

/** In `--force -o *.edf`, the first recording would be the output. A damaged archive is known by its name. */
function requireArchiveAt(path: string): void {
  const stats = statSync(onDisk(path), { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) {
    throw new ColdframeError('failed', `${path} is not a file, so it cannot be the archive.`);
  }
  if (!/\.cfa$/i.test(path) && !startsLikeArchive(diskProbe(path).read(0, MAGIC.length))) {
    const message = `${path} already exists and is no archive, so it is not replaced. Choose another name.`;
    throw new ColdframeError('failed', message);
  }
}

/** A new archive is `NAME.partial` until it is complete. */
export function newDestination(
  storage: Storage,
  path: string,
  options: NewFileOptions,
): Destination {
  const { access, force, letGo, job, outline, encryption } = options;
  const workingPath = `${path}.partial`;
  return withLocks(path, (locks) => {
    if (!letGo) {
      requireNoPlaceInSet(path);
      if (statsOf(path)) requireArchiveAt(path);
      if (statsOf(path) && !force) throw alreadyExists(path);
      locks.take(path);
      requireNoKeyAt(path, options);
      requireReplaceable(path, options.replaces);
    }
    const existing = statsOf(path);
    const leftover = statsOf(workingPath);
    if (leftover && leftover.ino !== existing?.ino) locks.take(workingPath);
    const warnings: string[] = [];
    const resumed = takeOver(storage, path, options, warnings);
    const raw = resumed ?? storage.create(workingPath, access.permissions);
    if (!resumed) locks.take(workingPath);
    warnings.push(...lockWarnings(locks));
    if (!restrict(raw.store, access, true)) warnings.push(NO_PERMISSIONS);

    const { size } = raw.store;
    const file = new RecordedFile(raw, { start: HEADER_BYTES, job, outline }, size, encryption);
    const close = closer(raw, locks);
    let state: 'writing' | 'finished' | 'named' = 'writing';
    return {
      path,
      workingPath,
      resumed: !!resumed,
      encryption,
      warnings,
      open() {
        // A record must not be the first thing in the file, which would then look like a stranger's.
        if (size === 0) raw.write(MAGIC, 0);
        return file;
      },
      async publish(length = size) {
        file.finish(length);
        await confirmed(file.sync());
        state = 'finished';
        // Windows and SMB do not rename onto an open file, and some clients delete it in trying.
        close();
        letGo?.();
        if (!existing) warnings.push(...nameWithoutReplacing(storage, workingPath, path));
        else if (stampOf(statsOf(path)) === stampOf(existing)) storage.rename(workingPath, path);
        else throw new ColdframeError('failed', `${path} changed while this job ran.`);
        state = 'named';
        if (!(await confirmed(storage.syncFolder(dirname(path))))) {
          warnings.push("This drive could not confirm that the archive's name is stored.");
        }
      },
      abandon(mayResume) {
        if (state === 'named') return [`${path} is complete, but may not have reached the disk.`];
        if (state === 'finished') {
          const kept = `The new archive is complete, and has been kept as ${workingPath}. Rename it to use it.`;
          return [exists(path) ? `${kept} ${keepApartFrom(path)}` : kept];
        }
        if (mayResume && hasSavedWork(raw, HEADER_BYTES)) {
          return [`${workingPath} holds the work so far; `, { advice: 'resume' }];
        }
        try {
          close();
          storage.remove(workingPath);
          return [];
        } catch {
          return [`${workingPath} is left over, and can be deleted.`];
        }
      },
      close,
    };
  });
}

/** A file in a set's work folder. Its job clears away what a failure leaves, so nothing is said of that. */
export function draftDestination(
  storage: Storage,
  path: string,
  options: NewFileOptions,
): Destination {
  const destination = newDestination(storage, path, options);
  return { ...destination, abandon: () => (destination.abandon(false), []) };
}
