import { sum } from '../../base/collections.js';
import type { FrameExplanation } from '../../codecs/file-tally.js';
import { FrameKind, unsealed, type FramePlace, type UnsealedFrame } from '../../frames/frame.js';
import { pinOf } from '../../frames/pin.js';
import type { ArchiveFile } from '../archive-file.js';
import type { Entry } from '../catalog/entry.js';
import { fromCodingRow, fromRow, toCodingRow, toRow, type EntryRow } from '../catalog/entry-row.js';
import { journalFrame, parseJournal, type Journal } from '../catalog/journal.js';
import { paginate } from '../catalog/update.js';
import type { Encryption } from '../keys/encryption.js';

/** The last frames wait until the first catalog copy is written, to keep the copies this far apart. */
const CATALOG_GAP_BYTES = 1024 * 1024;
/** A journal lists at least this much, so that journals cost little. */
const BATCH_BYTES = 1024 * 1024;
/** Journals repeat the wrapped keys, for a copy that has lost both ends, at this cost at most. */
const KEYS_SHARE = 1 / 2000;

interface HeldFrame {
  frame: UnsealedFrame;
  explanation?: FrameExplanation;
}

interface Note {
  /** The entry is complete once all frames before this number are written. */
  after: number;
  entry: () => Entry;
}

/** Where journals and early frames go. */
export interface FrameLog {
  readonly end: number;
  readonly encryption?: Encryption;
  /** Of the first frame that it has written and kept. */
  readonly firstDigest?: Uint8Array;
  write(frame: UnsealedFrame): void;
}

/** How a file was coded is no help in restoring it, and the catalog has that twice. */
function journalRow(entry: Entry): EntryRow {
  return toRow({ ...entry, content: entry.content && { ...entry.content, coding: undefined } });
}

/** Holds a commit's newest data frames back, and writes the others in batches behind their journals. */
export class RunningCatalog {
  heldBytes = 0;
  private held: HeldFrame[] = [];
  private notes: Note[] = [];
  /** The last journal that has the wrapped keys. */
  private keysAt = Infinity;

  constructor(
    private readonly log: FrameLog,
    private firstHeld: number,
  ) {}

  get nextFrame(): number {
    return this.firstHeld + this.held.length;
  }

  /** The frames that go after the first catalog copy. */
  get late(): UnsealedFrame[] {
    return this.held.map(({ frame }) => frame);
  }

  append(frame: UnsealedFrame, explanation?: FrameExplanation): void {
    this.held.push({ frame, explanation });
    this.heldBytes += frame.bytes.length;
    if (this.heldBytes < CATALOG_GAP_BYTES + BATCH_BYTES) return;
    let [count, bytes] = [0, 0];
    for (const { frame: next } of this.held) {
      if (this.heldBytes - bytes - next.bytes.length < CATALOG_GAP_BYTES) break;
      [count, bytes] = [count + 1, bytes + next.bytes.length];
    }
    if (bytes < BATCH_BYTES) return;
    this.heldBytes -= bytes;
    this.writeBatch(this.held.splice(0, count));
  }

  /** Tells of an entry whose frames have all been appended. */
  note(entry: () => Entry): void {
    this.notes.push({ after: this.nextFrame, entry });
  }

  /** Whether forgetting the frames from `number` on would reach into what has been written. */
  hasWritten(number: number): boolean {
    return number < this.firstHeld;
  }

  /** Takes a written batch, and all after it, back out of the file. Its first frames are held again. */
  takeBack(file: ArchiveFile, batch: FramePlace[]): void {
    const frames = batch.map(({ offset, kind, pin }) => file.frame(offset, kind, pin));
    const journals = frames
      .filter((_, at) => batch[at]?.kind === FrameKind.journal)
      .map((frame) => parseJournal(frame, file.key));
    const { firstFrame = 0, frames: rows = [] } = journals.at(-1) ?? {};
    this.forget(this.firstHeld);
    this.firstHeld = firstFrame;
    this.held = frames.slice(journals.length).map((bytes, index) => {
      const coding = rows[index]?.[1];
      const frame = { ...unsealed(bytes), isEncrypted: !!file.key };
      return { frame, explanation: coding ? fromCodingRow(coding) : undefined };
    });
    const entries = journals.flatMap((journal) => journal.entries.map(fromRow));
    this.notes = [
      ...entries.map((entry) => ({ after: firstFrame, entry: () => entry })),
      ...this.notes,
    ];
  }

  /** Forgets the held frames from `number` on. No entry may use them. */
  forget(number: number): void {
    for (const { frame } of this.held.splice(number - this.firstHeld)) frame.release?.();
    this.heldBytes = this.held.reduce((sum, { frame }) => sum + frame.bytes.length, 0);
    for (const note of this.notes) note.after = Math.min(note.after, number);
  }

  private writeBatch(batch: HeldFrame[]): void {
    const firstFrame = this.firstHeld;
    this.firstHeld += batch.length;
    const waiting = this.notes.findIndex(({ after }) => after > this.firstHeld);
    const due = this.notes.splice(0, waiting < 0 ? this.notes.length : waiting);
    const pages = [...paginate(due.map(({ entry }) => entry()))];
    const last = pages.pop() ?? [];
    for (const page of pages) {
      const entries = page.map(journalRow);
      this.writeJournal({ firstFrame, frames: [], entries });
    }
    this.writeJournal({
      firstFrame,
      frames: batch.map(({ frame, explanation }) => [
        frame.bytes.length,
        explanation ? toCodingRow(explanation) : null,
      ]),
      entries: last.map(journalRow),
      pins: this.log.encryption && Buffer.concat(batch.map(({ frame }) => pinOf(frame))),
    });
    for (const { frame } of batch) this.log.write(frame);
  }

  private writeJournal(journal: Omit<Journal, 'at'>): void {
    const { end: at, encryption, firstDigest: first } = this.log;
    const wait = sum(encryption?.wrapped ?? [], ({ length }) => length) / KEYS_SHARE;
    // After a rewind, the last one may be gone.
    if (at <= this.keysAt || at - this.keysAt >= wait) this.keysAt = at;
    const keys = this.keysAt === at ? encryption?.wrapped : undefined;
    const tie = encryption && first && { first };
    this.log.write(journalFrame({ ...journal, ...tie, at, keys }, encryption?.key));
  }
}
