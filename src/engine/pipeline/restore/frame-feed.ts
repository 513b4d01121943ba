import { randomUUID } from 'node:crypto';
import type { FrameStore } from '../../archive/frame-store.js';
import type { Mode } from '../../modes.js';
import type { Job } from '../job.js';
import type { DecodedFrame } from '../tasks.js';

/** Decoded frames kept beyond those under way, for groups that many files return to. */
const KEPT_FRAMES = 8;

interface Loaded {
  slab: Uint8Array;
  result: Promise<DecodedFrame>;
  /** Its uses between the one being served and the furthest looked at. */
  awaited: number;
}

/** Serves frames in a known order, decoding ahead on the pool in bounded memory. */
export class FrameFeed {
  private readonly store = randomUUID();
  private readonly loaded = new Map<number, Loaded>();
  private readonly lastUse = new Map<number, number>();
  private served = 0;
  private lookedAt = 0;

  constructor(
    private readonly frames: FrameStore,
    private readonly job: Job,
    private readonly order: number[],
    /** The mode of a file in each frame. */
    private readonly modes: Map<number, Mode | null>,
  ) {
    order.forEach((frame, use) => this.lastUse.set(frame, use));
  }

  /** The next frame of the order. Its bytes last until the next call. */
  async next(): Promise<DecodedFrame> {
    if (this.served > 0) this.release(this.served - 1);
    this.lookAhead();
    const loaded = this.loaded.get(this.order[this.served++] ?? -1);
    if (!loaded) throw new RangeError('more frames were asked for than were ordered');
    return loaded.result;
  }

  /** Waits for the threads, which read through the archive's descriptor. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.loaded.values()].map(({ result }) => result));
    for (const frame of this.loaded.keys()) this.drop(frame);
  }

  private release(use: number): void {
    const frame = this.order[use] ?? -1;
    const loaded = this.loaded.get(frame);
    if (loaded) loaded.awaited--;
    if (this.lastUse.get(frame) === use) this.drop(frame);
  }

  private drop(frame: number): void {
    const loaded = this.loaded.get(frame);
    if (loaded) this.job.pool.returnSlab(loaded.slab);
    this.loaded.delete(frame);
  }

  private lookAhead(): void {
    for (; this.lookedAt < this.order.length; this.lookedAt++) {
      const frame = this.order[this.lookedAt] ?? -1;
      const loaded = this.loaded.get(frame) ?? (this.makeRoom() ? this.load(frame) : undefined);
      if (!loaded) return;
      loaded.awaited++;
      // Kept in order of use, so that the longest unused is the first to go.
      this.loaded.delete(frame);
      this.loaded.set(frame, loaded);
    }
  }

  private makeRoom(): boolean {
    const idle = [...this.loaded].filter(([, { awaited }]) => awaited === 0);
    if (idle[0] && idle.length > KEPT_FRAMES) this.drop(idle[0][0]);
    return this.loaded.size - idle.length < 2 * this.job.threads + 2 + this.job.dispatcher.backlog;
  }

  private load(frame: number): Loaded {
    const {
      offsets,
      file: { descriptor },
    } = this.frames;
    const slab = this.job.pool.takeSlab();
    const result = this.job.dispatcher.decode(
      { store: this.store, descriptor, offsets, frame, room: slab },
      this.modes.get(frame) ?? null,
    );
    // A failure is met when its turn comes.
    result.catch(() => undefined);
    return { slab, result, awaited: 0 };
  }
}
