import type { SavedFrames } from '../../archive/writing/saved-frames.js';
import { withDefaults } from '../../base/option.js';
import type { CheckedFrame } from '../../codecs/checked-frame.js';
import type { Coder, FileSink, FrameOutput, Piece } from '../../codecs/coder.js';
import type { CodecOptions } from '../../codecs/encoder.js';
import type { FileTally } from '../../codecs/file-tally.js';
import { recordFrame, type BlockPart } from '../../codecs/record-frame.js';
import { CODEC_OPTIONS } from '../../codecs/registry.js';
import { ChunkLoad, chunkCount, shapeOfBlock } from '../../layout/chunk-table.js';
import { BLOCK_BYTES, type Shape } from '../../layout/shape.js';
import type { Job } from '../job.js';
import { NO_EFFORT, allowanceOf, type Effort } from './effort.js';

const OPEN_GROUPS = 6;
/** Blocks under way beyond one for each thread, so that a slow frame does not idle the others. */
const WAITING_BLOCKS = 2;
/**
 * A cut-off copy loses every file that has a piece in a block after the cut. So a block stays open
 * only while this share of the job so far goes by, within these bounds.
 */
const MOST_WAIT = { share: 0.05, least: 4 * 1024 * 1024, most: 64 * 1024 * 1024 };

/** The frame of a block that does not shrink is a little longer than the block. */
const FRAME_MARGIN_BYTES = 256;

interface Slot extends BlockPart {
  /** Where it lies in its block. */
  at: number;
  shape: Shape;
  /** Set once it has been read. A slot that never gets one is left out of its block. */
  checksum?: number;
}

interface OpenBlock {
  buffer: Uint8Array;
  mode: string;
  length: number;
  slots: Slot[];
  /** A block of chunks is as full as their content makes it. */
  load?: ChunkLoad;
  /** How many bytes were in closed blocks when it was opened. */
  openedAt: number;
}

/** The blocks that may take more pieces, by mode and shape, the least recently used first. */
type OpenBlocks = Map<string, OpenBlock>;

function keyOf(shape: Shape): string {
  return shape.kind === 'chunks' ? `chunks ${shape.lane}` : JSON.stringify(shape);
}

function hasRoom({ length: filled, load }: OpenBlock, { length, shape }: Piece): boolean {
  if (filled + length > BLOCK_BYTES) return false;
  if (!load || shape.kind !== 'chunks') return true;
  return load.admits(shape.arrays, chunkCount(shape.table), shape.wantedBytes);
}

/** The coder of independent blocks. Pieces are read straight into their places in a block. */
export class BlockCoder implements Coder<OpenBlock, CheckedFrame> {
  private readonly sharedBlocks: OpenBlocks = new Map();
  private group?: string;
  private closedBytes = 0;
  private underWay = 0;
  private readonly options: CodecOptions;

  constructor(
    private readonly job: Job,
    private readonly output: FrameOutput,
    private readonly saved?: SavedFrames,
    private readonly effort = (): Effort => NO_EFFORT,
  ) {
    this.options = withDefaults(CODEC_OPTIONS, job.options);
  }

  get width(): number {
    const { threads, isTight, dispatcher } = this.job;
    return threads + (isTight ? 0 : WAITING_BLOCKS) + dispatcher.backlog;
  }

  open(file: FileTally, longBytes?: number): FileSink<OpenBlock> {
    const ownBlocks: OpenBlocks | undefined = longBytes ? new Map() : undefined;
    const overdue = longBytes ? this.closeOverdue(longBytes) : [];
    this.closedBytes += longBytes ?? 0;
    // A block that a piece closes is complete once that piece, and so every earlier one, is read.
    const reserved: { slot: Slot; closes: OpenBlock[] }[] = [];
    const closeOwn = (): OpenBlock[] => (ownBlocks ? this.closeOldest(ownBlocks, 0) : []);
    return {
      reserve: (piece) => {
        const { offset, length, shape } = piece;
        const slot = { file, offset, length, shape, at: 0 };
        const closes = ownBlocks ? [] : this.enterGroup(piece.group);
        const buffer = this.place(slot, piece, ownBlocks ?? this.sharedBlocks, closes);
        if (!ownBlocks) closes.push(...this.closeOverdue(0));
        reserved.push({ slot, closes });
        return buffer;
      },
      start: () => this.withoutUnread(overdue),
      take: (checksum) => {
        const next = reserved.shift();
        if (next) next.slot.checksum = checksum;
        return this.withoutUnread(next?.closes ?? []);
      },
      keep: closeOwn,
      discard: () => {
        const closed = reserved.flatMap(({ closes }) => closes);
        if (!ownBlocks) return this.withoutUnread(closed);
        for (const { buffer } of [...closed, ...closeOwn()]) this.job.shared.release(buffer);
        return [];
      },
    };
  }

  flush(): OpenBlock[] {
    return this.withoutUnread(this.closeOldest(this.sharedBlocks, 0));
  }

  async encode({ buffer, length, mode, slots }: OpenBlock): Promise<CheckedFrame> {
    const cuts = slots.map((slot) => slot.at + slot.length);
    const shape = shapeOfBlock(slots);
    const allowance = allowanceOf(this.effort(), shape, length);
    const frame = this.output.nextFrame + this.underWay++;
    const checked = await this.job.dispatcher.encode({
      block: { bytes: buffer.subarray(0, length), shape, cuts, allowance },
      buffer,
      guards: slots.map(({ at, length, checksum = NaN }) => ({ offset: at, length, checksum })),
      mode,
      options: this.options,
      saved: this.saved?.(frame),
      key: this.output.key,
    });
    const { shared } = this.job;
    const { bytes } = checked.frame;
    const kept = shared.shrink(
      buffer,
      bytes.buffer instanceof SharedArrayBuffer ? bytes.length : 0,
    );
    return { ...checked, frame: { ...checked.frame, release: () => shared.release(kept) } };
  }

  append({ slots }: OpenBlock, checked: CheckedFrame): void {
    this.underWay--;
    recordFrame(this.output, slots, checked);
  }

  /** Gives a slot its place and returns its buffer. Blocks that this fills are added to `closed`. */
  private place(slot: Slot, piece: Piece, open: OpenBlocks, closed: OpenBlock[]): Uint8Array {
    const { shape, mode, length, group } = piece;
    const key = group === undefined || length > BLOCK_BYTES ? undefined : mode + keyOf(shape);
    let block = key === undefined ? undefined : open.get(key);
    if (key !== undefined) open.delete(key);
    if (block && !hasRoom(block, piece)) {
      closed.push(this.closeBlock(block, open));
      block = undefined;
    }
    block ??= {
      buffer: this.job.shared.take((key === undefined ? length : BLOCK_BYTES) + FRAME_MARGIN_BYTES),
      mode,
      length: 0,
      slots: [],
      openedAt: this.closedBytes,
    };
    slot.at = block.length;
    block.slots.push(slot);
    block.length += length;
    if (shape.kind === 'chunks')
      (block.load ??= new ChunkLoad()).add(
        shape.arrays,
        chunkCount(shape.table),
        shape.contentBytes,
      );

    if (key === undefined || Math.max(block.length, block.load?.contentBytes ?? 0) >= BLOCK_BYTES)
      closed.push(this.closeBlock(block, open));
    else closed.push(...this.closeOldest(open.set(key, block), OPEN_GROUPS));
    return block.buffer.subarray(slot.at, block.length);
  }

  private enterGroup(group: string | undefined): OpenBlock[] {
    if (group === undefined || group === this.group) return [];
    this.group = group;
    return this.closeOldest(this.sharedBlocks, 0);
  }

  private closeBlock(block: OpenBlock, open: OpenBlocks): OpenBlock {
    // A long file is counted when it is opened, as its last blocks close only once it has been read.
    if (open === this.sharedBlocks) this.closedBytes += block.length;
    block.buffer = this.job.shared.shrink(block.buffer, block.length + FRAME_MARGIN_BYTES);
    return block;
  }

  private closeWhere(open: OpenBlocks, isDue: (block: OpenBlock) => boolean): OpenBlock[] {
    const closed: OpenBlock[] = [];
    for (const [key, block] of open) {
      if (isDue(block) && open.delete(key)) closed.push(this.closeBlock(block, open));
    }
    return closed;
  }

  private closeOldest(open: OpenBlocks, keep: number): OpenBlock[] {
    return this.closeWhere(open, () => open.size > keep);
  }

  private closeOverdue(comingBytes: number): OpenBlock[] {
    const now = this.closedBytes + comingBytes;
    const wait = Math.min(Math.max(MOST_WAIT.share * now, MOST_WAIT.least), MOST_WAIT.most);
    return this.closeWhere(this.sharedBlocks, ({ openedAt }) => now - openedAt >= wait);
  }

  /** Closes the gaps that duplicates and unreadable files have left, and drops empty blocks. */
  private withoutUnread(blocks: OpenBlock[]): OpenBlock[] {
    return blocks.filter((block) => {
      const { buffer } = block;
      block.slots = block.slots.filter(({ checksum }) => checksum !== undefined);
      block.length = 0;
      for (const slot of block.slots) {
        if (slot.at > block.length) buffer.copyWithin(block.length, slot.at, slot.at + slot.length);
        slot.at = block.length;
        block.length += slot.length;
      }
      if (block.length === 0) this.job.shared.release(buffer);
      return block.length > 0;
    });
  }
}
