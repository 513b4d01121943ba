import { Piscina } from 'piscina';
import { ColdframeError, messageOf } from '../base/errors.js';
import { workerFile } from '../base/package-root.js';
import { BLOCK_BYTES } from '../layout/shape.js';
import type { TaskResult } from '../pipeline/pool.worker.js';
import { TASKS, type TaskInput, type TaskName, type TaskOutput } from '../pipeline/tasks.js';

/** These start while the job is still planning. More follow if there is work for them. */
const EAGER_THREADS = 2;
/** Less than this is coded sooner than a thread starts. */
const SMALL_JOB_BYTES = 4 * 1024 * 1024;

/** The slabs of jobs that have ended. The next job takes those that have not been collected yet. */
const leftOverSlabs: WeakRef<Uint8Array>[] = [];

/** Worker threads for independent frames, and the shared memory that carries blocks to them. */
export class Pool {
  private piscina?: Piscina;
  private readonly retired: Promise<void>[] = [];
  private failure?: unknown;
  private small = false;
  private readonly spareSlabs: Uint8Array[] = [];

  constructor(readonly threads: number) {}

  get isRunning(): boolean {
    return this.piscina !== undefined;
  }

  /** Starts the threads for this much work, or leaves its frames to the calling thread. */
  expect(bytes: number): void {
    this.small = bytes < SMALL_JOB_BYTES;
    if (!this.small) this.start();
  }

  start(): Piscina {
    return (this.piscina ??= new Piscina({
      filename: workerFile('pool'),
      minThreads: Math.min(EAGER_THREADS, this.threads),
      maxThreads: this.threads,
      idleTimeout: Infinity,
      recordTiming: false,
    }).on('error', (error) => {
      // A thread that died with no task in hand would leave the queue waiting for ever.
      this.failure ??= error;
      void this.piscina?.destroy();
    }));
  }

  async run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>> {
    const isQuick =
      name === 'checkFrames' || (this.small && (name === 'encode' || name === 'decode'));
    if (isQuick && !this.piscina) {
      return TASKS[name](input as never) as TaskOutput<Name>;
    }
    const running = this.failure ? Promise.reject() : this.start().run({ name, input });
    const result = (await running.catch((error: unknown) => {
      const cause = this.failure ?? error;
      throw new ColdframeError('failed', `A worker thread failed: ${messageOf(cause)}.`, { cause });
    })) as TaskResult<TaskOutput<Name>>;
    if ('output' in result) return result.output;
    throw new ColdframeError(result.kind, result.message);
  }

  /** Room for one block. Slabs are reused: shared memory is slow to be collected. */
  takeSlab(): Uint8Array {
    let slab = this.spareSlabs.pop();
    while (!slab && leftOverSlabs.length > 0) slab = leftOverSlabs.pop()?.deref();
    return slab ?? new Uint8Array(new SharedArrayBuffer(BLOCK_BYTES));
  }

  returnSlab(slab: Uint8Array): void {
    this.spareSlabs.push(slab);
  }

  /** Lets the threads end. Further work would start new ones. */
  retire(): void {
    if (this.piscina) this.retired.push(this.piscina.destroy());
    this.piscina = undefined;
  }

  async close(): Promise<void> {
    this.retire();
    await Promise.all(this.retired);
    for (const slab of this.spareSlabs.splice(0)) leftOverSlabs.push(new WeakRef(slab));
  }
}
