import { DEFAULT_CODEC_OPTIONS, type CodecOptions } from '../codecs/encoder.js';
import { BLOCK_BYTES, type Shape } from '../layout/shape.js';
import type { Mode } from '../modes.js';
import type { CheckedFrame } from './check-block.js';
import { guardedCopy, requireIntact, type GuardedCopy } from './guarded-copy.js';
import type { Job } from './job.js';
import { recordFrame, type BlockPart } from './record-frame.js';
import type { FrameOutput, Piece, Sink } from './sink.js';

const OPEN_GROUPS = 6;
/** Blocks that wait beyond one for each thread, so that a slow frame does not idle the others. */
const WAITING_BLOCKS = 3;

interface Draft {
  slab: Uint8Array;
  shape: Shape;
  mode: Mode;
  length: number;
  parts: BlockPart[];
  copies: GuardedCopy[];
}

/** The frames that an interrupted job left, by number. */
export type SavedFrames = (number: number) => Uint8Array | undefined;

/** Gathers pieces into blocks, codes them on the pool, and appends their frames in order. */
export class BlockSink implements Sink {
  private readonly groups = new Map<string, Draft>();
  private group?: string;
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

  async take({ file, offset, bytes, shape, mode, group }: Piece): Promise<void> {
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

    draft ??= { slab: this.job.pool.takeSlab(), shape, mode, length: 0, parts: [], copies: [] };
    draft.copies.push(guardedCopy(bytes, draft.slab, draft.length));
    draft.length += bytes.length;
    draft.parts.push({ file, offset, length: bytes.length });

    if (key === undefined || draft.length === BLOCK_BYTES) return this.submit(draft);
    this.groups.set(key, draft);
    if (this.groups.size > OPEN_GROUPS) await this.closeGroups(OPEN_GROUPS);
  }

  async finish(): Promise<Record<string, number>> {
    await this.closeGroups(0);
    await this.collect(0);
    return {};
  }

  close(): Promise<void> {
    return Promise.resolve();
  }

  /** Closes the groups that have waited longest, until `keep` are left. */
  private async closeGroups(keep: number): Promise<void> {
    for (const [key, draft] of this.groups) {
      if (this.groups.size <= keep) return;
      this.groups.delete(key);
      await this.submit(draft);
    }
  }

  private async submit(draft: Draft): Promise<void> {
    const { slab, length, shape, mode, parts } = draft;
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
