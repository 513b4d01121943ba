import type { SavedFrames } from '../../archive/writing/saved-frames.js';
import type { FrameOutput, Piece, Sink } from '../../codecs/coder.js';
import { DEFAULT_CODEC_OPTIONS, type CodecOptions } from '../../codecs/encoder.js';
import { recordFrame, type BlockPart } from '../../codecs/record-frame.js';
import { BLOCK_BYTES, type Shape } from '../../layout/shape.js';
import type { Mode } from '../../modes.js';
import type { Job } from '../job.js';
import type { CheckedFrame } from './check-block.js';
import { guardedCopy, requireIntact, type GuardedCopy } from './guarded-copy.js';

const OPEN_GROUPS = 6;
/** Blocks that wait beyond one for each thread, so that a slow frame does not idle the others. */
const WAITING_BLOCKS = 3;
/**
 * A cut-off copy loses every file that has a piece in a block after the cut. So a block waits for
 * more pieces only while this share of the job so far goes by, within these bounds.
 */
const PATIENCE = { share: 0.05, least: 4 * 1024 * 1024, most: 64 * 1024 * 1024 };

interface Draft {
  slab: Uint8Array;
  shape: Shape;
  mode: Mode;
  length: number;
  parts: BlockPart[];
  copies: GuardedCopy[];
  group?: string;
  /** How much had been submitted when it was opened. */
  openedAt: number;
}

/** Gathers pieces into blocks, codes them on the pool, and appends their frames in order. */
export class BlockSink implements Sink {
  private groups = new Map<string, Draft>();
  private group?: string;
  private submittedBytes = 0;
  /** While a long file is read, the others' blocks wait here, so that its frames are its own. */
  private parked?: { groups: Map<string, Draft>; group?: string; firstFrame: number };
  private readonly underWay: { draft: Draft; result: Promise<CheckedFrame> }[] = [];
  private readonly options: CodecOptions;

  constructor(
    private readonly job: Job,
    private readonly output: FrameOutput,
    private readonly saved?: SavedFrames,
  ) {
    const { chunkBytes = DEFAULT_CODEC_OPTIONS.chunkBytes, banks = DEFAULT_CODEC_OPTIONS.banks } =
      job.options;
    this.options = { chunkBytes, banks };
  }

  async take(piece: Piece): Promise<void> {
    await this.gather(piece);
    await this.closeOverdue(0);
  }

  async beginLongFile(size: number): Promise<void> {
    await this.closeOverdue(size);
    const { groups, group } = this;
    this.parked = { groups, group, firstFrame: this.output.nextFrame + this.underWay.length };
    this.groups = new Map();
  }

  async endLongFile(keep: boolean): Promise<void> {
    const { groups: own, parked } = this;
    if (!parked) return;
    [this.groups, this.group, this.parked] = [parked.groups, parked.group, undefined];
    for (const { slab, shape, mode, group, parts, copies } of own.values()) {
      requireIntact(slab, copies);
      let end = 0;
      for (const { file, offset, length } of keep ? parts : []) {
        await this.gather({
          file,
          offset,
          bytes: slab.subarray(end, (end += length)),
          shape,
          mode,
          group,
        });
      }
      this.job.pool.returnSlab(slab);
    }
    if (keep) return;
    await this.collect(0);
    this.output.rewind?.(parked.firstFrame);
  }

  async finish(): Promise<Record<string, number>> {
    await this.closeGroups(0);
    await this.collect(0);
    return {};
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  private async gather({ file, offset, bytes, shape, mode, group }: Piece): Promise<void> {
    if (group !== undefined && group !== this.group) {
      await this.closeGroups(0);
      this.group = group;
    }
    const key = group === undefined ? undefined : mode + JSON.stringify(shape);
    let draft = key === undefined ? undefined : this.groups.get(key);
    if (key !== undefined) this.groups.delete(key);
    if (draft && draft.length + bytes.length > BLOCK_BYTES) {
      await this.submit(draft);
      draft = undefined;
    }

    draft ??= {
      slab: this.job.pool.takeSlab(),
      shape,
      mode,
      length: 0,
      parts: [],
      copies: [],
      group,
      openedAt: this.submittedBytes,
    };
    draft.copies.push(guardedCopy(bytes, draft.slab, draft.length));
    draft.length += bytes.length;
    draft.parts.push({ file, offset, length: bytes.length });

    if (key === undefined || draft.length === BLOCK_BYTES) return this.submit(draft);
    this.groups.set(key, draft);
    if (this.groups.size > OPEN_GROUPS) await this.closeGroups(OPEN_GROUPS);
  }

  /** Closes the groups that have waited longest, until `keep` are left. */
  private async closeGroups(keep: number): Promise<void> {
    for (const [key, draft] of this.groups) {
      if (this.groups.size <= keep) return;
      this.groups.delete(key);
      await this.submit(draft);
    }
  }

  private async closeOverdue(comingBytes: number): Promise<void> {
    // A long file is whole only at its end, so nothing of it is late.
    if (this.parked) return;
    const now = this.submittedBytes + comingBytes;
    const patience = Math.min(Math.max(PATIENCE.share * now, PATIENCE.least), PATIENCE.most);
    for (const [key, draft] of this.groups) {
      if (now - draft.openedAt < patience) continue;
      this.groups.delete(key);
      await this.submit(draft);
    }
  }

  private async submit(draft: Draft): Promise<void> {
    const { slab, length, shape, mode, parts } = draft;
    this.submittedBytes += length;
    let end = 0;
    const block = {
      bytes: slab.subarray(0, length),
      shape,
      cuts: parts.map((part) => (end += part.length)),
    };
    const saved = this.saved?.(this.output.nextFrame + this.underWay.length);
    const result = this.job.dispatcher.encode({ block, mode, options: this.options, saved });
    // A failure is met when its turn comes, or not at all if the job has ended by then.
    result.catch(() => undefined);
    this.underWay.push({ draft, result });
    await this.collect(this.job.threads + WAITING_BLOCKS + this.job.dispatcher.backlog);
  }

  private async collect(keep: number): Promise<void> {
    for (
      let next = this.underWay[0];
      next && this.underWay.length > keep;
      next = this.underWay[0]
    ) {
      const checked = await next.result;
      requireIntact(next.draft.slab, next.draft.copies);
      recordFrame(this.output, next.draft.parts, checked);
      this.underWay.shift();
      this.job.pool.returnSlab(next.draft.slab);
      await this.job.advance();
    }
  }
}
