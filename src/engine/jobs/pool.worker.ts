import { ColdframeError, type ErrorKind } from '../errors.js';
import { TASKS, type TaskName } from './tasks.js';

/** An error loses its class between threads, so ours travel as data. */
export type TaskResult<Output> = { output: Output } | { kind: ErrorKind; message: string };

export default function run(task: { name: TaskName; input: never }): TaskResult<unknown> {
  try {
    return { output: TASKS[task.name](task.input) };
  } catch (error) {
    if (error instanceof ColdframeError) return { kind: error.kind, message: error.message };
    throw error;
  }
}
