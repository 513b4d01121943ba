import { parentPort, workerData } from 'node:worker_threads';
import { BlockBuilder } from './block-builder.js';
import type { BuilderSetup, BuilderTask } from './builder-threads.js';

const { collection, blockBytes, nextTurn } = workerData as BuilderSetup;

function inTurn<T>(turn: number, work: () => T): T {
  for (let next; (next = Atomics.load(nextTurn, 0)) !== turn;) Atomics.wait(nextTurn, 0, next);
  const result = work();
  Atomics.store(nextTurn, 0, turn + 1);
  Atomics.notify(nextTurn, 0);
  return result;
}

const builder = new BlockBuilder(collection, blockBytes, inTurn);

parentPort?.on('message', (task: BuilderTask) => {
  parentPort?.postMessage('bytes' in task ? builder.code(task) : builder.relearn(task.turn));
});
