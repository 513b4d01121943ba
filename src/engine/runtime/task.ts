import type { ErrorKind } from '../base/errors.js';

/** Work that any thread can do. Its input and output are plain data, or views of shared memory. */
export interface Task<Input, Output> {
  readonly name: string;
  run(input: Input): Output;
  /** Buffers of the output that hold nothing else, and so can be handed over without a copy. */
  transfer?(output: Output): ArrayBufferLike[];
}

/** A worker runs only the tasks that `pipeline/pool.worker.ts` lists. */
export function defineTask<Input, Output>(
  name: string,
  run: (input: Input) => Output,
  transfer?: (output: Output) => ArrayBufferLike[],
): Task<Input, Output> {
  return { name, run, transfer };
}

/** An error loses its class between threads, so Coldframe's own travel as data. */
export type TaskReply<Output> = { output: Output } | { kind: ErrorKind; message: string };
