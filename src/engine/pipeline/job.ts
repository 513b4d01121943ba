import { availableParallelism } from 'node:os';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { ColdframeError } from '../base/errors.js';
import type { CodingOptions, Progress } from '../options.js';
import { Pool } from '../runtime/pool.js';
import { checkOptions } from './check-options.js';
import { Dispatcher } from './gpu/dispatcher.js';

/** How long the job's own thread works before it lets messages and signals in. */
const BREATH_MS = 10;
const PROGRESS_MS = 100;
/** A thread's blocks, frames and codec scratch. */
const THREAD_BYTES = 96 * 1024 * 1024;

/** What every job has: threads, progress and a way to be cancelled. */
export class Job {
  readonly threads: number;
  readonly pool: Pool;
  readonly dispatcher: Dispatcher;
  private readonly started = performance.now();
  private lastBreath = this.started;
  private lastReport = this.started;
  private progress: Progress = {
    stage: 'scanning',
    doneBytes: 0,
    totalBytes: 0,
    doneFiles: 0,
    totalFiles: 0,
  };

  constructor(readonly options: CodingOptions) {
    checkOptions(options);
    const affordable = Math.max(1, Math.floor((options.memory ?? Infinity) / THREAD_BYTES));
    this.threads = Math.min(options.threads ?? availableParallelism(), affordable);
    this.pool = new Pool(this.threads);
    this.dispatcher = new Dispatcher(this.pool, options);
  }

  get elapsedMs(): number {
    return performance.now() - this.started;
  }

  begin(stage: Progress['stage'], totalBytes = 0, totalFiles = 0): void {
    this.dispatcher.stageBytes = totalBytes;
    this.progress = { stage, doneBytes: 0, totalBytes, doneFiles: 0, totalFiles };
    this.options.onProgress?.({ ...this.progress });
  }

  /** Waits for work that may take long, and meanwhile lets the job be cancelled. */
  async waitFor<T>(work: Promise<T>): Promise<T> {
    const ended = work.then(
      () => true,
      () => true,
    );
    while (!(await Promise.race([ended, setTimeout(PROGRESS_MS, false, { ref: false })]))) {
      await this.advance();
    }
    return work;
  }

  /** Counts work as done, and throws if the job has been cancelled. */
  async advance(bytes = 0, files = 0): Promise<void> {
    const { progress } = this;
    progress.doneBytes = Math.min(progress.doneBytes + bytes, progress.totalBytes || Infinity);
    progress.doneFiles += files;
    const now = performance.now();
    if (now - this.lastReport >= PROGRESS_MS) {
      this.lastReport = now;
      this.options.onProgress?.({ ...progress });
    }
    if (now - this.lastBreath >= BREATH_MS) {
      await setImmediate();
      this.lastBreath = performance.now();
    }
    if (this.options.signal?.aborted) throw new ColdframeError('cancelled', 'Cancelled.');
  }
}

export async function runJob<T>(
  options: CodingOptions,
  work: (job: Job) => Promise<T>,
): Promise<T> {
  const job = new Job(options);
  try {
    await job.dispatcher.prepare();
    return await work(job);
  } finally {
    await job.dispatcher.close();
    await job.pool.close();
  }
}
