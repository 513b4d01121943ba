import { asBuffer } from '../../base/bytes.js';
import { messageOf } from '../../base/errors.js';
import { buildDataFrame, parseDataFrame } from '../../frames/data-frame.js';
import type { UnsealedFrame } from '../../frames/frame.js';
import { treeBodyBytes, type FrameNode } from '../../frames/node.js';
import { NO_NEEDS, decodeNode, transformOf } from '../decode.js';
import type { BlockResult, CodedGenomes, GenomeBlock } from './blocks.js';
import { CopyTable } from './copy-table.js';
import { grammarAddon, type BlockHandle } from './native.js';
import { copyTableNode, separateFasta, separateNothing, type Scratch } from './separate.js';
import { copiesTransform, isStep } from './transforms.js';

/** Rough costs in bits, by which a block's frames are divided among its files. */
const NEW_BITS = 2;
const SUBSTITUTION_BITS = 16;
const SEGMENT_BITS = 40;
const FILE_BITS = 64;

/** Runs some work once every earlier block has had its turn. */
export type InTurn = <T>(turn: number, work: () => T) => T;

function tally(table: CopyTable, cuts: number[]): Pick<CodedGenomes, 'parts' | 'copies'> {
  const parts = cuts.map((end, index) => ({
    symbols: end - (cuts[index - 1] ?? 0),
    newSymbols: 0,
    weight: FILE_BITS,
  }));
  let copies = 0;
  let index = 0;
  for (const { start, end, isNew, substitutions } of table.segments()) {
    const bits = isNew ? NEW_BITS * (end - start) : SUBSTITUTION_BITS * substitutions;
    if (!isNew) copies++;
    for (let at = start, part = parts[index]; at < end && part; part = parts[index]) {
      const cut = cuts[index] ?? end;
      const count = Math.min(cut, end) - at;
      part.weight += ((bits + SEGMENT_BITS) * count) / (end - start);
      if (isNew) part.newSymbols += count;
      at += count;
      if (at === cut) index++;
    }
  }
  return { parts, copies };
}

/** One builder: takes blocks from source bytes to frames that are known to decode to them. */
export class BlockBuilder {
  private readonly native = grammarAddon();
  private readonly scratch: Scratch;

  constructor(
    private readonly collection: number,
    blockBytes: number,
    private readonly inTurn: InTurn,
  ) {
    this.scratch = [Buffer.allocUnsafeSlow(blockBytes), Buffer.allocUnsafeSlow(blockBytes)];
  }

  /** Adds the text of a table that the archive already holds to the grammar. */
  relearn(turn: number): void {
    const handle = this.native.reparseBlock(this.collection, turn);
    this.inTurn(turn, () => this.native.relearnBlock(handle, turn));
  }

  code({ turn, bytes, isFasta, cuts }: GenomeBlock): BlockResult {
    const started = performance.now();
    const { text, areBases, textCuts, root } = isFasta
      ? separateFasta(bytes, cuts, this.scratch)
      : separateNothing(bytes, cuts);
    const handle = this.native.parseBlock(this.collection, text);
    let waitedMs = -performance.now();
    const table = this.inTurn(turn, () => {
      waitedMs += performance.now();
      return new CopyTable(this.native.commitBlock(handle, text, areBases, turn));
    });

    try {
      const tableRoot = copyTableNode(table, areBases);
      const tableFrame = grammarFrame(tableRoot, []);
      const encoded = performance.now();
      const decodedTable = new CopyTable(decodeNode(parseDataFrame(tableFrame.bytes).root));
      const textFrame = this.checkedTextFrame(handle, decodedTable, root, bytes);
      const cost = {
        modelBytes: 0,
        payloadBytes: treeBodyBytes(tableRoot) + treeBodyBytes(root),
        encodeMs: encoded - started - waitedMs,
        recoveryMs: performance.now() - encoded,
      };
      const { substitutions } = table;
      return { tableFrame, textFrame, cost, substitutions, ...tally(table, textCuts) };
    } catch (error) {
      return { failure: messageOf(error) };
    }
  }

  /**
   * The collection's tables stand in for the frames that a reader would decode. Each was compared
   * with its own frame, and the sink drops a block that needs one that failed.
   */
  private checkedTextFrame(
    handle: BlockHandle,
    table: CopyTable,
    root: FrameNode,
    source: Uint8Array,
  ): UnsealedFrame {
    let steps = 0;
    // Each step writes over the input of the one before, and nothing stale may pass for its output.
    const nextOutput = (size: number): Uint8Array =>
      this.scratch[steps++ % 2 === 0 ? 0 : 1].subarray(0, size).fill(0xff);
    const text = nextOutput(table.textLength);
    const frame = grammarFrame(root, [...this.native.expandBlock(handle, table.bytes, text)]);

    const decode = (node: FrameNode): Uint8Array => {
      if (isStep(node, copiesTransform) && node.size === text.length) return text;
      if (node.inputs.length === 0) return decodeNode(node);
      const inputs = node.inputs.map(decode);
      const output = nextOutput(node.size);
      transformOf(node).decode(node.body, inputs, output, NO_NEEDS);
      return output;
    };
    if (!asBuffer(decode(parseDataFrame(frame.bytes).root)).equals(source)) {
      throw new Error('it decoded to other bytes');
    }
    return frame;
  }
}

/** The models are adaptive, so there are none to store. */
function grammarFrame(root: FrameNode, needs: number[]): UnsealedFrame {
  const payloadBytes = treeBodyBytes(root);
  return buildDataFrame({ mode: 'grammar', modelBytes: 0, payloadBytes, needs, root });
}
