import { Piscina } from 'piscina';
import { ColdframeError, messageOf } from '../base/errors.js';
import { workerFile } from '../base/package-root.js';
import { WORKER_LIMITS } from './memory-budget.js';
import type { Task, TaskReply } from './task.js';

/** These start at once. More follow when tasks have to wait. */
const EAGER_THREADS = 2;
/** Less work than this is done sooner than a thread starts. */
const SMALL_JOB_BYTES = 4 * 1024 * 1024;
/** Opening and closing a file takes about as long as coding this many bytes. */
const BYTES_PER_FILE = 4096;

/** The job's worker threads. Until they are started, tasks run on the calling thread. */
export class Pool {
  private piscina?: Piscina;
  private readonly retired: Promise<void>[] = [];
  private failure?: unknown;

  constructor(readonly threads: number) {}

  get isRunning(): boolean {
    return this.piscina !== undefined;
  }

  /** Starts the threads if this much work is worth it. */
  expect(bytes: number, files = 0): void {
    if (bytes + files * BYTES_PER_FILE >= SMALL_JOB_BYTES) this.start();
  }

  start(): void {
    this.piscina ??= new Piscina({
      filename: workerFile('pool'),
      minThreads: Math.min(EAGER_THREADS, this.threads),
      maxThreads: this.threads,
      idleTimeout: Infinity,
      recordTiming: false,
      resourceLimits: WORKER_LIMITS,
      // Electron takes .asar files for folders unless this is set, and each thread has its own.
      workerData: { noAsar: Reflect.get(process, 'noAsar') },
    }).on('error', (error) => {
      // A thread that died between tasks would leave the queue waiting for ever.
      this.failure ??= error;
      void this.piscina?.destroy();
    });
  }

  async run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> {
    if (!this.piscina) return task.run(input);
    const running = this.failure ? Promise.reject() : this.piscina.run({ name: task.name, input });
    const reply = (await running.catch((error: unknown) => {
      const cause = this.failure ?? error;
      throw new ColdframeError('failed', `A worker thread failed: ${messageOf(cause)}.`, { cause });
    })) as TaskReply<Output>;
    if ('output' in reply) return reply.output;
    throw new ColdframeError(reply.kind, reply.message);
  }

  /** Lets the threads end, without waiting for that. */
  retire(): void {
    if (this.piscina) this.retired.push(this.piscina.destroy());
    this.piscina = undefined;
  }

  async close(): Promise<void> {
    this.retire();
    await Promise.all(this.retired);
  }
}
