import type { Job } from '../../pipeline/job.js';
import { guardedCopy, requireIntact, type GuardedCopy } from '../../pipeline/pack/guarded-copy.js';
import type { FileLedger, FrameOutput, Piece, Sink } from '../coder.js';
import type { BlockPart } from '../record-frame.js';
import type { BlockResult, GenomeBlock } from './block-builder.js';
import { grammarBudget } from './budget.js';
import { Builders } from './builder-threads.js';
import type { StoredTable } from './earlier-tables.js';
import { GenomeFrames } from './frames.js';
import { grammarAddon } from './native.js';

const LINE_FEED = 0x0a;
/** A long file is cut after a line, if one ends this close to the end of the block. */
const LINE_SEARCH_BYTES = 4096;
/** Each builder has one block in hand and one waiting. */
const BLOCKS_PER_BUILDER = 2;

interface Draft {
  slab: Uint8Array;
  isFasta: boolean;
  length: number;
  parts: BlockPart[];
  copies: GuardedCopy[];
}

function cutWithin(bytes: Uint8Array, room: number): number {
  const from = Math.max(0, room - LINE_SEARCH_BYTES);
  const lineEnd = bytes.subarray(from, room).lastIndexOf(LINE_FEED);
  return lineEnd < 0 ? room : from + lineEnd + 1;
}

function addPart(draft: Draft, file: FileLedger, offset: number, bytes: Uint8Array): void {
  draft.copies.push(guardedCopy(bytes, draft.slab, draft.length));
  draft.length += bytes.length;
  const last = draft.parts.at(-1);
  if (last?.file === file) last.length += bytes.length;
  else draft.parts.push({ file, offset, length: bytes.length });
}

/** Codes all of a job's genomes together: gathers them into blocks, and feeds the builders. */
export class GenomeSink implements Sink {
  private readonly frames: GenomeFrames;
  /** FASTA and other bytes fill separate blocks. */
  private readonly drafts = new Map<boolean, Draft>();
  private readonly spareSlabs: Uint8Array[] = [];
  private readonly underWay: { draft: Draft; block: GenomeBlock; result: Promise<BlockResult> }[] =
    [];
  private turns = 0;
  private hasRelearnt = false;
  /** The turn that a long file's blocks start at. */
  private longFileTurn = 0;

  /** New genomes may copy from the `earlier` tables, which are read when the first block comes. */
  constructor(
    private readonly job: Job,
    private readonly output: FrameOutput,
    private readonly earlier: Iterable<StoredTable> = [],
    private readonly builders = new Builders(grammarBudget(job.threads, job.options.memory)),
  ) {
    this.frames = new GenomeFrames(output);
  }

  async take({ file, offset, bytes, shape }: Piece): Promise<void> {
    const { blockBytes } = this.builders.budget;
    for (let taken = 0; taken < bytes.length;) {
      const draft = this.draftFor(shape.kind === 'sequence');
      const rest = bytes.subarray(taken);
      const room = blockBytes - draft.length;
      // A file that starts its own block is read back from fewer frames.
      const startsAfresh = offset + taken === 0 && room < blockBytes / 2;
      const length = rest.length <= room ? rest.length : startsAfresh ? 0 : cutWithin(rest, room);
      if (length > 0) addPart(draft, file, offset + taken, rest.subarray(0, length));
      taken += length;
      if (taken < bytes.length) await this.submit(draft);
    }
  }

  async beginLongFile(): Promise<void> {
    await this.relearnEarlier();
    for (const draft of this.drafts.values()) await this.submit(draft);
    this.longFileTurn = this.turns;
  }

  async endLongFile(keep: boolean): Promise<void> {
    if (keep) return;
    for (const { slab } of this.drafts.values()) this.spareSlabs.push(slab);
    this.drafts.clear();
    await this.collect(0);
    const firstFrame = this.frames.forgetFrom(this.longFileTurn);
    if (firstFrame === undefined) return;
    this.output.rewind?.(firstFrame);
    // The grammar has learnt its text, and later blocks must copy none of that.
    grammarAddon().sealGeneration(this.builders.collection);
  }

  async finish(): Promise<Record<string, number>> {
    for (const draft of this.drafts.values()) await this.submit(draft);
    await this.collect(0);
    if (this.turns === 0) return {};
    return { ...grammarAddon().collectionCounts(this.builders.collection), ...this.frames.counts };
  }

  close(): Promise<void> {
    return this.builders.close();
  }

  private draftFor(isFasta: boolean): Draft {
    const draft = this.drafts.get(isFasta) ?? {
      slab:
        this.spareSlabs.pop() ??
        new Uint8Array(new SharedArrayBuffer(this.builders.budget.blockBytes)),
      isFasta,
      length: 0,
      parts: [],
      copies: [],
    };
    this.drafts.set(isFasta, draft);
    return draft;
  }

  private async relearnEarlier(): Promise<void> {
    if (this.hasRelearnt) return;
    this.hasRelearnt = true;
    const { tableFrames } = this.frames;
    for (const { block, frame, bytes } of this.earlier) {
      if (!grammarAddon().restoreTable(this.builders.collection, bytes)) break;
      tableFrames[block] = frame;
      await this.job.advance();
    }
    while (this.turns < tableFrames.length) this.builders.relearn(this.turns++);
  }

  private async submit(draft: Draft): Promise<void> {
    await this.relearnEarlier();
    const { slab, isFasta, length, parts } = draft;
    this.drafts.delete(isFasta);
    let end = 0;
    const cuts = parts.map((part) => (end += part.length));
    const block = { turn: this.turns++, bytes: slab.subarray(0, length), isFasta, cuts };
    const result = this.builders.code(block);
    // A failure is met when its turn comes, or not at all if the job has ended by then.
    result.catch(() => undefined);
    this.underWay.push({ draft, block, result });
    await this.collect(BLOCKS_PER_BUILDER * this.builders.budget.builders);
  }

  private async collect(keep: number): Promise<void> {
    const due = this.underWay.splice(0, Math.max(0, this.underWay.length - keep));
    for (const { draft, block, result } of due) {
      const coded = await result;
      requireIntact(draft.slab, draft.copies);
      const passed = this.frames.append(block, draft.parts, coded);
      // Blocks that have not had their turn then copy nothing from the one that failed.
      if (!passed) grammarAddon().sealGeneration(this.builders.collection);
      this.spareSlabs.push(draft.slab);
      await this.job.advance();
    }
  }
}
