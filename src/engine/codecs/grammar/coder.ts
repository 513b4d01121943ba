import { copyBytes, memoryHash } from '../../base/bytes.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { SharedMemory } from '../../runtime/shared-memory.js';
import { requireIntact, type BlockGuard } from '../checked-frame.js';
import type { Coder, CoderContext, EarlierFrames, FileSink, Piece } from '../coder.js';
import type { FileTally } from '../file-tally.js';
import type { BlockPart } from '../record-frame.js';
import type { BlockResult, GenomeBlock } from './blocks.js';
import { grammarBudget } from './budget.js';
import { Builders } from './builder-threads.js';
import { lastGeneration } from './earlier-tables.js';
import { GenomeFrames } from './frames.js';
import { grammarAddon } from './native.js';

const LINE_FEED = 0x0a;
/** A long file is cut after a line, if one ends this close to the end of the block. */
const LINE_SEARCH_BYTES = 4096;
/** Each builder has one block in hand and one waiting. */
const BLOCKS_PER_BUILDER = 2;

interface GrammarBlock {
  buffer: Uint8Array;
  isFasta: boolean;
  length: number;
  parts: BlockPart[];
  guards: BlockGuard[];
}

interface Built {
  block: GenomeBlock;
  result: BlockResult;
}

function cutWithin(bytes: Uint8Array, limit: number): number {
  const from = Math.max(0, limit - LINE_SEARCH_BYTES);
  const lineEnd = bytes.subarray(from, limit).lastIndexOf(LINE_FEED);
  return lineEnd < 0 ? limit : from + lineEnd + 1;
}

function addPart(block: GrammarBlock, part: BlockPart, bytes: Uint8Array, checksum: number): void {
  block.guards.push({ offset: block.length, length: bytes.length, checksum });
  copyBytes(bytes, block.buffer, block.length);
  block.length += bytes.length;
  const last = block.parts.at(-1);
  if (last?.file === part.file && last.offset + last.length === part.offset)
    last.length += bytes.length;
  else block.parts.push(part);
}

/** Codes all of a job's genomes together: gathers them into blocks, and feeds the builders. */
export class GrammarCoder implements Coder<GrammarBlock, Built> {
  readonly width: number;
  private readonly builders: Builders;
  private readonly frames: GenomeFrames;
  private readonly shared: SharedMemory;
  /** The blocks that are being filled. FASTA and other bytes are kept apart. */
  private readonly filling = new Map<boolean, GrammarBlock>();
  private turns = 0;

  private constructor(context: CoderContext) {
    this.builders = new Builders(grammarBudget(context.runtime.threads, context.memory));
    this.width = BLOCKS_PER_BUILDER * this.builders.budget.builders;
    this.frames = new GenomeFrames(context);
    this.shared = context.runtime.shared;
  }

  /** New genomes may copy from those that the archive already holds. */
  static async open(context: CoderContext): Promise<GrammarCoder> {
    const coder = new GrammarCoder(context);
    try {
      if (context.earlier) await coder.relearn(context.earlier, context.runtime);
      return coder;
    } catch (error) {
      await coder.close();
      throw error;
    }
  }

  /** Where a block ends depends on where lines do, so pieces are read apart and then copied. */
  open(file: FileTally, longBytes?: number): FileSink<GrammarBlock> {
    const reserved: { piece: Piece; buffer: Uint8Array }[] = [];
    return {
      reserve: (piece) => {
        const buffer = this.shared.take(piece.length);
        reserved.push({ piece, buffer });
        return buffer;
      },
      start: () => (longBytes ? this.flush() : []),
      take: (checksum) =>
        reserved.splice(0, 1).flatMap(({ piece, buffer }) => {
          const complete = this.gather(file, piece, buffer, checksum);
          this.shared.release(buffer);
          return complete;
        }),
      keep: () => [],
      discard: () => {
        for (const { buffer } of [...reserved, ...(longBytes ? this.flush() : [])])
          this.shared.release(buffer);
        return [];
      },
    };
  }

  flush(): GrammarBlock[] {
    const blocks = [...this.filling.values()];
    this.filling.clear();
    return blocks;
  }

  async encode({ buffer, isFasta, length, parts }: GrammarBlock): Promise<Built> {
    let end = 0;
    const cuts = parts.map((part) => (end += part.length));
    const block = { turn: this.turns++, bytes: buffer.subarray(0, length), isFasta, cuts };
    return { block, result: await this.builders.code(block) };
  }

  append({ buffer, parts, guards }: GrammarBlock, { block, result }: Built): void {
    const passed = this.frames.append(block, parts, result);
    requireIntact(buffer, guards);
    // Blocks that have not had their turn must copy nothing from the one that failed.
    if (!passed) grammarAddon().sealGeneration(this.builders.collection);
    this.shared.release(buffer);
  }

  forgetFrom(frame: number): void {
    // The grammar has learnt their text, and later blocks must copy none of it.
    if (this.frames.forgetFrom(frame)) grammarAddon().sealGeneration(this.builders.collection);
  }

  measures(): Record<string, number> {
    if (this.turns === 0) return {};
    return { ...grammarAddon().collectionCounts(this.builders.collection), ...this.frames.counts };
  }

  close(): Promise<void> {
    return this.builders.close();
  }

  private gather(
    file: FileTally,
    piece: Piece,
    bytes: Uint8Array,
    checksum: number,
  ): GrammarBlock[] {
    const { blockBytes } = this.builders.budget;
    const isFasta = piece.shape.kind === 'sequence';
    const complete: GrammarBlock[] = [];
    let wasSplit = false;
    for (let taken = 0; taken < bytes.length;) {
      const block = this.blockFor(isFasta);
      const [offset, rest] = [piece.offset + taken, bytes.subarray(taken)];
      const free = blockBytes - block.length;
      // A file that starts its own block is read back from fewer frames.
      const startsAfresh = offset === 0 && free < blockBytes / 2;
      const length = rest.length <= free ? rest.length : startsAfresh ? 0 : cutWithin(rest, free);
      if (length > 0) {
        const part = rest.subarray(0, length);
        wasSplit ||= length < bytes.length;
        addPart(block, { file, offset, length }, part, wasSplit ? memoryHash(part) : checksum);
      }
      taken += length;
      if (taken < bytes.length && this.filling.delete(isFasta)) complete.push(block);
    }
    if (wasSplit) requireIntact(bytes, [{ offset: 0, length: bytes.length, checksum }]);
    return complete;
  }

  private blockFor(isFasta: boolean): GrammarBlock {
    const block = this.filling.get(isFasta) ?? {
      buffer: this.shared.take(this.builders.budget.blockBytes),
      isFasta,
      length: 0,
      parts: [],
      guards: [],
    };
    this.filling.set(isFasta, block);
    return block;
  }

  private async relearn(earlier: EarlierFrames, runtime: Runtime): Promise<void> {
    const { tableFrames } = this.frames;
    for (const { block, frame, bytes } of lastGeneration(earlier)) {
      if (!grammarAddon().restoreTable(this.builders.collection, bytes)) break;
      tableFrames[block] = frame;
      await runtime.advance();
    }
    this.turns = tableFrames.length;
    const turns = [...tableFrames.keys()];
    await runtime.waitFor(Promise.all(turns.map((turn) => this.builders.relearn(turn))));
  }
}
