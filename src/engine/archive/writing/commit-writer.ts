import { createHash } from 'node:crypto';
import { ColdframeError } from '../../base/errors.js';
import { pathBytes } from '../../base/path-text.js';
import type { FrameExplanation } from '../../codecs/file-tally.js';
import { encrypted } from '../../frames/cipher.js';
import {
  FrameKind,
  digestOf,
  kindOf,
  seal,
  type FramePlace,
  type UnsealedFrame,
} from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import { pinOf } from '../../frames/pin.js';
import { confirmed, type StorageFile } from '../../store/storage.js';
import type { Archive } from '../archive.js';
import { ArchiveFile } from '../archive-file.js';
import { chainStart } from '../audit.js';
import type { SourceRecord } from '../catalog/catalog.js';
import type { Entry } from '../catalog/entry.js';
import { rootFrame, type Root } from '../catalog/format.js';
import { inMemory } from '../catalog/page-spool.js';
import { catalogUpdate, type CatalogChanges } from '../catalog/update.js';
import { Commit, mostEntries } from '../commit.js';
import {
  HEADER_BYTES,
  SET_INDEX,
  encodeIdentity,
  encodeSlot,
  slotOffset,
  type Slot,
} from '../header.js';
import type { Encryption } from '../keys/encryption.js';
import { nextRoot } from '../next-root.js';
import { Cover } from '../parity/cover.js';
import type { CoverEncoder } from '../parity/group.js';
import { RunningCatalog } from './running-catalog.js';

/** Flushing while the job runs leaves little for the commit to wait for. */
const FLUSH_BYTES = 4 * 1024 * 1024;

/** Coding waits while more than this has yet to be written. */
const MOST_QUEUED_BYTES = 16 * 1024 * 1024;

export interface CommitContents extends CatalogChanges, Pick<Root, 'set' | 'part'> {
  /** By default, those of the commit before. */
  sources?: SourceRecord[];
  /** Features that a reader must know, beyond those that earlier commits need. */
  requires?: string[];
  /** Seconds since 1970. */
  time: number;
  parityPercent: number;
}

export interface FinishingWork {
  /** Where the repair data starts to cover and its floor, for a commit that ends about here. */
  plan(end: number): Promise<Root['cover']>;
  encode: CoverEncoder;
  /** Lets the job be cancelled. */
  pause(): Promise<void>;
}

/** Appends one commit. Nothing that it writes counts until `publish` fills a header slot. */
export class CommitWriter {
  readonly start: number;
  /** False once the file system has refused to confirm a write. */
  durable = true;
  end: number;
  private readonly inherited: ReturnType<typeof nextRoot>;
  private readonly chainStart: Uint8Array;
  private readonly running: RunningCatalog;
  private readonly written: (FramePlace & { digest: string })[] = [];
  private flushedEnd: number;
  private flushing?: Promise<void>;

  constructor(
    private readonly file: StorageFile,
    private readonly before?: Archive,
    readonly encryption?: Encryption,
  ) {
    this.inherited = nextRoot(before?.last.commit, !!encryption);
    if (before && before.last.commit.isEncrypted !== !!encryption) {
      throw new Error('a commit must be encrypted as its archive is');
    }
    const { start, firstFrame, earlier, header: [version, features] = [1, []] } = this.inherited;
    if (earlier.length >= LIMITS.commits) {
      throw new ColdframeError('failed', `An archive holds at most ${LIMITS.commits} commits.`);
    }
    this.start = this.end = this.flushedEnd = start;
    this.running = new RunningCatalog(this, firstFrame);
    this.chainStart = before
      ? chainStart(before, earlier.length + 1)
      : encodeIdentity(version, features);
    if (!before) file.write(Buffer.concat([this.chainStart], HEADER_BYTES), 0);
  }

  /** A frame that comes encrypted with this is spared that work on the job's thread. */
  get key(): Uint8Array | undefined {
    return this.encryption?.key;
  }

  get firstDigest(): Uint8Array | undefined {
    const [first] = this.written;
    return first && Buffer.from(first.digest, 'latin1');
  }

  get nextFrame(): number {
    return this.running.nextFrame;
  }

  /** The file's length once the frames so far have all been written. */
  get bytes(): number {
    return this.end + this.running.heldBytes;
  }

  append(frame: UnsealedFrame, explanation?: FrameExplanation): number {
    const number = this.nextFrame;
    if (this.inherited.set) throw new Error('the index of a set holds no data');
    if (number >= LIMITS.frames) {
      throw new ColdframeError('failed', `An archive holds at most ${LIMITS.frames} frames.`);
    }
    this.running.append(encrypted(frame, this.key), explanation);
    if (this.end - this.flushedEnd >= FLUSH_BYTES) this.flushInBackground();
    return number;
  }

  catchUp(): Promise<void> {
    return this.file.drain(MOST_QUEUED_BYTES);
  }

  /** Lists an entry in the running catalog, once its frames have all been appended. */
  note(entry: () => Entry): void {
    this.running.note(entry);
  }

  /** Takes back the data frames from `number` on, as if they had never been appended. */
  async rewind(number: number): Promise<void> {
    if (this.running.hasWritten(number)) {
      await this.file.drain();
      const { written } = this;
      const isData = (index: number): boolean => written[index]?.kind === FrameKind.data;
      const place = written.filter((_, at) => isData(at))[number - this.inherited.firstFrame];
      const to = written.findIndex((one) => one === place);
      let from = to;
      while (isData(from - 1)) from--;
      while (written[from - 1]?.kind === FrameKind.journal) from--;
      const file = new ArchiveFile(this.file.store, true, this.encryption);
      this.running.takeBack(file, written.slice(from, to));
      this.end = this.flushedEnd = written.splice(from)[0]?.offset ?? this.start;
      this.file.truncate(this.end);
    }
    this.running.forget(number);
  }

  /** Writes a frame at the end. */
  write(frame: UnsealedFrame): void {
    const kind = kindOf(frame.bytes);
    if (this.key && !frame.isEncrypted && kind !== FrameKind.commit) {
      throw new Error('a plain frame must not enter an encrypted archive');
    }
    const bytes = seal(frame, this.end);
    this.file.write(bytes, this.end, 'queued');
    const digest = Buffer.from(digestOf(bytes)).toString('latin1');
    const pin = this.key && pinOf(frame);
    this.written.push({ kind, offset: this.end, length: bytes.length, digest, pin });
    this.end += bytes.length;
    // A failure to write is thrown by the next write or flush.
    if (frame.release) this.file.drain().then(frame.release, () => undefined);
  }

  /** Writes the catalog, the record and any repair data, and returns the slot that would make them count. */
  async finish(contents: CommitContents, work: FinishingWork): Promise<Slot> {
    const update = catalogUpdate(this.before?.catalog, contents, this.key);
    let step = update.next();
    for (; !step.done; step = update.next()) await work.pause();
    const { written: pages, changes, ...listing } = step.value;
    const root: Root = { ...this.rootOf(contents, changes), ...listing };
    const [files, folders, links] = root.totals;
    if (files + folders + links > mostEntries(root)) {
      const holder = root.set ? 'A set' : 'An archive';
      throw new ColdframeError('failed', `${holder} holds at most ${mostEntries(root)} entries.`);
    }
    if (root.parity > 0) {
      const { recordEnd } = new Commit(root, rootFrame(root, this.key).bytes.length);
      root.cover = await work.plan(recordEnd);
    }
    const head = rootFrame(root, this.key);
    const commit = new Commit(root, head.bytes.length);
    // A frame is sealed in place for its offset, so each catalog needs bytes of its own.
    const catalog = [inMemory(head), ...pages.map(({ frame }) => frame)];
    for (const frame of [...catalog, ...this.running.late.map((late) => () => late), ...catalog]) {
      this.write(frame());
      await this.catchUp();
    }

    const chain = createHash('sha256').update(this.chainStart);
    for (const { digest } of this.written) chain.update(digest, 'latin1');
    this.write(commit.record(chain.digest()));
    await this.file.drain();
    const cover = Cover.of(commit);
    if (cover) {
      this.flushInBackground();
      await work.encode(cover, ({ bytes, offset }) => this.file.write(bytes, offset));
      this.end = cover.end;
    }
    return { commit: commit.number, length: this.end, copies: commit.copies };
  }

  /** `previous` is for the other slot, where the header does not name the commit before. */
  async publish(slot: Slot, previous?: Slot): Promise<void> {
    if (!previous) this.file.write(encodeSlot(slot), slotOffset(slot.commit));
    else {
      const slots = slot.commit % 2 === 0 ? [slot, previous] : [previous, slot];
      this.file.write(Buffer.concat(slots.map(encodeSlot)), slotOffset(0));
    }
    await this.sync();
  }

  async sync(): Promise<void> {
    await this.flushing;
    await this.syncNow();
  }

  /** Waits for all that is being done in the background, and then throws any failure of it. */
  async flushed(): Promise<void> {
    const drained = this.file.drain();
    await Promise.allSettled([drained, this.flushing]);
    await Promise.all([drained, this.flushing]);
  }

  private rootOf(
    contents: CommitContents,
    changes: number,
  ): Omit<Root, 'pages' | 'totals' | 'omitted'> {
    const { sources, requires = [], time, parityPercent, set, part } = contents;
    const history = this.before?.commitSizes() ?? [];
    const early: number[] = [];
    const journals: Root['journals'] = [];
    for (const { kind, length } of this.written) {
      if (kind === FrameKind.data) early.push(length);
      else journals.push([early.length, length]);
    }
    return {
      ...this.inherited,
      ...(sources && {
        sources: sources.map((one) => [pathBytes(one.name), one.exclude, one.followLinks]),
      }),
      ...(set && { set }),
      ...(part && { part }),
      requires: [
        ...new Set([
          ...this.inherited.requires,
          ...requires.filter((name) => name !== SET_INDEX),
          ...(set ? [SET_INDEX] : []),
        ]),
      ],
      time,
      changes: [...history.map((commit) => commit.changes), changes],
      ends: history.map(({ archiveBytes }) => archiveBytes),
      early,
      journals,
      late: this.running.late.map(({ bytes }) => bytes.length),
      parity: parityPercent,
      keys: this.encryption?.wrapped,
      pins:
        this.key &&
        Buffer.concat([
          ...this.written.flatMap(({ pin }) => pin ?? []),
          ...this.running.late.map(pinOf),
        ]),
    };
  }

  private flushInBackground(): void {
    if (this.flushing) return;
    this.flushedEnd = this.end;
    this.flushing = this.syncNow();
    // A failed flush stays in `flushing` so that the commit throws it: the system reports it only once.
    this.flushing.then(
      () => (this.flushing = undefined),
      () => undefined,
    );
  }

  private async syncNow(): Promise<void> {
    if (!(await confirmed(this.file.sync()))) this.durable = false;
  }
}
