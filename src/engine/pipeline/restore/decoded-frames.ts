import type { Extent } from '../../archive/catalog/extent.js';
import { extentOf, type FrameStore } from '../../archive/frame-store.js';
import { ColdframeError, orDamage } from '../../base/errors.js';
import { finishTree } from '../../codecs/offload.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { FramesHelp } from '../gpu/stage-tasks.js';

/** A header's frame and a frame of samples. */
const USUAL_BUFFERS = 2;
/** A file's pieces may alternate between as many frames as the packer keeps open, and some more. */
const MOST_BUFFERS = 8;

export interface DecodedFrame {
  bytes: Uint8Array;
  recoveryMs: number;
  /** A card refused it, and yet the CPU decoded it. */
  gpuFailed?: boolean;
}

interface Held {
  buffer: Uint8Array;
  result: DecodedFrame | ColdframeError;
}

export function decodeTimed(
  frames: FrameStore,
  frame: number,
  buffer: Uint8Array,
  fromGpu?: FramesHelp,
): DecodedFrame {
  const started = performance.now();
  const tree = fromGpu?.content.get(frame);
  if (!fromGpu || !tree)
    return { bytes: frames.decodeInto(frame, buffer), recoveryMs: performance.now() - started };
  try {
    const bytes = finishTree(
      tree,
      tree.size <= buffer.length ? buffer.subarray(0, tree.size) : undefined,
    );
    const earlierMs = (fromGpu.ms * tree.size) / (fromGpu.sourceBytes || 1);
    return { bytes, recoveryMs: earlierMs + performance.now() - started };
  } catch {
    // Real damage throws here.
    return { ...decodeTimed(frames, frame, buffer), gpuFailed: true };
  }
}

/** An extent's bytes, and its share of the time that its frame took. */
export function partOf(
  { bytes, recoveryMs }: DecodedFrame,
  [, offset, length]: Extent,
): DecodedFrame {
  return {
    bytes: extentOf(bytes, offset, length),
    recoveryMs: length && (recoveryMs * length) / bytes.length,
  };
}

/** The frames that one thread has decoded last, in memory that it reuses. */
export class DecodedFrames {
  /** The least recently used come first. */
  private readonly held = new Map<number, Held>();

  constructor(
    readonly frames: FrameStore,
    private readonly spareBuffers: Uint8Array[] = [],
  ) {}

  /** The same memory, for another archive. */
  reusedFor(frames: FrameStore): DecodedFrames {
    const buffers = [
      ...this.spareBuffers,
      ...Array.from(this.held.values(), ({ buffer }) => buffer),
    ];
    return new DecodedFrames(frames, buffers.slice(0, USUAL_BUFFERS));
  }

  /** Its bytes last until the next call. Frames that are still needed are the last to give way. */
  get(
    frame: number,
    isStillNeeded: (frame: number) => boolean,
    fromGpu?: FramesHelp,
  ): DecodedFrame {
    let held = this.held.get(frame);
    if (!held) {
      const buffer = this.freeBuffer(isStillNeeded);
      held = { buffer, result: orDamage(() => decodeTimed(this.frames, frame, buffer, fromGpu)) };
    }
    this.held.delete(frame);
    this.held.set(frame, held);
    if (held.result instanceof ColdframeError) throw held.result;
    return held.result;
  }

  forget(frame: number): void {
    const held = this.held.get(frame);
    if (held && this.held.delete(frame)) this.spareBuffers.push(held.buffer);
  }

  private freeBuffer(isStillNeeded: (frame: number) => boolean): Uint8Array {
    const all = this.held.size < USUAL_BUFFERS ? [] : [...this.held];
    const evicted = all.find(([frame]) => !isStillNeeded(frame)) ?? all.at(-MOST_BUFFERS);
    if (!evicted) return this.spareBuffers.pop() ?? Buffer.allocUnsafeSlow(BLOCK_BYTES);
    this.held.delete(evicted[0]);
    return evicted[1].buffer;
  }
}
