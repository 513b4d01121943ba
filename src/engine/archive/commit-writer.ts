import { createHash, type Hash } from 'node:crypto';
import { ColdframeError, codeOf } from '../errors.js';
import { pathBytes } from '../path-text.js';
import type { Omission } from '../reports.js';
import type { Archive } from './archive.js';
import { chainStart } from './audit.js';
import type { SourceRecord } from './catalog.js';
import { rootFrame, type EarlierCommit, type Root } from './catalog-format.js';
import { updateCatalog } from './catalog-update.js';
import { Commit } from './commit.js';
import type { Entry } from './entry.js';
import { digestOf, seal, type UnsealedFrame } from './frame.js';
import { HEADER_BYTES, encodeIdentity, encodeSlot, slotOffset, type Slot } from './header.js';
import { LIMITS } from './limits.js';
import { Cover } from './parity/cover.js';
import type { CoverEncoder } from './parity/group.js';
import type { StorageFile } from './storage.js';

/** The last frames wait until the first catalog copy is written, to keep the copies this far apart. */
const CATALOG_GAP_BYTES = 1024 * 1024;
/** Flushing while the job runs leaves little for the commit to wait for. */
const FLUSH_BYTES = 4 * 1024 * 1024;
const SYNC_REFUSALS = ['EINVAL', 'ENOTSUP', 'ENOSYS'];

export interface CommitContents {
  /** New and changed entries, in path order. */
  entries: Iterable<Entry>;
  omitted: Omission[];
  /** By default, those of the commit before. */
  sources?: SourceRecord[];
  /** Seconds since 1970. */
  time: number;
  parityPercent: number;
  /** Whether the repair data covers the earlier commits too. */
  coversAll?: boolean;
}

/** Whether `sync` was carried out. A file system that has no such call is no reason to fail. */
export async function confirmed(sync: Promise<void>): Promise<boolean> {
  try {
    await sync;
    return true;
  } catch (error) {
    if (SYNC_REFUSALS.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** Appends one commit. Nothing that it writes counts until `publish` fills a header slot. */
export class CommitWriter {
  readonly start: number;
  /** False once the file system has refused to confirm a write. */
  durable = true;
  private end: number;
  private readonly firstFrame: number;
  private readonly chain: Hash;
  private readonly early: number[] = [];
  private readonly late: UnsealedFrame[] = [];
  private lateBytes = 0;
  private flushedEnd: number;
  private flushing?: Promise<void>;

  constructor(
    private readonly file: StorageFile,
    private readonly before?: Archive,
  ) {
    this.start = this.end = this.flushedEnd = before?.last.length ?? HEADER_BYTES;
    this.firstFrame = before?.last.commit.frameCount ?? 0;
    const number = (before?.last.commit.number ?? 0) + 1;
    if (number > LIMITS.commits) {
      throw new ColdframeError('failed', `An archive holds at most ${LIMITS.commits} commits.`);
    }
    this.chain = createHash('sha256').update(chainStart(before, number));
    if (!before) file.write(Buffer.concat([encodeIdentity()], HEADER_BYTES), 0);
  }

  get nextFrame(): number {
    return this.firstFrame + this.early.length + this.late.length;
  }

  get dataBytes(): number {
    return this.end + this.lateBytes - this.start;
  }

  /** Whether a failure would leave frames to resume from. */
  get hasWrittenData(): boolean {
    return this.early.length > 0;
  }

  append(frame: UnsealedFrame): number {
    const number = this.nextFrame;
    if (number >= LIMITS.frames) {
      throw new ColdframeError('failed', `An archive holds at most ${LIMITS.frames} frames.`);
    }
    this.late.push(frame);
    this.lateBytes += frame.bytes.length;
    for (let oldest = this.late[0]; oldest; oldest = this.late[0]) {
      if (this.lateBytes - oldest.bytes.length < CATALOG_GAP_BYTES) break;
      this.late.shift();
      this.lateBytes -= oldest.bytes.length;
      this.early.push(oldest.bytes.length);
      this.write(oldest);
    }
    if (this.end - this.flushedEnd >= FLUSH_BYTES) this.flushInBackground();
    return number;
  }

  /** Writes the catalog, the record and any repair data, and returns the slot that would make them count. */
  async finish(
    {
      entries,
      omitted,
      sources = this.before?.catalog.sources ?? [],
      time,
      parityPercent,
      coversAll,
    }: CommitContents,
    encodeCover: CoverEncoder,
  ): Promise<Slot> {
    const { frames: pages, ...listing } = updateCatalog(this.before?.catalog, entries, omitted);
    const root: Root = {
      ...listing,
      time,
      requires: [],
      earlier: this.earlierCommits(),
      start: this.start,
      firstFrame: this.firstFrame,
      early: this.early,
      late: this.late.map(({ bytes }) => bytes.length),
      sources: sources.map((one) => [pathBytes(one.name), one.exclude, one.followLinks]),
      parity: parityPercent,
      ...(coversAll && { coversAll }),
    };
    const head = rootFrame(root);
    const commit = new Commit(root, head.bytes.length);
    for (const frame of [head, ...pages, ...this.late, head, ...pages]) this.write(frame);
    await this.sync();

    this.write(commit.record(this.chain.copy().digest()));
    const cover = Cover.of(commit);
    if (cover) {
      await encodeCover(cover, ({ bytes, offset }) => this.file.write(bytes, offset));
      this.end = cover.end;
    }
    this.file.truncate(this.end);
    await this.sync();
    return { commit: commit.number, length: this.end, copies: commit.copies };
  }

  async publish(slot: Slot): Promise<void> {
    const bytes = encodeSlot(slot);
    // The first commit fills both slots, so that every byte of the header is covered.
    if (this.before) this.file.write(bytes, slotOffset(slot.commit));
    else this.file.write(Buffer.concat([bytes, bytes]), slotOffset(0));
    await this.sync();
  }

  /** Waits for work in the background, so that the file can be closed. */
  async settle(): Promise<void> {
    await Promise.allSettled([this.flushing]);
  }

  private earlierCommits(): EarlierCommit[] {
    if (!this.before) return [];
    const { root, copies, rootBytes } = this.before.last.commit;
    return [...root.earlier, [root.time, ...copies, rootBytes]];
  }

  private write(frame: UnsealedFrame): void {
    const bytes = seal(frame, this.end);
    this.file.write(bytes, this.end);
    this.chain.update(digestOf(bytes));
    this.end += bytes.length;
  }

  private flushInBackground(): void {
    if (this.flushing) return;
    this.flushedEnd = this.end;
    this.flushing = this.syncNow();
    // A failed flush stays in `flushing` for the commit to meet: the system reports it only once.
    this.flushing.then(
      () => (this.flushing = undefined),
      () => undefined,
    );
  }

  private async sync(): Promise<void> {
    await this.flushing;
    await this.syncNow();
  }

  private async syncNow(): Promise<void> {
    if (!(await confirmed(this.file.sync()))) this.durable = false;
  }
}
