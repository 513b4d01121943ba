import { ColdframeError, damage } from '../errors.js';
import { parseRoot, type PageRow, type Root } from './catalog-format.js';
import { DIGEST_BYTES, FrameKind, PREFIX_BYTES, buildFrame, type UnsealedFrame } from './frame.js';
import { orDamage, readFrame } from './frame-reader.js';
import { HEADER_BYTES, encodeNumbers, requireKnownFeatures } from './header.js';
import { LIMITS } from './limits.js';

export const COMMIT_DIGEST_BYTES = 32;
export const RECORD_BYTES = PREFIX_BYTES + 3 * 8 + COMMIT_DIGEST_BYTES + DIGEST_BYTES;

export interface FramePlace {
  kind: FrameKind;
  offset: number;
  length: number;
}

const sum = (lengths: number[]): number => lengths.reduce((a, b) => a + b, 0);

/**
 * One commit's place in the file: early frames, catalog, late frames, the same catalog again, and
 * the record. The root holds lengths alone, so that both copies are the same and either one
 * locates everything else.
 */
export class Commit {
  readonly number: number;
  readonly copies: [number, number];
  readonly recordOffset: number;
  private readonly ownPages: PageRow[];

  constructor(
    readonly root: Root,
    readonly rootBytes: number,
  ) {
    this.number = root.earlier.length + 1;
    this.ownPages = root.pages.filter(([, , commit]) => commit === this.number);
    const copyBytes = rootBytes + sum(this.ownPages.map(([, , , , length]) => length));
    const first = root.start + sum(root.early);
    this.copies = [first, first + copyBytes + sum(root.late)];
    this.recordOffset = this.copies[1] + copyBytes;
  }

  /** Where its record ends. Repair data may follow. */
  get recordEnd(): number {
    return this.recordOffset + RECORD_BYTES;
  }

  /** The data frames of this commit and all before it. */
  get frameCount(): number {
    return this.root.firstFrame + this.root.early.length + this.root.late.length;
  }

  /** Every frame before the record, in file order. */
  places(): FramePlace[] {
    const data = (length: number): [FrameKind, number] => [FrameKind.data, length];
    const copy: [FrameKind, number][] = [
      [FrameKind.root, this.rootBytes],
      ...this.ownPages.map(([, , , , length]): [FrameKind, number] => [FrameKind.page, length]),
    ];
    let end = this.root.start;
    return [...this.root.early.map(data), ...copy, ...this.root.late.map(data), ...copy].map(
      ([kind, length]) => ({ kind, offset: (end += length) - length, length }),
    );
  }

  /** Both places of a page that this commit lists. */
  pageOffsets([, , commit, offset]: PageRow): number[] {
    if (commit === this.number) return this.copies.map((copy) => copy + this.rootBytes + offset);
    const earlier = this.root.earlier[commit - 1];
    if (!earlier) throw damage('the catalog names a commit that does not exist');
    const [, first, second, rootBytes] = earlier;
    return [first + rootBytes + offset, second + rootBytes + offset];
  }

  record(digest: Uint8Array): UnsealedFrame {
    return buildFrame(FrameKind.commit, [encodeNumbers([this.number, ...this.copies]), digest]);
  }
}

/** The result from the first of several copies that is whole. */
export function firstWhole<T>(offsets: number[], read: (offset: number) => T): T {
  let fault: ColdframeError | undefined;
  for (const offset of offsets) {
    const result = orDamage(() => read(offset));
    if (!(result instanceof ColdframeError)) return result;
    fault = result;
  }
  throw fault ?? damage('the catalog is missing');
}

export function readCommit(descriptor: number, copies: number[]): Commit {
  return firstWhole(copies, (offset) => {
    const frame = readFrame(descriptor, offset, FrameKind.root);
    const commit = new Commit(parseRoot(frame), frame.length);
    requireKnownFeatures(commit.root.requires);
    if (!commit.copies.includes(offset) || commit.root.start < HEADER_BYTES) {
      throw damage('the catalog is not where it says that it is');
    }
    const entries = sum(commit.root.pages.map(([, entryCount]) => entryCount));
    if (commit.frameCount > LIMITS.frames || entries > LIMITS.entries) {
      throw damage("the catalog exceeds the format's limits");
    }
    return commit;
  });
}

export function digestInRecord(record: Uint8Array): Uint8Array {
  return record.subarray(-DIGEST_BYTES - COMMIT_DIGEST_BYTES, -DIGEST_BYTES);
}
