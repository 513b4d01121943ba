import { move, transferableSymbol, valueSymbol } from 'piscina';
import { ColdframeError, type ErrorKind } from '../base/errors.js';
import type { CheckedFrame } from './pack/check-block.js';
import { TASKS, type TaskName } from './tasks.js';

/** An error loses its class between threads, so ours travel as data. */
export type TaskResult<Output> = { output: Output } | { kind: ErrorKind; message: string };

/** A new frame is handed over, not copied. Its buffer holds nothing else. */
function handOver(output: CheckedFrame): unknown {
  const { buffer } = output.frame.bytes;
  return move({ [transferableSymbol]: [buffer], [valueSymbol]: { output } });
}

export default function run(task: { name: TaskName; input: never }): unknown {
  try {
    const output = TASKS[task.name](task.input);
    return task.name === 'encode' ? handOver(output as CheckedFrame) : { output };
  } catch (error) {
    if (error instanceof ColdframeError) return { kind: error.kind, message: error.message };
    throw error;
  }
}
