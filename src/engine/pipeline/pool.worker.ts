import { move, transferableSymbol, valueSymbol } from 'piscina';

const TASKS: Task<never, unknown>[] = [
  recogniseFilesTask,
  readFilesTask,
  hashFilesTask,
  scanWrappedTask,
  estimateContentTask,
  describeSpanTask,
  tryUnwrappingTask,
  encodeBlockTask,
  checkFramesTask,
  encodeGroupTask,
  recoverBatchTask,
  decodeFrameTask,
  rebuildSegmentTask,
  writePartsTask,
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
