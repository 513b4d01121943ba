import { availableParallelism, totalmem } from 'node:os';
import { MIB } from '../base/units.js';

/** Node itself, the job's own thread, a hashing thread, and blocks that are still being filled. */
const JOB_BYTES = 144 * MIB;
/** A worker's heap and its codecs' scratch memory. */
const WORKER_BYTES = 56 * MIB;
/** For each worker, the blocks or decoded frames that it works on or that wait for it. */
const WORKING_BYTES = 32 * MIB;
/** No budget makes a job smaller than this. */
const LEAST_MEMORY = JOB_BYTES + WORKER_BYTES + WORKING_BYTES;

/** A small young generation is collected often, and so are the large buffers that it points to. */
export const WORKER_LIMITS = { maxYoungGenerationSizeMb: 2 };

export interface MemoryBudget {
  threads: number;
  /** What is left for blocks, frames and caches, once those threads are running. */
  workingBytes: number;
  /** The part of that which the threads can do without. */
  spareBytes: number;
  /** There is no memory for another thread. */
  isTight: boolean;
}

/** What the machine has, or the container or cluster job that this process runs in. */
export function systemMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function memoryBudget(
  threads = availableParallelism(),
  memory = systemMemory(),
): MemoryBudget {
  const affordable = Math.floor((memory - JOB_BYTES) / (WORKER_BYTES + WORKING_BYTES));
  threads = Math.max(1, Math.min(threads, affordable));
  const workingBytes = Math.max(memory, LEAST_MEMORY) - JOB_BYTES - threads * WORKER_BYTES;
  const spareBytes = workingBytes - threads * WORKING_BYTES;
  return { threads, workingBytes, spareBytes, isTight: affordable <= threads };
}

export function memoryWarnings(memory = Infinity): string[] {
  if (memory >= LEAST_MEMORY) return [];
  return [
    `A memory budget below ${LEAST_MEMORY / MIB} MiB cannot be met, so that much was allowed.`,
  ];
}
