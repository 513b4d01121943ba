import { setImmediate, setTimeout } from 'node:timers/promises';
import { ColdframeError } from '../base/errors.js';
import { HashThreads } from './hash-threads.js';
import type { MemoryBudget } from './memory-budget.js';
import { Pool } from './pool.js';
import type { Progress } from './progress.js';
import { SharedMemory } from './shared-memory.js';

/** How long the job's own thread works before it lets messages and signals in. */
const YIELD_MS = 10;
const PROGRESS_MS = 100;

export interface RuntimeHooks {
  signal?: AbortSignal;
  /** Called about ten times a second. */
  onProgress?: (progress: Progress) => void;
  /** @internal Called at the first damage that the job meets and reads on past. The job outlasts it. */
  onDamage?: () => Promise<void>;
}

/** What every job runs on: threads, memory, progress and a way to be cancelled. */
export class Runtime {
  readonly threads: number;
  /** See `MemoryBudget`. */
  readonly workingBytes: number;
  readonly spareBytes: number;
  readonly isTight: boolean;
  readonly pool: Pool;
  readonly hashes: HashThreads;
  readonly shared = new SharedMemory();
  private readonly started = performance.now();
  private lastYield = this.started;
  private lastReport = this.started;
  private toldOfDamage?: Promise<void>;
  private portion?: { whole: Progress; bytes: number; files: number; share: number };
  private progress: Progress = {
    stage: 'scanning',
    doneBytes: 0,
    totalBytes: 0,
    doneFiles: 0,
    totalFiles: 0,
  };

  constructor(
    { threads, workingBytes, spareBytes, isTight }: MemoryBudget,
    private readonly hooks: RuntimeHooks,
  ) {
    this.threads = threads;
    this.workingBytes = workingBytes;
    this.spareBytes = spareBytes;
    this.isTight = isTight;
    this.pool = new Pool(threads);
    this.hashes = new HashThreads(this.pool);
  }

  get elapsedMs(): number {
    return performance.now() - this.started;
  }

  /** Of the current stage. */
  get doneBytes(): number {
    return this.progress.doneBytes;
  }

  get bytesLeft(): number {
    return Math.max(0, this.progress.totalBytes - this.progress.doneBytes);
  }

  begin(stage: Progress['stage'], totalBytes = 0, totalFiles = 0): void {
    this.progress = { stage, doneBytes: 0, totalBytes, doneFiles: 0, totalFiles };
    this.tell();
  }

  /**
   * For a job that goes through its stages many times. From now on it tells of `whole` alone, and a
   * stage of the same name counts as these further bytes and files of it.
   */
  showAs(whole: Progress | undefined, bytes = 0, files = 0): void {
    this.portion = whole && { whole, bytes, files, share: 0 };
    this.begin('scanning');
  }

  /** Where memory is tight, ends the threads, so that the next stage has what their codecs kept. */
  async makeRoom(): Promise<void> {
    if (this.isTight) await this.pool.close();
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
      this.tell();
    }
    if (now - this.lastYield >= YIELD_MS) {
      await setImmediate();
      this.lastYield = performance.now();
    }
    if (this.hooks.signal?.aborted) throw new ColdframeError('cancelled', 'Cancelled.');
  }

  /** A job that is cut short gives no report, so its caller hears of damage at once. */
  noteDamage(): void {
    this.toldOfDamage ??= this.hooks.onDamage?.();
  }

  async close(): Promise<void> {
    await Promise.all([this.pool.close(), this.hashes.close(), this.toldOfDamage]);
    this.shared.close();
  }

  private tell(): void {
    const { progress, portion } = this;
    if (!portion) return this.hooks.onProgress?.({ ...progress });
    const { whole, bytes, files } = portion;
    if (progress.stage === whole.stage && progress.totalBytes > 0)
      portion.share = Math.max(portion.share, progress.doneBytes / progress.totalBytes);
    this.hooks.onProgress?.({
      ...whole,
      doneBytes: Math.min(
        whole.totalBytes || Infinity,
        whole.doneBytes + Math.round(portion.share * bytes),
      ),
      doneFiles: whole.doneFiles + Math.round(portion.share * files),
    });
  }
}
