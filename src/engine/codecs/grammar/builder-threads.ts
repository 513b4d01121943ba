import { Worker } from 'node:worker_threads';
import { ColdframeError, messageOf } from '../../base/errors.js';
import { workerFile } from '../../base/package-root.js';
import type { BlockResult, GenomeBlock } from './block-builder.js';
import type { GrammarBudget } from './budget.js';
import { grammarAddon } from './native.js';

/** A small young generation is collected often, and so are the large buffers that it points to. */
const YOUNG_GENERATION_MB = 2;

export interface BuilderSetup {
  collection: number;
  blockBytes: number;
  /** Shared. The turn of the block that may commit now. */
  nextTurn: Int32Array;
}

/** A block to code, or the turn of a table to relearn, which has no reply. */
export type BuilderTask = GenomeBlock | { turn: number };

interface Thread {
  worker: Worker;
  waiting: { resolve(result: BlockResult): void; reject(error: Error): void }[];
}

/** Long-lived threads around one native collection. Tasks must be given in order of turn. */
export class Builders {
  private readonly setup: BuilderSetup;
  private readonly threads: Thread[] = [];
  private crash?: ColdframeError;

  constructor(readonly budget: GrammarBudget) {
    this.setup = {
      collection: grammarAddon().openCollection(budget.generationBytes),
      blockBytes: budget.blockBytes,
      nextTurn: new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)),
    };
    this.threadFor(0);
  }

  get collection(): number {
    return this.setup.collection;
  }

  relearn(turn: number): void {
    this.threadFor(turn).worker.postMessage({ turn });
  }

  code(block: GenomeBlock): Promise<BlockResult> {
    if (this.crash) return Promise.reject(this.crash);
    const { worker, waiting } = this.threadFor(block.turn);
    worker.postMessage(block);
    return new Promise((resolve, reject) => waiting.push({ resolve, reject }));
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.terminate()));
    grammarAddon().closeCollection(this.collection);
  }

  private threadFor(turn: number): Thread {
    return (this.threads[turn % this.budget.builders] ??= this.startThread());
  }

  private startThread(): Thread {
    const worker = new Worker(workerFile('grammar'), {
      workerData: this.setup,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    const thread: Thread = { worker, waiting: [] };
    worker.on('message', (result: BlockResult) => thread.waiting.shift()?.resolve(result));
    worker.on('error', (cause) => {
      // A thread that dies never passes its turn on, so it ends every thread's tasks.
      const message = `A grammar builder stopped: ${messageOf(cause)}.`;
      this.crash = new ColdframeError('failed', message, { cause });
      for (const task of this.threads.flatMap(({ waiting }) => waiting)) task.reject(this.crash);
    });
    return thread;
  }
}
