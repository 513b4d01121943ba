import { isDeepStrictEqual } from 'node:util';
import { openPending, withArchive, type Archive } from '../archive/archive.js';
import { auditCommit } from '../archive/audit.js';
import type { SourceRecord } from '../archive/catalog.js';
import { CommitWriter } from '../archive/commit-writer.js';
import type { Destination } from '../archive/destination.js';
import { allExtents, type Entry } from '../archive/entry.js';
import type { Slot } from '../archive/header.js';
import { Cover } from '../archive/parity/cover.js';
import { ColdframeError, causeOf, isDamage, messageOf } from '../errors.js';
import type { ArchiveInfo, Omission } from '../reports.js';
import { frameChecker } from './audit-work.js';
import { coversAll } from './cover-reach.js';
import { checkCover, coverEncoder } from './cover-work.js';
import { memoryWarnings } from './genomes-budget.js';
import type { Job } from './job.js';

export const UNCONFIRMED = 'This drive could not confirm that the data has reached the disk.';

export interface NewCommit {
  /** In path order. They are gone through twice, so they need not all be in memory. */
  entries: Iterable<Entry> & { length: number };
  omitted: Omission[];
  sources?: SourceRecord[];
  parityPercent: number;
  /** Seconds since 1970; by default, now. */
  time?: number;
}

/** SOURCE_DATE_EPOCH stands in for the clock, so that an archive can be made again bit for bit. */
function commitTime(): number {
  const stated = process.env.SOURCE_DATE_EPOCH;
  if (!stated) return Math.floor(Date.now() / 1000);
  if (/^\d{1,12}$/.test(stated)) return Number(stated);
  throw new ColdframeError('usage', 'SOURCE_DATE_EPOCH must be a whole number of seconds.');
}

function sameEntry(stored: Entry | undefined, meant: Entry): boolean {
  const extents = (entry?: Entry): string => String(entry?.content && allExtents(entry.content));
  return (
    stored?.type === meant.type &&
    stored.linkTarget === meant.linkTarget &&
    stored.content?.sha256 === meant.content?.sha256 &&
    isDeepStrictEqual(stored.content?.gzip, meant.content?.gzip) &&
    extents(stored) === extents(meant)
  );
}

async function requireWhole(archive: Archive, slot: Slot, job: Job): Promise<void> {
  const { commit } = archive.last;
  const cover = Cover.of(commit);
  job.begin('checking', slot.length - commit.root.start + (cover ? cover.to - cover.from : 0));
  const onAudited = (bytes: number): Promise<void> => job.advance(bytes);
  const [fault] = await auditCommit(archive, commit, slot.length, onAudited, frameChecker(job));
  if (fault) throw new ColdframeError('damage', fault.what);
  const [misfit] = cover ? await checkCover(archive.descriptor, cover, job) : [];
  if (misfit) throw new ColdframeError('damage', misfit.what);
}

async function requireResolved(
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
async function readBack(
  path: string,
  slot: Slot,
  entries: Iterable<Entry>,
  job: Job,
): Promise<void> {
  const archive = openPending(path, slot);
  // Both must have ended before the file is closed.
  const checks = await Promise.allSettled([
    requireWhole(archive, slot, job),
    requireResolved(archive, entries, job),
  ]);
  archive.close();
  for (const check of checks) if (check.status === 'rejected') throw check.reason;
}

/** One commit in the making, in a destination that the caller has locked. */
export class PendingCommit {
  readonly writer: CommitWriter;
  readonly stageMs = { commit: 0, readBack: 0 };
  private readonly time = commitTime();

  constructor(
    private readonly destination: Destination,
    private readonly job: Job,
    private readonly before?: Archive,
  ) {
    this.writer = new CommitWriter(destination.file, before);
  }

  /** Writes the catalog, reads the commit back, and only then makes it count. */
  async complete(commit: NewCommit): Promise<ArchiveInfo> {
    const { workingPath, warnings } = this.destination;
    const started = performance.now();
    const slot = await this.finish(commit);
    const written = performance.now();
    try {
      await readBack(workingPath, slot, commit.entries, this.job);
      this.stageMs.readBack = performance.now() - written;
      // The threads have done their work, and end while the disk syncs.
      this.job.pool.retire();
      await this.writer.publish(slot);
      const info = await withArchive(workingPath, {}, (archive) => archive.info());
      if (info.commit !== slot.commit || info.damage.length > 0) {
        throw new ColdframeError('damage', 'its header does not name the new commit');
      }
      if (!this.writer.durable && !warnings.includes(UNCONFIRMED)) warnings.push(UNCONFIRMED);
      this.stageMs.commit = performance.now() - started - this.stageMs.readBack;
      return { ...info, archive: this.destination.path };
    } catch (error) {
      if (!isDamage(error)) throw error;
      const message = `${workingPath} did not read back as it was written: ${error.message}. Keep the originals, and test the drive.`;
      throw new ColdframeError('failed', message, { cause: error });
    }
  }

  private async finish(commit: NewCommit): Promise<Slot> {
    const { writer, job } = this;
    const { parityPercent } = commit;
    const growth = { dataBytes: writer.dataBytes, entries: commit.entries.length, parityPercent };
    const all = await coversAll(this.before, growth, job, this.destination.warnings);
    if (parityPercent > 0) job.begin('protecting', writer.dataBytes + (all ? writer.start : 0));
    const encodeCover = coverEncoder(this.destination.file.descriptor, job);
    return writer.finish({ time: this.time, ...commit, coversAll: all }, encodeCover);
  }
}

/** Runs a job that writes, and words any failure together with what it leaves behind. */
export async function writingTo<T>(
  destination: Destination,
  job: Job,
  write: (begin: (before?: Archive) => PendingCommit) => Promise<T>,
  resumable = true,
): Promise<T> {
  let pending: PendingCommit | undefined;
  destination.warnings.push(...memoryWarnings(job.options.memory));
  try {
    const result = await write((before) => (pending = new PendingCommit(destination, job, before)));
    await destination.publish();
    return result;
  } catch (error) {
    await pending?.writer.settle();
    const ours = error instanceof ColdframeError;
    const what = ours ? messageOf(error) : `Cannot write ${destination.path}: ${causeOf(error)}.`;
    const left =
      pending || destination.workingPath !== destination.path
        ? destination.abandon(resumable && (pending?.writer.hasWrittenData ?? false))
        : '';
    throw new ColdframeError(ours ? error.kind : 'failed', `${what} ${left}`.trim(), {
      cause: error,
    });
  } finally {
    destination.close();
  }
}
