import type { FramesHandle } from '../../archive/frame-store.js';
import { ColdframeError, onlyDamage } from '../../base/errors.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';
import type { DecodedFrame } from './decoded-frames.js';
import { decodeFrameTask } from './stream-tasks.js';

/** At most this many decoded frames are kept for files that come back to them. */
const KEPT_FRAMES = 8;

/** One extent's need of a frame, and the mode of its file. */
export interface FrameUse {
  frame: number;
  mode: string | null;
}

/** One decoding of a frame, and the indexes of the uses that it serves. */
interface Load extends FrameUse {
  firstUse: number;
  lastUse: number;
}

interface Loaded {
  load: Load;
  buffer: Uint8Array;
  result: DecodedFrame | ColdframeError;
}

/** Works out in advance which extents can share a decoding. */
function loadsFor(uses: Iterable<FrameUse>): Load[] {
  const loads: Load[] = [];
  const kept = new Map<number, Load>();
  let use = 0;
  for (const { frame, mode } of uses) {
    const load = kept.get(frame) ?? { frame, mode, firstUse: use, lastUse: use };
    if (!kept.delete(frame)) loads.push(load);
    kept.set(frame, load);
    load.lastUse = use++;
    const [oldest = frame] = kept.keys();
    if (kept.size > KEPT_FRAMES) kept.delete(oldest);
  }
  return loads;
}

/** Serves the extents of some files in order, decoding ahead in bounded memory. */
export class FrameFeed {
  private readonly loads: Load[];
  private readonly results: AsyncGenerator<Loaded, void>;
  private held: Loaded[] = [];
  private nextLoad = 0;

  constructor(
    frames: FramesHandle,
    uses: Iterable<FrameUse>,
    width: () => number,
    private readonly job: Job,
  ) {
    this.loads = loadsFor(uses);
    this.results = mapInOrder(this.loads, width, async (load) => {
      const buffer = job.shared.take(BLOCK_BYTES);
      const { frame, mode } = load;
      const request = { frames, frame, buffer };
      const decoding = job.dispatcher.decode(decodeFrameTask, request, [[frame, mode]]);
      return { load, buffer, result: await decoding.catch(onlyDamage) };
    });
  }

  /** How many frames are in memory only for uses before this one. */
  spentAt(use: number): number {
    return this.held.filter(({ load }) => load.lastUse < use).length;
  }

  /** The frame of an extent. Uses may be skipped. What was served before `keepFrom` may be overwritten. */
  async frameFor(frame: number, use: number, keepFrom: number): Promise<DecodedFrame> {
    this.releaseBefore(keepFrom);
    while ((this.loads[this.nextLoad]?.firstUse ?? Infinity) <= use) {
      this.nextLoad++;
      this.held.push((await this.results.next()).value as Loaded);
      this.releaseBefore(keepFrom);
    }
    const { result } = this.held.findLast(({ load }) => load.frame === frame) as Loaded;
    if (result instanceof ColdframeError) throw result;
    return result;
  }

  /** Waits for the threads, which read from the archive. */
  async close(): Promise<void> {
    await this.results.return();
    this.releaseBefore(Infinity);
  }

  private releaseBefore(use: number): void {
    for (const { load, buffer } of this.held)
      if (load.lastUse < use) this.job.shared.release(buffer);
    this.held = this.held.filter(({ load }) => load.lastUse >= use);
  }
}
