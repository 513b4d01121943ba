// A trip to a thread costs more than a small task does, so small tasks travel together.
import type { Pool } from './pool.js';
import { defineTask, type Task } from './task.js';

/** Tasks join a batch until it has this much work. */
const BATCH_BYTES = 1024 * 1024;
const LEAST_ITEM_BYTES = BATCH_BYTES / 128;

export function batchOf<Input, Output>(task: Task<Input, Output>): Task<Input[], Output[]> {
  return defineTask(`${task.name}Batch`, (inputs) => inputs.map((input) => task.run(input)));
}

interface Batch {
  inputs: unknown[];
  bytes: number;
  outputs: Promise<unknown[]>;
}

/** Joins the runs of a task that are asked for in one turn of the event loop. */
export class Batcher {
  private readonly open = new Map<string, Batch>();

  constructor(private readonly pool: Pool) {}

  /** `pool.worker.ts` must list the task's batch. `bytes` stands for the work. */
  async run<Input, Output>(
    task: Task<Input, Output>,
    input: Input,
    bytes: number,
  ): Promise<Output> {
    let batch = this.open.get(task.name);
    if (!batch || batch.bytes + bytes > BATCH_BYTES) {
      const inputs: Input[] = [];
      const outputs = new Promise(setImmediate).then(() => {
        if (this.open.get(task.name)?.inputs === inputs) this.open.delete(task.name);
        return this.pool.run(batchOf(task), inputs);
      });
      this.open.set(task.name, (batch = { inputs, bytes: 0, outputs }));
    }
    batch.bytes += bytes;
    const index = batch.inputs.push(input) - 1;
    return (await batch.outputs)[index] as Output;
  }
}

/** Cuts items into runs that each make about one batch. */
export async function* inBatches<Item>(
  items: Iterable<Item> | AsyncIterable<Item>,
  bytesOf: (item: Item) => number,
): AsyncGenerator<Item[], void> {
  let [run, bytes]: [Item[], number] = [[], 0];
  for await (const item of items) {
    run.push(item);
    if ((bytes += Math.max(bytesOf(item), LEAST_ITEM_BYTES)) < BATCH_BYTES) continue;
    yield run;
    [run, bytes] = [[], 0];
  }
  if (run.length > 0) yield run;
}
