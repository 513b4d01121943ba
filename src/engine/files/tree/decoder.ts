import pLimit, { type LimitFunction } from 'p-limit';
import type { Archive } from '../../archive/archive.js';
import type { Extent } from '../../archive/catalog/extent.js';
import { extentOf, type FramesHandle } from '../../archive/frame-store.js';
import { copyBytes } from '../../base/bytes.js';
import { ColdframeError, damage } from '../../base/errors.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { Task } from '../../runtime/task.js';
import type { SegmentRecipe } from '../../wrappers/wrapper.js';
import { BlockCache, type Block } from './block-cache.js';
import {
  decodeExtentTask,
  decodeWholeTask,
  isPiecewiseTask,
  loadCodecsTask,
  rebuildTask,
} from './tasks.js';

/** The cache holds this many frames for each thread, and as many as four threads get at least. */
const BLOCKS_PER_THREAD = 6;
const LEAST_THREADS = 4;

/** A part of a wrapped file that is rebuilt from its content. */
export interface Segment {
  key: string;
  /** How many rebuilds lie between its content and the frames. */
  layer: number;
  wrapper: string;
  recipe: SegmentRecipe;
  fillWindow(window: Uint8Array): Promise<void>;
}

const ignore = (): void => undefined;

/** Decodes frames and rebuilds segments on all threads, into one bounded cache. */
export class Decoder {
  private readonly cache: BlockCache;
  private handle?: FramesHandle;
  private readonly digest: string;
  private readonly piecewise = new Map<number, Promise<boolean>>();
  /** Work takes memory only once it may run. Each layer waits for the one below, so has its own limit. */
  private readonly limits: LimitFunction[] = [];
  private readonly running = new Set<Promise<unknown>>();
  private isClosed = false;

  constructor(
    private readonly archive: Archive,
    private readonly runtime: Runtime,
  ) {
    const wanted = Math.max(LEAST_THREADS, runtime.threads) * BLOCKS_PER_THREAD * BLOCK_BYTES;
    this.cache = new BlockCache(Math.min(wanted, runtime.workingBytes / 2));
    this.digest = archive.digest;
  }

  /** How many blocks one reader may have ahead of it. */
  get depth(): number {
    const affordable = Math.floor(this.cache.capacity / BLOCK_BYTES / 2);
    return Math.max(1, Math.min(2 * this.runtime.threads + 2, affordable));
  }

  /** Starts the threads, so that the first read need not wait for them. */
  async warmUp(): Promise<void> {
    await Promise.all([this.run(loadCodecsTask, null), this.run(loadCodecsTask, null)]);
  }

  /** Unless the rest of the frame is likely to be wanted, only the chunks that are read are rebuilt. */
  async readFrame(
    frame: number,
    offset: number,
    target: Uint8Array,
    wantsAll: boolean,
  ): Promise<void> {
    if (!wantsAll && !this.cache.has(`${frame}`) && (await this.isPiecewise(frame))) {
      const extent: Extent = [frame, offset, target.length];
      const request = { frames: this.frames, extent };
      return copyBytes(await this.limit(0)(() => this.run(decodeExtentTask, request)), target);
    }
    await this.cache.use(
      `${frame}`,
      () => this.decode(frame),
      (bytes) => copyBytes(extentOf(bytes, offset, target.length), target),
    );
  }

  readSegment(segment: Segment, offset: number, target: Uint8Array): Promise<void> {
    return this.cache.use(
      segment.key,
      () => this.rebuild(segment),
      (bytes) => copyBytes(extentOf(bytes, offset, target.length), target),
    );
  }

  /** Says whether there was work to start. A failure is left for the read that needs it to meet. */
  prefetch(block: number | Segment): boolean {
    const isFrame = typeof block === 'number';
    const key = isFrame ? `${block}` : block.key;
    if (this.cache.has(key)) return false;
    const load = (): Promise<Block> => (isFrame ? this.decode(block) : this.rebuild(block));
    this.cache.use(key, load, ignore).catch(ignore);
    return true;
  }

  /** Waits for the threads, which read from the archive. Work that has not begun fails. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.running);
  }

  requireOpen(): void {
    if (this.isClosed) throw new ColdframeError('usage', `${this.archive.path} has been closed.`);
  }

  /** Half of the memory is the cache's, and the threads share the rest. */
  private get frames(): FramesHandle {
    const { workingBytes, threads } = this.runtime;
    return (this.handle ??= this.archive.frames.forWorker(workingBytes / threads / 2));
  }

  private limit(level: number): LimitFunction {
    return (this.limits[level] ??= pLimit(this.runtime.threads + 1));
  }

  private isPiecewise(frame: number): Promise<boolean> {
    let answer = this.piecewise.get(frame);
    if (!answer) {
      answer = this.run(isPiecewiseTask, { frames: this.frames, frame });
      this.piecewise.set(frame, answer);
      answer.catch(() => this.piecewise.delete(frame));
    }
    return answer;
  }

  private decode(frame: number): Promise<Block> {
    const { shared } = this.runtime;
    return this.limit(0)(async () => {
      this.requireOpen();
      const buffer = shared.take(BLOCK_BYTES);
      const release = (): void => shared.release(buffer);
      let isKept = false;
      try {
        const bytes = await this.run(decodeWholeTask, { frames: this.frames, frame, buffer });
        // Shared buffers all have one size, so that no gaps form between them.
        isKept = bytes.length > BLOCK_BYTES / 2 && bytes.length <= BLOCK_BYTES;
        if (isKept) return { bytes, cost: BLOCK_BYTES, release };
        const own = Buffer.allocUnsafeSlow(bytes.length);
        copyBytes(bytes, own);
        return { bytes: own, cost: own.length };
      } finally {
        if (!isKept) release();
      }
    });
  }

  private rebuild({ layer, wrapper, recipe, fillWindow }: Segment): Promise<Block> {
    const { shared } = this.runtime;
    return this.limit(1 + layer)(async () => {
      this.requireOpen();
      const window = shared.take(recipe.historyBytes + recipe.contentBytes);
      try {
        await fillWindow(window);
        // A view would take the whole file's recipe to the thread.
        const own = { ...recipe, instructions: new Uint8Array(recipe.instructions) };
        const bytes = await this.run(rebuildTask, { wrapper, recipe: own, window });
        return { bytes, cost: bytes.length };
      } finally {
        shared.release(window);
      }
    });
  }

  private async run<Input, Output>(task: Task<Input, Output>, input: Input): Promise<Output> {
    this.requireOpen();
    const { pool } = this.runtime;
    pool.expect(this.archive.catalog.totals.originalBytes);
    const running = pool.run(task, input);
    this.running.add(running);
    const output = await running.finally(() => this.running.delete(running));
    this.requireOpen();
    // Another archive, copied over this one, may have whole frames in the same places.
    if (this.digest && this.archive.digest !== this.digest)
      throw damage('the archive has been overwritten since it was opened');
    return output;
  }
}
