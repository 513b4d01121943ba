import { asBuffer } from '../../base/bytes.js';
import type { Range } from '../../base/ranges.js';
import {
  DIGEST_BYTES,
  FrameKind,
  PREFIX_BYTES,
  contentOf,
  layOut,
  type FramePlace,
} from '../../frames/frame.js';
import { LIMITS } from '../../frames/limits.js';
import type { Commit } from '../commit.js';
import { HEADER_BYTES, encodeNumbers } from '../header.js';

/** A share of the covered bytes is counted in hundredths of a percent. */
const WHOLE_SHARE = 10_000;
const MAX_CELLS = 255;
/** With fewer, a run that straddles two cells would use up too much of the parity. */
const MIN_PARITY_CELLS = 4;
/** Narrower cells would spend too much on their checksums; wider ones, too much memory. */
const NARROW_CELL_BYTES = 1280;
const SPLIT_CELL_BYTES = 4096;
const MAX_CELL_BYTES = 256 * 1024;
/** Enough to share among threads; more cells would cost more calls. */
const PREFERRED_GROUPS = 4;
/** A cover of format 1 has no floor. It is sized as if it covered at least this much. */
const FORMAT_1_SPAN = 1024 * 1024;
const FORMAT_1_SPAN_DIVISOR = 16;
/** The floor and the share lie in one number of a label. */
const FLOOR_PLACE = 2 ** 32;

export const CHECKSUM_BYTES = 4;
const LABEL_BYTES = 3 * 8;
/** Where the checksums or the cell start in a frame of repair data. */
export const BODY_AT = PREFIX_BYTES + LABEL_BYTES;
const FRAME_OVERHEAD = BODY_AT + DIGEST_BYTES;

const SECTOR_FLOOR_BYTES = 4096;
const RUN_FLOOR_BYTES = 64 * 1024;
/** A little under 2 MB, since a commit's length is only estimated when its floor is chosen. */
const LARGE_ARCHIVE_BYTES = 1_900_000;

/** The least run of bad bytes that an archive must survive, once repair data follows `end`. */
export function floorFor(end: number, percent: number): number {
  const large = end * (1 + percent / 100) > LARGE_ARCHIVE_BYTES;
  return large ? RUN_FLOOR_BYTES : SECTOR_FLOOR_BYTES;
}

/**
 * The repair data for one range of the file, which it follows. The range is cut into cells, dealt
 * to the groups in turn, so that a long run of bad bytes costs each group only a few.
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
    /** The least run of bad bytes that it mends, however few bytes it covers. */
    readonly floorBytes: number,
  ) {
    const least = floorBytes ? 0 : Math.min(FORMAT_1_SPAN, Math.floor(to / FORMAT_1_SPAN_DIVISOR));
    const span = Math.max(to - from, least);
    const most = Math.max(1, Math.floor((MAX_CELLS * share) / (WHOLE_SHARE + share)));
    const affordable = Math.max(
      Math.floor((Math.floor(span / NARROW_CELL_BYTES) * share) / WHOLE_SHARE),
      Math.floor(floorBytes / NARROW_CELL_BYTES),
    );
    this.parityCells = Math.min(most, Math.max(MIN_PARITY_CELLS, affordable));
    const dataCells = Math.min(
      MAX_CELLS - this.parityCells,
      Math.floor((this.parityCells * WHOLE_SHARE) / share),
    );
    const rowBytes = Math.ceil(span / dataCells);
    this.groups = Math.max(
      Math.ceil(rowBytes / MAX_CELL_BYTES),
      Math.min(PREFERRED_GROUPS, Math.floor(rowBytes / SPLIT_CELL_BYTES)),
      // A run can straddle two cells, so one parity cell alone is sure of nothing.
      floorBytes && this.parityCells === 1 ? 2 : 1,
    );
    this.cellBytes = Math.max(
      Math.ceil(rowBytes / this.groups),
      floorBytes && Math.ceil(floorBytes / (this.parityCells * this.groups - 1)),
    );
    this.dataCells = floorBytes ? Math.ceil(span / (this.groups * this.cellBytes)) : dataCells;
    this.tableFrameBytes = FRAME_OVERHEAD + CHECKSUM_BYTES * this.dataCells;
    this.cellFrameBytes = FRAME_OVERHEAD + this.cellBytes;
  }

  static atPercent(
    from: number,
    to: number,
    percent: number,
    floorBytes = floorFor(to, percent),
  ): Cover {
    return new Cover(from, to, Math.max(1, Math.round((percent * WHOLE_SHARE) / 100)), floorBytes);
  }

  static of({ root, recordEnd }: Commit): Cover | undefined {
    if (root.parity === 0) return undefined;
    const [from, floorBytes] = root.cover ?? [root.coversAll ? HEADER_BYTES : root.start, 0];
    return Cover.atPercent(from, recordEnd, root.parity, floorBytes);
  }

  /** The cover that a frame of repair data says that it belongs to, if that is possible. */
  static ofFrame(frame: Uint8Array, fileBytes: number): Cover | undefined {
    const label = asBuffer(contentOf(frame));
    if (label.length < LABEL_BYTES) return undefined;
    const field = (place: number): number => Number(label.readBigUInt64LE(8 * place));
    const [from, to] = [field(0), field(1)];
    const [share, floorBytes] = [field(2) % FLOOR_PLACE, Math.floor(field(2) / FLOOR_PLACE)];
    const possible = from >= HEADER_BYTES && from < to && to <= fileBytes && share >= 1;
    if (!possible || share > WHOLE_SHARE || floorBytes > LIMITS.floorBytes) return undefined;
    return new Cover(from, to, share, floorBytes);
  }

  /** What the constructor takes, to make the same cover on another thread. */
  get fields(): ConstructorParameters<typeof Cover> {
    return [this.from, this.to, this.share, this.floorBytes];
  }

  /** Every frame starts with this, so that any one of them locates the rest. */
  get label(): Uint8Array {
    return encodeNumbers([this.from, this.to, this.share + FLOOR_PLACE * this.floorBytes]);
  }

  /** Its frames, in file order. */
  places(): FramePlace[] {
    const frames = (count: number, length: number): Omit<FramePlace, 'offset'>[] =>
      Array.from({ length: count }, () => ({ kind: FrameKind.parity, length }));
    const tables = frames(this.groups, this.tableFrameBytes);
    const cells = frames(this.groups * this.parityCells, this.cellFrameBytes);
    return layOut(this.to, [...tables, ...cells, ...tables]);
  }

  /** The covered bytes in each group, for progress. */
  get groupBytes(): number {
    return Math.ceil((this.to - this.from) / this.groups);
  }

  /** Where the repair data ends. */
  get end(): number {
    return this.tableOffsets(this.groups)[1];
  }

  /** The longest run of bad bytes that can be mended while each group has this much parity to spare. */
  mendableRunBytes(spareCells = this.parityCells): number {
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
