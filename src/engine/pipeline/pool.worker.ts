import { move, transferableSymbol, valueSymbol, workerData } from 'piscina';
import { ColdframeError } from '../base/errors.js';
import { TREE_TASKS } from '../files/tree/tasks.js';
import { batchOf } from '../runtime/batcher.js';
import type { Task, TaskReply } from '../runtime/task.js';
import { checkFramesTask } from './check/audit-frames.js';
import { encodeGroupTask } from './check/encode-cover.js';
import { BENCHMARK_TASKS } from './gpu/benchmark-tasks.js';
import { stageBlockTask, stageFramesTask } from './gpu/stage-tasks.js';
import { encodeBlockTask } from './pack/check-block.js';
import { recogniseFilesTask } from './plan/recognise-task.js';
import { hashFilesTask, readFilesTask } from './read/tasks.js';
import { recoverBatchTask } from './restore/batch-task.js';
import { decodeFrameTask, rebuildSegmentTask, writePartsTask } from './restore/stream-tasks.js';
import { sketchGenomesTask } from './sets/genome-families.js';
import { hashFormsTask } from './unwrap/hash-task.js';
import { describeSpanTask, estimateContentTask, scanWrappedTask } from './unwrap/tasks.js';
import { tryUnwrappingTask } from './unwrap/trial-task.js';

Object.assign(process, workerData);

const TASKS: Task<never, unknown>[] = [
  recogniseFilesTask,
  sketchGenomesTask,
  readFilesTask,
  hashFilesTask,
  batchOf(scanWrappedTask),
  batchOf(estimateContentTask),
  batchOf(describeSpanTask),
  hashFormsTask,
  tryUnwrappingTask,
  encodeBlockTask,
  stageBlockTask,
  stageFramesTask,
  ...BENCHMARK_TASKS,
  checkFramesTask,
  encodeGroupTask,
  recoverBatchTask,
  decodeFrameTask,
  batchOf(rebuildSegmentTask),
  writePartsTask,
  ...TREE_TASKS,
];

export default function run({ name, input }: { name: string; input: never }): unknown {
  const task = TASKS.find((one) => one.name === name);
  if (!task) throw new Error(`no task is named ${name}`);
  try {
    const output = task.run(input);
    const reply: TaskReply<unknown> = { output };
    const buffers = task.transfer?.(output);
    return buffers ? move({ [transferableSymbol]: buffers, [valueSymbol]: reply }) : reply;
  } catch (error) {
    if (error instanceof ColdframeError) return { kind: error.kind, message: error.message };
    throw error;
  }
}
