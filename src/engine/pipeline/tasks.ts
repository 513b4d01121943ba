import { ArchiveFile } from '../archive/archive-file.js';
import { checkFrames, type Verdict } from '../archive/audit.js';
import { FrameStore } from '../archive/frame-store.js';
import type { SavedFrame } from '../archive/writing/saved-frames.js';
import type { Block, CodecOptions } from '../codecs/encoder.js';
import type { FramePlace } from '../frames/frame.js';
import type { Mode } from '../modes.js';
import { PARITY_TASKS } from './check/parity-tasks.js';
import {
  checkedFrame,
  checkedGpuFrame,
  recheckedFrame,
  type CheckedFrame,
  type GpuEncoded,
} from './pack/check-block.js';
import { GZIP_TASKS } from './unwrap/tasks.js';

export interface EncodeTask {
  block: Block;
  mode: Mode;
  options: CodecOptions;
  /** What an interrupted job saved in this frame's place. */
  saved?: SavedFrame;
  fromGpu?: GpuEncoded;
}

export interface DecodeTask {
  /** Tells one opening of an archive from the next, which may get the same descriptor. */
  store: string;
  descriptor: number;
  offsets: Float64Array;
  frame: number;
  room: Uint8Array;
}

export interface DecodedFrame {
  bytes: Uint8Array;
  recoveryMs: number;
}

let open: { id: string; frames: FrameStore } | undefined;

/** What the pool's threads do. Blocks and rooms lie in shared memory. */
export const TASKS = {
  ...GZIP_TASKS,
  ...PARITY_TASKS,

  encode({ block, mode, options, saved, fromGpu }: EncodeTask): CheckedFrame {
    if (fromGpu) return checkedGpuFrame(block, mode, options, fromGpu);
    return (saved && recheckedFrame(saved, block)) ?? checkedFrame(block, mode, options);
  },

  checkFrames({ descriptor, places }: { descriptor: number; places: FramePlace[] }): Verdict[] {
    return [...checkFrames(new ArchiveFile(descriptor, true), places)];
  },

  decode({ store, descriptor, offsets, frame, room }: DecodeTask): DecodedFrame {
    if (open?.id !== store)
      open = { id: store, frames: new FrameStore(new ArchiveFile(descriptor), offsets) };
    const started = performance.now();
    const bytes = open.frames.decodeInto(frame, room);
    return { bytes, recoveryMs: performance.now() - started };
  },
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[0];
export type TaskOutput<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;
