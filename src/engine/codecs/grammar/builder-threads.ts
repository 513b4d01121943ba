import { SerialWorker } from '../../runtime/serial-worker.js';
import type { BlockResult, GenomeBlock } from './blocks.js';
import type { GrammarBudget } from './budget.js';
import { grammarAddon } from './native.js';

/** These start while the first files are still being read. */
const EAGER_BUILDERS = 2;

export interface BuilderSetup {
  collection: number;
  blockBytes: number;
  /** Shared. The turn of the block that may commit now. */
  nextTurn: Int32Array;
}

/** A block to code, or the turn of a table to relearn. */
export type BuilderTask = GenomeBlock | { turn: number };

/** Long-lived threads around one native collection. Tasks must be given in order of turn. */
export class Builders {
  private readonly setup: BuilderSetup;
  private readonly threads: SerialWorker<BuilderTask, BlockResult>[] = [];
  private failure?: Error;

  constructor(readonly budget: GrammarBudget) {
    this.setup = {
      collection: grammarAddon().openCollection(budget.generationBytes),
      blockBytes: budget.blockBytes,
      nextTurn: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
    };
    for (let turn = 0; turn < Math.min(EAGER_BUILDERS, budget.builders); turn++)
      this.threadFor(turn);
  }

  get collection(): number {
    return this.setup.collection;
  }

  async relearn(turn: number): Promise<void> {
    await this.threadFor(turn).ask({ turn });
  }

  code(block: GenomeBlock): Promise<BlockResult> {
    return this.failure ? Promise.reject(this.failure) : this.threadFor(block.turn).ask(block);
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map((thread) => thread.close()));
    grammarAddon().closeCollection(this.collection);
  }

  private threadFor(turn: number): SerialWorker<BuilderTask, BlockResult> {
    const index = turn % this.budget.builders;
    return (this.threads[index] ??= new SerialWorker('grammar', this.setup, (error) => {
      // A thread that dies never passes its turn on, so the others would wait for ever.
      this.failure = error;
      for (const thread of this.threads) thread.fail(error);
    }));
  }
}
