// Times each codec that has kernels, on the CPU and on each card, and compares their bytes.
import { copyBytes } from '../../base/bytes.js';
import type { Place } from '../../codecs/gpu-codec.js';
import { firstEncoder } from '../../codecs/select.js';
import type { FrameNode } from '../../frames/node.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import type { DeviceSpeed } from '../../reports.js';
import type { Runtime } from '../../runtime/runtime.js';
import type { Task } from '../../runtime/task.js';
import { recordingBlock, volumeBlock } from '../../samples/blocks.js';
import { stageTrialTask, trialDecodeTask, trialEncodeTask, type Trial } from './benchmark-tasks.js';
import { BlockQueue, type Staged } from './block-queue.js';
import type { Card } from './card.js';
import type { Cards } from './cards.js';
import { stageBlockTask } from './stage-tasks.js';

const SAMPLES = { waveform: recordingBlock, volume: volumeBlock, gpx: recordingBlock };
/** Each figure is taken over at least this long, after one round to warm up. */
const TIMED_MS = 1000;

function trialOf(mode: keyof typeof SAMPLES, blockBytes: number, { shared }: Runtime): Trial {
  const share = (bytes: Uint8Array): Uint8Array => {
    const copy = shared.take(bytes.length);
    copyBytes(bytes, copy);
    return copy;
  };
  const shareTree = (node: FrameNode): FrameNode => ({
    ...node,
    body: share(node.body),
    inputs: node.inputs.map(shareTree),
  });
  const { bytes, shape } = SAMPLES[mode](blockBytes);
  const block = { bytes: share(bytes), shape, cuts: [bytes.length] };
  return { block, mode, root: shareTree(firstEncoder(block, mode).encode(block, {}).root) };
}

/** Without a card, it times all the threads. With one, they only stage and finish its work. */
async function speedOf(
  trial: Trial,
  card: Card | undefined,
  runtime: Runtime,
): Promise<Omit<DeviceSpeed, 'device'>> {
  const { pool, threads } = runtime;
  const { block, mode, root } = trial;
  const queue = new BlockQueue<Card>(threads, true);
  if (card) queue.add(card);
  let agrees = true;

  async function rate<Help extends Staged>(
    task: Task<Trial & { fromGpu?: Help }, boolean>,
    stage: (space: Place) => Promise<Help | undefined>,
  ): Promise<number> {
    let [blocks, until] = [0, 0];
    const codeOne = (): Promise<boolean> =>
      queue.run<Help, boolean>({
        stage,
        run: async (help) =>
          !help === !card && pool.run(task, { ...trial, fromGpu: help?.staged }).catch(() => false),
      });
    const keepCoding = async (): Promise<void> => {
      do {
        if (!(await codeOne())) agrees = false;
        blocks++;
        await runtime.advance();
      } while (agrees && performance.now() < until);
    };
    const round = (): Promise<unknown> =>
      runtime.waitFor(Promise.all(Array.from({ length: card?.capacity ?? threads }, keepCoding)));
    await round();
    const started = performance.now();
    [blocks, until] = [0, started + TIMED_MS];
    await round();
    return (1000 * blocks * block.bytes.length) / (performance.now() - started);
  }

  const encodeBytesPerSecond = await rate(trialEncodeTask, (space) =>
    pool.run(stageBlockTask, { block, mode, options: {}, space }),
  );
  const recoverBytesPerSecond = await rate(trialDecodeTask, (space) =>
    pool.run(stageTrialTask, { root, space }),
  );
  return agrees
    ? { mode, encodeBytesPerSecond, recoverBytesPerSecond, agrees }
    : { mode, encodeBytesPerSecond: null, recoverBytesPerSecond: null, agrees };
}

export async function benchmarkDevices(cards: Cards, runtime: Runtime): Promise<DeviceSpeed[]> {
  // An emulated card would take minutes over full blocks.
  const blockBytes = Number(process.env.COLDFRAME_BENCHMARK_BYTES ?? BLOCK_BYTES);
  runtime.pool.start();
  const devices = [undefined, ...cards.usable];
  const modes = Object.keys(SAMPLES) as (keyof typeof SAMPLES)[];
  runtime.begin('comparing', modes.length * devices.length * blockBytes);
  const speeds: DeviceSpeed[] = [];
  for (const mode of modes) {
    const trial = trialOf(mode, blockBytes, runtime);
    for (const card of devices) {
      const device = card ? cards.nameOf(card) : 'CPU';
      speeds.push({ device, ...(await speedOf(trial, card, runtime)) });
      await runtime.advance(blockBytes);
    }
  }
  return speeds;
}
