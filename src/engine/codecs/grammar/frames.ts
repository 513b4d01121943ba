import { asBuffer } from '../../base/bytes.js';
import { buildDataFrame, parseDataFrame } from '../../frames/data-frame.js';
import type { UnsealedFrame } from '../../frames/frame.js';
import type { CoderContext, FrameOutput } from '../coder.js';
import type { FileTally } from '../file-tally.js';
import { recordFrame, type BlockPart } from '../record-frame.js';
import type { BlockResult, CodedGenomes, GenomeBlock } from './blocks.js';

/** Appends the frames of coded blocks, in order of turn, and tells each file of its share. */
export class GenomeFrames {
  /** By turn, the frame of each table; undefined where it is gone, or failed its check. */
  readonly tableFrames: (number | undefined)[] = [];
  readonly counts = { grammarCopies: 0, grammarSubstitutions: 0, grammarNewSymbols: 0 };
  private readonly tallies = new WeakMap<FileTally, { symbols: number; newSymbols: number }>();

  private readonly output: FrameOutput;

  constructor(private readonly context: CoderContext) {
    this.output = context.output;
  }

  /** Returns false if the block failed its check, and a plain frame took its place. */
  append(block: GenomeBlock, parts: BlockPart[], result: BlockResult): boolean {
    if ('failure' in result) return this.fallBack(block, parts, result.failure);
    const frame = this.renumbered(result.textFrame);
    if (typeof frame === 'string') return this.fallBack(block, parts, frame);

    this.tableFrames.push(this.output.append(result.tableFrame));
    this.count(parts, result);
    const reason = block.isFasta
      ? "It holds nucleotides, coded together with the job's other genomes."
      : 'The grammar mode was asked for.';
    const weights = result.parts.map(({ weight }) => weight);
    recordFrame(
      this.output,
      parts,
      { ...result.cost, frame, mode: 'grammar', reason, weights, scores: [], warnings: [] },
      result.tableFrame.bytes.length,
    );
    return true;
  }

  /** Lets nothing refer to the frames from this number on, and says whether any was a table. */
  forgetFrom(frame: number): boolean {
    const turn = this.tableFrames.findIndex((number = -1) => number >= frame);
    if (turn >= 0) this.tableFrames.fill(undefined, turn);
    return turn >= 0;
  }

  /** The checked frame with its needs as frame numbers, or why there can be none. */
  private renumbered(checked: UnsealedFrame): UnsealedFrame | string {
    const parsed = parseDataFrame(checked.bytes);
    const earlier = parsed.needs.slice(1).flatMap((turn) => this.tableFrames[turn] ?? []);
    const needs = [this.output.nextFrame, ...earlier];
    if (needs.length !== parsed.needs.length) return 'it copies from a frame that failed';
    const frame = buildDataFrame({ ...parsed, needs });

    const final = parseDataFrame(frame.bytes);
    const { contentHash } = buildDataFrame({ ...final, needs: parsed.needs });
    const unchanged =
      asBuffer(contentHash).equals(checked.contentHash) && final.needs.join() === needs.join();
    return unchanged ? frame : 'its bytes changed after they were checked';
  }

  private count(parts: BlockPart[], coded: CodedGenomes): void {
    this.counts.grammarCopies += coded.copies;
    this.counts.grammarSubstitutions += coded.substitutions;
    parts.forEach(({ file }, index) => {
      const { symbols = 0, newSymbols = 0 } = coded.parts[index] ?? {};
      const tally = this.tallies.get(file) ?? { symbols: 0, newSymbols: 0 };
      this.tallies.set(file, tally);
      tally.symbols += symbols;
      tally.newSymbols += newSymbols;
      this.counts.grammarNewSymbols += newSymbols;
      if (tally.symbols > 0) file.measure('newSequenceShare', tally.newSymbols / tally.symbols);
    });
  }

  private fallBack({ bytes, cuts }: GenomeBlock, parts: BlockPart[], failure: string): false {
    this.tableFrames.push(undefined);
    recordFrame(this.output, parts, this.context.plainFrame(bytes, cuts, 'grammar', failure));
    return false;
  }
}
