import type { Commit } from '../commit.js';
import { DIGEST_BYTES, PREFIX_BYTES, asBuffer, contentOf } from '../frame.js';
import { HEADER_BYTES, encodeNumbers } from '../header.js';

/** A share of the covered bytes is counted in hundredths of a percent. */
const WHOLE_SHARE = 10_000;
const MAX_CELLS = 255;
/** With fewer, a stretch that straddles two cells would use up too much of the parity. */
const MIN_PARITY_CELLS = 4;
/** Narrower cells would spend too much on their checksums; wider ones, too much memory. */
const NARROW_CELL_BYTES = 1280;
const SPLIT_CELL_BYTES = 4096;
const MAX_CELL_BYTES = 256 * 1024;
/** Enough to share among threads; more cells would cost more calls. */
const PREFERRED_GROUPS = 4;
/** A small commit to a large archive gets the repair data of this much, to outlast a bad sector. */
const FLOOR_BYTES = 1024 * 1024;
const FLOOR_DIVISOR = 16;

export const CHECKSUM_BYTES = 4;
const LABEL_BYTES = 3 * 8;
/** Where the checksums or the cell start in a frame of repair data. */
export const BODY_AT = PREFIX_BYTES + LABEL_BYTES;
const FRAME_OVERHEAD = BODY_AT + DIGEST_BYTES;

export type Range = [from: number, to: number];

/**
 * The repair data for one range of the file, which it follows. The range is cut into cells, dealt
 * to the groups in turn, so that a long bad stretch costs each group only a few.
 */
export class Cover {
  /** In each group. */
  readonly dataCells: number;
  readonly parityCells: number;
  readonly groups: number;
  readonly cellBytes: number;
  readonly tableFrameBytes: number;
  readonly cellFrameBytes: number;

  constructor(
    readonly from: number,
    readonly to: number,
    readonly share: number,
  ) {
    const span = Math.max(to - from, Math.min(FLOOR_BYTES, Math.floor(to / FLOOR_DIVISOR)));
    const most = Math.max(1, Math.floor((MAX_CELLS * share) / (WHOLE_SHARE + share)));
    const affordable = Math.floor((Math.floor(span / NARROW_CELL_BYTES) * share) / WHOLE_SHARE);
    this.parityCells = Math.min(most, Math.max(MIN_PARITY_CELLS, affordable));
    this.dataCells = Math.min(
      MAX_CELLS - this.parityCells,
      Math.floor((this.parityCells * WHOLE_SHARE) / share),
    );
    const rowBytes = Math.ceil(span / this.dataCells);
    this.groups = Math.max(
      Math.ceil(rowBytes / MAX_CELL_BYTES),
      Math.min(PREFERRED_GROUPS, Math.floor(rowBytes / SPLIT_CELL_BYTES)),
    );
    this.cellBytes = Math.ceil(rowBytes / this.groups);
    this.tableFrameBytes = FRAME_OVERHEAD + CHECKSUM_BYTES * this.dataCells;
    this.cellFrameBytes = FRAME_OVERHEAD + this.cellBytes;
  }

  static atPercent(from: number, to: number, percent: number): Cover {
    return new Cover(from, to, Math.max(1, Math.round((percent * WHOLE_SHARE) / 100)));
  }

  static of({ root, recordEnd }: Commit): Cover | undefined {
    if (root.parity === 0) return undefined;
    return Cover.atPercent(root.coversAll ? HEADER_BYTES : root.start, recordEnd, root.parity);
  }

  /** The cover that a whole frame of repair data says that it belongs to, if that is possible. */
  static ofFrame(frame: Uint8Array, offset: number): Cover | undefined {
    const label = asBuffer(contentOf(frame));
    if (label.length < LABEL_BYTES) return undefined;
    const field = (place: number): number => Number(label.readBigUInt64LE(8 * place));
    const [from, to, share] = [field(0), field(1), field(2)];
    if (from < HEADER_BYTES || from >= to || to > offset) return undefined;
    const cover = share >= 1 && share <= WHOLE_SHARE ? new Cover(from, to, share) : undefined;
    return cover && offset < cover.end ? cover : undefined;
  }

  /** Every frame starts with this, so that any one of them locates the rest. */
  get label(): Uint8Array {
    return encodeNumbers([this.from, this.to, this.share]);
  }

  /** The covered bytes in each group, for progress. */
  get groupBytes(): number {
    return Math.ceil((this.to - this.from) / this.groups);
  }

  /** Where the repair data ends. */
  get end(): number {
    return this.tableOffsets(this.groups)[1];
  }

  /** The longest bad stretch that can be mended while each group has this much parity to spare. */
  stretchBytes(spareCells = this.parityCells): number {
    return spareCells > 0 ? (spareCells * this.groups - 1) * this.cellBytes + 1 : 0;
  }

  /** The cells are aligned with the range's end, so the first ones may be short or empty. */
  dataRange(group: number, cell: number): Range {
    const start = this.to - ((this.dataCells - cell) * this.groups - group) * this.cellBytes;
    return [Math.max(this.from, start), Math.max(this.from, start + this.cellBytes)];
  }

  parityOffset(group: number, cell: number): number {
    const first = this.to + this.groups * this.tableFrameBytes;
    return first + (cell * this.groups + group) * this.cellFrameBytes;
  }

  /** A group's checksums lie before the parity and again after it. */
  tableOffsets(group: number): [number, number] {
    const within = group * this.tableFrameBytes;
    return [this.to + within, this.parityOffset(0, this.parityCells) + within];
  }
}

/** Where a commit ends, with its repair data. */
export function endOf(commit: Commit): number {
  return Cover.of(commit)?.end ?? commit.recordEnd;
}

/** Newest first, the covers that no later one has taken over from. */
export function currentCovers(covers: Cover[]): Cover[] {
  const current: Cover[] = [];
  for (const cover of covers.toSorted((a, b) => b.to - a.to)) {
    if (cover.to <= (current.at(-1)?.from ?? Infinity)) current.push(cover);
  }
  return current;
}
