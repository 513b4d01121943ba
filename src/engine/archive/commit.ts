import { ColdframeError, damage, orDamage } from '../base/errors.js';
import {
  DIGEST_BYTES,
  FrameKind,
  PREFIX_BYTES,
  buildFrame,
  layOut,
  unsealed,
  type FramePlace,
  type FrameReader,
  type UnsealedFrame,
} from '../frames/frame.js';
import { LIMITS } from '../frames/limits.js';
import { pinAt, pinOf } from '../frames/pin.js';
import { parseRoot, type PageRow, type Root } from './catalog/format.js';
import {
  ENCRYPTED,
  FORMAT_2,
  HEADER_BYTES,
  encodeNumbers,
  type Identity,
  type Slot,
} from './header.js';

const COMMIT_DIGEST_BYTES = 32;
const RECORD_BYTES = PREFIX_BYTES + 3 * 8 + COMMIT_DIGEST_BYTES + DIGEST_BYTES;

const sum = (lengths: number[]): number => lengths.reduce((a, b) => a + b, 0);

/**
 * One commit's place in the file: early frames with their journals, catalog, late frames, the same
 * catalog again, and the record. The root holds lengths alone, so that both copies are the same and
 * either one locates everything else.
 */
export class Commit {
  readonly number: number;
  readonly copies: [number, number];
  readonly recordOffset: number;
  private readonly ownPages: PageRow[];

  constructor(
    readonly root: Root,
    readonly rootBytes: number,
    /** That of its root, if it is encrypted. */
    readonly pin?: Uint8Array,
  ) {
    this.number = root.earlier.length + 1;
    this.ownPages = [...root.pages, ...(root.omittedPages ?? [])].filter(
      ([, , commit]) => commit === this.number,
    );
    const copyBytes = rootBytes + sum(this.ownPages.map(([, , , , length]) => length));
    const journalBytes = sum(root.journals?.map(([, length]) => length) ?? []);
    const first = root.start + journalBytes + sum(root.early);
    this.copies = [first, first + copyBytes + sum(root.late)];
    this.recordOffset = this.copies[1] + copyBytes;
  }

  get formatVersion(): number {
    return this.root.requires.includes(FORMAT_2) ? 2 : 1;
  }

  get identity(): Identity {
    return this.root.header ?? [1, []];
  }

  get isEncrypted(): boolean {
    return this.identity[1].includes(ENCRYPTED);
  }

  /** Where its record ends. Repair data may follow. */
  get recordEnd(): number {
    return this.recordOffset + RECORD_BYTES;
  }

  /** The data frames of this commit and all before it. */
  get frameCount(): number {
    return this.root.firstFrame + this.root.early.length + this.root.late.length;
  }

  /** The slot that names the commit before. */
  get previousSlot(): Slot | undefined {
    const earlier = this.root.earlier.at(-1);
    return (
      earlier && {
        commit: this.number - 1,
        length: this.root.start,
        copies: [earlier[1], earlier[2]],
      }
    );
  }

  /** Every frame up to the record, which is the last, in file order. */
  places(): FramePlace[] {
    const { start, early, late, journals = [], pins } = this.root;
    let pinned = 0;
    const frames = (kind: FrameKind, lengths: number[]): Omit<FramePlace, 'offset'>[] =>
      lengths.map((length) => ({ kind, length, pin: pinAt(pins, pinned++) }));
    const copy = [
      { kind: FrameKind.root, length: this.rootBytes, pin: this.pin },
      ...this.ownPages.map(([, , , , length, pin]) => ({ kind: FrameKind.page, length, pin })),
    ];
    let laid = 0;
    const journalled = journals.flatMap(([before, length]) => [
      ...frames(FrameKind.data, early.slice(laid, (laid = Math.max(laid, before)))),
      ...frames(FrameKind.journal, [length]),
    ]);
    return layOut(start, [
      ...journalled,
      ...frames(FrameKind.data, early.slice(laid)),
      ...copy,
      ...frames(FrameKind.data, late),
      ...copy,
      { kind: FrameKind.commit, length: RECORD_BYTES },
    ]);
  }

  /** The number and place of each data frame that this commit wrote. */
  dataFrames(): [number: number, place: FramePlace][] {
    return this.places()
      .filter(({ kind }) => kind === FrameKind.data)
      .map((place, index) => [this.root.firstFrame + index, place]);
  }

  /** Both places of a page that this commit lists. */
  pageOffsets([, , commit, offset]: PageRow): number[] {
    if (commit === this.number) return this.copies.map((copy) => copy + this.rootBytes + offset);
    const earlier = this.root.earlier[commit - 1];
    if (!earlier) throw damage('the catalog names a commit that does not exist');
    const [, first, second, rootBytes] = earlier;
    return [first + rootBytes + offset, second + rootBytes + offset];
  }

  pageFrame(file: FrameReader, row: PageRow): Uint8Array {
    return firstWhole(this.pageOffsets(row), (offset) =>
      file.plainFrame(offset, FrameKind.page, row[5]),
    );
  }

  record(digest: Uint8Array): UnsealedFrame {
    return buildFrame(FrameKind.commit, [encodeNumbers([this.number, ...this.copies]), digest]);
  }
}

/** The result from the first of several copies that is whole. */
function firstWhole<T>(offsets: number[], read: (offset: number) => T): T {
  let fault: ColdframeError | undefined;
  for (const offset of offsets) {
    const result = orDamage(() => read(offset));
    if (!(result instanceof ColdframeError)) return result;
    fault = result;
  }
  throw fault ?? damage('the catalog is missing');
}

export function mostEntries({ set }: Pick<Root, 'set'>): number {
  return set ? LIMITS.indexEntries : LIMITS.entries;
}

export function readCommit(file: FrameReader, copies: number[], pin?: Uint8Array): Commit {
  return firstWhole(copies, (offset) => {
    const frame = file.frame(offset, FrameKind.root, pin);
    const root = parseRoot(frame, file.key);
    const commit = new Commit(root, frame.length, root.keys && pinOf(unsealed(frame)));
    const { start, pages, cover: [from] = [start] } = commit.root;
    if (!commit.copies.includes(offset) || from < HEADER_BYTES || from > start) {
      throw damage('the catalog is not where it says that it is');
    }
    if (pages.some(([, , writer]) => writer < 1 || writer > commit.number)) {
      throw damage('the catalog names a commit that does not exist');
    }
    const entries = sum(pages.map(([, entryCount]) => entryCount));
    if (commit.frameCount > LIMITS.frames || entries > mostEntries(commit.root)) {
      throw damage("the catalog exceeds the format's limits");
    }
    return commit;
  });
}

export function digestInRecord(record: Uint8Array): Uint8Array {
  return record.subarray(-DIGEST_BYTES - COMMIT_DIGEST_BYTES, -DIGEST_BYTES);
}

/** The digest of a commit, unless its record is damaged. */
export function recordedDigest(file: FrameReader, commit: Commit): Uint8Array | undefined {
  const record = orDamage(() => file.frame(commit.recordOffset, FrameKind.commit));
  return record instanceof ColdframeError ? undefined : digestInRecord(record);
}
