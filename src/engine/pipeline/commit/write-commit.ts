import { isDeepStrictEqual } from 'node:util';
import type { Archive } from '../../archive/archive.js';
import { auditCommit } from '../../archive/audit.js';
import { allExtents, type Entry } from '../../archive/catalog/entry.js';
import { newestSlot, type Slot } from '../../archive/header.js';
import type { Encryption } from '../../archive/keys/encryption.js';
import { readHeader } from '../../archive/last-commit.js';
import { pendingArchive } from '../../archive/open-archive.js';
import { Cover } from '../../archive/parity/cover.js';
import { CommitWriter, type CommitContents } from '../../archive/writing/commit-writer.js';
import type { Destination } from '../../archive/writing/destination.js';
import { ColdframeError, causeOf, damage, isDamage } from '../../base/errors.js';
import { memoryWarnings } from '../../runtime/memory-budget.js';
import type { Access } from '../../store/access.js';
import type { StorageFile } from '../../store/storage.js';
import type { FileStore } from '../../store/store.js';
import { frameChecker } from '../check/audit-frames.js';
import { checkCover, coverEncoder } from '../check/encode-cover.js';
import { commitTime } from '../commit-time.js';
import type { Job } from '../job.js';
import { planCover } from './plan-cover.js';

export const UNCONFIRMED = 'This drive could not confirm that the data has reached the disk.';

/** Its entries may be gone through more than once. */
export interface NewCommit extends Omit<CommitContents, 'time'> {
  /** Seconds since 1970; by default, now. */
  time?: number;
  /** Whether its repair data must cover the earlier commits too. */
  coversAll?: boolean;
}

function sameEntry(stored: Entry | undefined, meant: Entry): boolean {
  const extents = (entry?: Entry): string => String(entry?.content && allExtents(entry.content));
  return (
    stored?.type === meant.type &&
    stored.linkTarget === meant.linkTarget &&
    stored.content?.sha256 === meant.content?.sha256 &&
    isDeepStrictEqual(stored.content?.wrapping, meant.content?.wrapping) &&
    isDeepStrictEqual(stored.content?.expansion, meant.content?.expansion) &&
    extents(stored) === extents(meant)
  );
}

async function requireWhole(archive: Archive, job: Job): Promise<void> {
  const { commit, length } = archive.last;
  const cover = Cover.of(commit);
  job.begin('checking', length - commit.root.start + (cover ? cover.to - cover.from : 0));
  const onAudited = (bytes: number): Promise<void> => job.advance(bytes);
  const [fault] = await auditCommit(archive, commit, onAudited, frameChecker(job));
  if (fault) throw new ColdframeError('damage', fault.what);
  const [misfit] = cover ? await checkCover(archive.stored, cover, job) : [];
  if (misfit) throw new ColdframeError('damage', misfit.what);
}

/** Throws unless the catalog gives back these entries. */
export async function requireResolved(
  archive: Archive,
  entries: Iterable<Entry>,
  job: Job,
): Promise<void> {
  const { frameCount } = archive.last.commit;
  for (const entry of entries) {
    const placed =
      !entry.content || allExtents(entry.content).every(([frame]) => frame < frameCount);
    if (!placed || !sameEntry(archive.catalog.find(entry.path), entry)) {
      throw new ColdframeError('damage', `the catalog does not resolve ${entry.path}`);
    }
    await job.advance();
  }
}

/** The ordinary reader checks each new frame's digest, and meanwhile resolves each new entry. */
async function readBack(archive: Archive, entries: Iterable<Entry>, job: Job): Promise<void> {
  // Both must have ended before the file is closed.
  const checks = await Promise.allSettled([
    requireWhole(archive, job),
    requireResolved(archive, entries, job),
  ]);
  for (const check of checks) if (check.status === 'rejected') throw check.reason;
  const [fault] = archive.damage;
  if (fault) throw damage(fault.what);
}

/** One commit in the making. The archives that it returns last until the destination is closed. */
export class PendingCommit {
  readonly writer: CommitWriter;
  readonly store: FileStore;
  readonly stageMs = { commit: 0, readBack: 0 };
  private readonly time = commitTime();

  constructor(
    private readonly writing: Writing,
    file: StorageFile,
    private readonly before?: Archive,
  ) {
    this.store = file.store;
    this.writer = new CommitWriter(file, before, writing.encryption);
  }

  /** Writes the commit, but leaves it to a later one to be checked and to make it count. */
  async append(commit: NewCommit): Promise<Archive> {
    const slot = await this.finish(commit);
    await this.writer.flushed();
    return pendingArchive(this.writing.destination.path, this.store, slot, this.writer.encryption);
  }

  /** Writes the catalog, reads the commit back from the drive, and only then makes it count. */
  async complete(commit: NewCommit): Promise<Archive> {
    const { job, destination } = this.writing;
    const { path, workingPath, warnings } = destination;
    const started = performance.now();
    await job.makeRoom();
    const slot = await this.finish(commit);
    await this.writer.sync();
    const written = performance.now();
    try {
      this.store.evictFromCache();
      const archive = pendingArchive(path, this.store, slot, this.writer.encryption);
      // An index is made from the catalogs of parts, which have been resolved already.
      await readBack(archive, commit.set ? [] : commit.entries, job);
      this.stageMs.readBack = performance.now() - written;
      // The threads have done their work, and end while the disk syncs.
      if (this.writing.isLast) job.pool.retire();
      await this.publish(archive, slot);
      if (!this.writer.durable && !warnings.includes(UNCONFIRMED)) warnings.push(UNCONFIRMED);
      this.stageMs.commit = performance.now() - started - this.stageMs.readBack;
      return archive;
    } catch (error) {
      if (!isDamage(error)) throw error;
      const message = `${workingPath} did not read back as it was written: ${error.message}. Keep the originals, and test the drive.`;
      throw new ColdframeError('failed', message, { cause: error });
    }
  }

  private async publish({ stored, last }: Archive, slot: Slot): Promise<void> {
    const { previousSlot } = last.commit;
    // The first commit fills both slots, so that every byte of the header is covered.
    const isNamed = previousSlot && isDeepStrictEqual(newestSlot(readHeader(stored)), previousSlot);
    await this.writer.publish(slot, isNamed ? undefined : (previousSlot ?? slot));
    this.store.evictFromCache();
    const header = readHeader(stored);
    if (
      !header.identity ||
      header.slots.includes(undefined) ||
      !isDeepStrictEqual(newestSlot(header), slot)
    ) {
      throw damage('its header does not name the new commit');
    }
  }

  private finish({ coversAll, ...commit }: NewCommit): Promise<Slot> {
    const { job, destination } = this.writing;
    const { parityPercent } = commit;
    const encode = coverEncoder(this.store, job);
    return this.writer.finish(
      { time: this.time, ...commit },
      {
        plan: (end) =>
          planCover(this.before, { end, parityPercent, coversAll }, job, destination.warnings),
        encode(cover, onFrame) {
          job.begin('protecting', cover.to - cover.from);
          return encode(cover, onFrame);
        },
        pause: () => job.advance(),
      },
    );
  }
}

/** A job's hold on the file that it writes. */
export class Writing {
  /** Where the file is to end, for a job that writes no commit. */
  length?: number;
  /** Whether the job ends with this file. */
  isLast = true;
  latest?: PendingCommit;
  /** The keys of the commits that are begun from now on. */
  encryption?: Encryption;
  private file?: StorageFile;

  constructor(
    readonly destination: Destination,
    readonly job: Job,
  ) {
    this.encryption = destination.encryption;
  }

  begin(before?: Archive, access?: Access): PendingCommit {
    this.file ??= this.destination.open(access);
    return (this.latest = new PendingCommit(this, this.file, before));
  }
}

/** Runs a job that writes, and words any failure together with what it leaves behind. */
export async function writingTo<T>(
  destination: Destination,
  job: Job,
  write: (writing: Writing) => Promise<T>,
  resumable = true,
): Promise<T> {
  const writing = new Writing(destination, job);
  destination.warnings.push(...memoryWarnings(job.options.memory));
  try {
    const result = await write(writing);
    await destination.publish(writing.latest?.writer.end ?? writing.length);
    return result;
  } catch (error) {
    await Promise.allSettled([writing.latest?.writer.flushed()]);
    const ours = error instanceof ColdframeError;
    const what = ours ? error.parts : [`Cannot write ${destination.path}: ${causeOf(error)}.`];
    const left = destination.abandon(resumable);
    const message = left.length > 0 ? [...what, ' ', ...left] : what;
    throw new ColdframeError(ours ? error.kind : 'failed', message, { cause: error });
  } finally {
    destination.close();
  }
}
