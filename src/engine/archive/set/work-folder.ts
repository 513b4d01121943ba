// What a job keeps in a set's folder until it is done, and how that is cleared away after a crash.
import * as fs from 'node:fs';
import { join } from 'node:path';
import { ColdframeError, attempt, damage } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { someOf } from '../../base/wording.js';
import { PRIVATE } from '../../store/access.js';
import { exists, namesInFolder } from '../../store/disk.js';
import { WriterLocks } from '../../store/lock.js';
import { confirmed, type Storage } from '../../store/storage.js';
import type { Archive } from '../archive.js';
import { fromBase64 } from '../keys/encryption.js';
import type { Keyring } from '../keys/keyring.js';
import { openArchiveFile, storedArchiveIn } from '../open-archive.js';
import type { Leftover } from '../writing/leftover.js';
import { NoteFolder } from './note-folder.js';
import { archivesInFolder, slotOf } from './places.js';
import { INDEX_NAME, PART_ENDING, WORK_NAME, type PartRow } from './records.js';

const [LOCK, CLAIM] = ['lock', 'claim'];
/** What a resumable job is: its `job` is as in an archive's record of one. */
export const PLAN = 'plan';
/** What a task that outlives its job, or a network drive, may leave once the lock has gone. */
const LITTER = /^share-\d+\.lock$|\.[0-9a-f]{12}\.draft$|^\.nfs/;

/** What a job may leave in a set, so that the next one can clear it away. It needs no key. */
export interface WorkClaim {
  /** The names of the parts that it writes end in this. */
  id: string;
  /** The digest of the index that it started from; null for a new set. */
  before: string | null;
  /** The listed parts that it has set out to write again. */
  rewriting?: string[];
  /** It adds to the index, and has written all its parts, so they may count already. */
  isWritten?: boolean;
  /** The digest of the index that it is about to put in place, and the parts that then go. */
  after?: string;
  retired?: string[];
  /** It copies another set, and all the parts in the folder are its own, whatever their names. */
  isCopy?: boolean;
  /** Its shares may be running elsewhere. */
  isShared?: boolean;
  /** Those of its plan, if that is encrypted, in base64. */
  keys?: string[];
}

export type PartCheck = (path: string, row: PartRow) => Promise<boolean>;

/** What a set's index shows without a key. Undefined if there is none that can be read. */
export function fromIndexIn<T>(folder: string, read: (index: Archive) => T): T | undefined {
  const path = join(folder, INDEX_NAME);
  if (!exists(path)) return undefined;
  const file = openArchiveFile(path);
  try {
    return read(storedArchiveIn(file, path));
  } catch (error) {
    if (error instanceof ColdframeError) return undefined;
    throw error;
  } finally {
    file.store.close();
  }
}

/** Null if there is no index, and empty if it cannot be read. */
export function indexDigestIn(folder: string): string | null {
  if (!exists(join(folder, INDEX_NAME))) return null;
  return fromIndexIn(folder, ({ digest }) => digest) ?? '';
}

const isWrittenBy = ({ id }: Pick<WorkClaim, 'id'>, name: string): boolean =>
  name.endsWith(`-${id}${PART_ENDING}`);

export class WorkFolder extends NoteFolder {
  private readonly locks = new WriterLocks();
  /** The claim is this job's, which has just read both the old parts and the new. */
  isOwnClaim = false;

  /** `folder` holds the parts. */
  constructor(
    readonly folder: string,
    storage?: Storage,
  ) {
    super(join(folder, WORK_NAME), storage);
  }

  /** Refuses if another job is changing the set. Returns what the drive could not promise. */
  lock(): string[] {
    attempt(`write ${this.folder}`, () => {
      if (exists(this.path)) this.requireOwn();
      else fs.mkdirSync(onDisk(this.path), { mode: 0o700 });
      fs.closeSync(fs.openSync(onDisk(this.pathOf(LOCK)), 'a', PRIVATE.permissions));
      try {
        this.locks.take(this.pathOf(LOCK));
        if (!this.has(LOCK)) throw new Error('the job that held the lock has just removed it');
      } catch (cause) {
        const message = `Another job is writing ${this.folder}. Wait for it to end.`;
        throw new ColdframeError('failed', message, { cause });
      }
    });
    return this.locks.reliable
      ? []
      : ['The set could not be locked, so a second writer would go unnoticed.'];
  }

  /** Lets go of the lock. The folder goes too, unless it holds a claim. */
  release(): void {
    if (this.has(CLAIM)) return this.locks.release();
    const removeLock = (): void => fs.rmSync(onDisk(this.pathOf(LOCK)), { force: true });
    try {
      if (exists(this.path)) this.clear();
      // Windows does not delete what is open.
      if (process.platform !== 'win32') removeLock();
    } finally {
      this.locks.release();
    }
    try {
      if (process.platform === 'win32') removeLock();
      // NFS keeps a deleted file in its folder for as long as it is open.
      fs.rmdirSync(onDisk(this.path));
    } catch {
      // The next job has moved in, or will.
    }
  }

  get claim(): WorkClaim | undefined {
    return this.get<WorkClaim>(CLAIM);
  }

  /** The parts that the set had when a job began to write them again. */
  get forerunners(): string[] {
    const { claim } = this;
    return claim?.retired ?? claim?.rewriting ?? [];
  }

  /** It must be on the disk before any part that it speaks of. */
  async stake(claim: WorkClaim): Promise<void> {
    this.isOwnClaim = true;
    await this.put(CLAIM, claim);
    await confirmed(this.storage.syncFolder(this.path));
    await confirmed(this.storage.syncFolder(this.folder));
  }

  /** The parts in the set's folder that a job has written. */
  partsOf(claim: Pick<WorkClaim, 'id'>): string[] {
    return archivesInFolder(this.folder).filter((name) => isWrittenBy(claim, name));
  }

  /** Whether the index is still the one that the job started from. */
  isPending({ before, retired = [] }: WorkClaim): boolean {
    // An old index that was put back does not bring back the parts that have gone since.
    if (retired.some((name) => !exists(join(this.folder, name)))) return false;
    const isPossible = before !== null || this.folder.endsWith('.partial');
    return isPossible && indexDigestIn(this.folder) === before;
  }

  /** The parts that are no part of the set, because a job has not finished or has not cleared them away. */
  looseParts(): string[] {
    const left = this.leftParts();
    return this.absentStandIns(left).length > 0 ? [] : left;
  }

  /** The listed parts that may hold the same files as these. */
  private standIns(left: string[]): PartRow[] {
    const { claim, folder } = this;
    if (!claim || left.length === 0) return [];
    const slots = new Set(left.map(slotOf));
    const listed = fromIndexIn(folder, ({ set }) => set?.parts) ?? [];
    // A slot may have several parts, of which a job needs only those that it writes again.
    const sources = new Set(this.forerunners);
    const isPending = this.isPending(claim);
    return listed.filter(
      ({ name }) =>
        slots.has(slotOf(name)) && (isPending ? sources.has(name) : isWrittenBy(claim, name)),
    );
  }

  private absentStandIns(left: string[]): string[] {
    return this.standIns(left).flatMap(({ name }) => (exists(join(this.folder, name)) ? [] : name));
  }

  private async requireWholeStandIns(left: string[], isWhole?: PartCheck): Promise<void> {
    for (const row of this.isOwnClaim ? [] : this.standIns(left)) {
      const path = join(this.folder, row.name);
      if (await isWhole?.(path, row)) continue;
      const twins = left.filter((name) => slotOf(name) === slotOf(row.name));
      throw damage(
        `An interrupted job has left parts in ${this.folder} that may hold the only good copy of some files, since ${row.name} is damaged: ${someOf(twins)}. Repair the set, or move those out and extract them alone.`,
      );
    }
  }

  private leftParts(): string[] {
    const { claim } = this;
    if (!claim) return [];
    if (this.isPending(claim))
      return claim.isCopy ? archivesInFolder(this.folder) : this.partsOf(claim);
    return this.oldParts();
  }

  /** Those that a job has replaced in the index, and has not deleted. */
  oldParts(): string[] {
    const { claim, folder } = this;
    // With any other index, nothing says that they are not needed.
    if (!claim?.retired || indexDigestIn(folder) !== claim.after) return [];
    return claim.retired.filter((name) => exists(join(folder, name)));
  }

  /**
   * Leaves the set as its index has it: ends a job that has put its index in place, and undoes any other.
   * What an earlier job has left goes only once `isWhole` has passed the parts that stand for it.
   */
  async sweep(isWhole?: PartCheck): Promise<void> {
    // Without its plan, no share that is still running starts another part.
    if (this.has(PLAN)) this.storage.remove(this.pathOf(PLAN));
    const loose = this.leftParts();
    const absent = this.absentStandIns(loose);
    if (absent.length > 0) {
      const message = `An interrupted job has left parts in ${this.folder} that may hold the only copy of some files, since these are not here: ${someOf(absent)}. Bring them back. `;
      throw new ColdframeError('failed', [message, { advice: 'force-reindex' }]);
    }
    await this.requireWholeStandIns(loose, isWhole);
    // The index that no longer lists them may not have reached the disk yet.
    if (loose.length > 0) await confirmed(this.storage.syncFolder(this.folder));
    for (const name of loose) this.storage.remove(join(this.folder, name));
    if (loose.length > 0) await confirmed(this.storage.syncFolder(this.folder));
    this.clear();
  }

  private clear(): void {
    for (const name of namesInFolder(this.path)) {
      if (name !== LOCK) fs.rmSync(onDisk(this.pathOf(name)), { recursive: true, force: true });
    }
  }

  /** All that is in it will be deleted, and somebody may have a folder of this name. */
  private requireOwn(): void {
    const names = namesInFolder(this.path);
    if (names.includes(LOCK) || names.includes(CLAIM) || names.every((name) => LITTER.test(name)))
      return;
    const message = `${this.path} is in the way, and is not the work of a job. Move or rename it.`;
    throw new ColdframeError('failed', message);
  }

  /** What a `pack` or `add` has left here, if it can go on. */
  leftover(keyring?: Keyring): Leftover | undefined {
    const { claim } = this;
    if (!claim || !this.has(PLAN) || !this.isPending(claim)) return undefined;
    // A backup that never deletes may have kept the plan of another job.
    if (claim.rewriting || claim.retired) return undefined;
    const keys = claim.keys && fromBase64(claim.keys);
    const encryption = keys && keyring?.tryUnlock(keys);
    const plan =
      keys && !encryption
        ? undefined
        : this.get<{ id: string; job: string }>(PLAN, encryption?.key);
    if (plan && plan.id !== claim.id) return undefined;
    const saved = this.partsOf(claim).map((name) => join(this.folder, name));
    if (claim.isShared) saved.push(this.pathOf(PLAN));
    const sizeOf = (path: string): number =>
      fs.statSync(onDisk(path), { throwIfNoEntry: false })?.size ?? 0;
    return {
      job: plan?.job,
      savedBytes: saved.reduce((sum, path) => sum + sizeOf(path), 0),
      finished: false,
      isAppended: claim.before !== null,
      isEncrypted: !!keys,
      keys,
      encryption,
    };
  }
}
