import { copyBytes, memoryHash } from '../../base/bytes.js';
import type { Coder, FrameOutput, Piece } from '../../codecs/coder.js';
import type { FileTally } from '../../codecs/file-tally.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';

/** At most this many actions are held back for the next block. */
const MOST_WAITING_ACTIONS = 4096;

/**
 * One step in the writing of an archive: a block to code, an action to take between two frames, or
 * the taking back of all frames from the one that a function names.
 */
export type WriteStep<Block> =
  { block: Block } | { action: () => void } | { rewindTo: () => number };

/** A block or a rewind, and the actions that go before it. */
interface Stage<Block> {
  actions: (() => void)[];
  block?: Block;
  rewindTo?: () => number;
}

export function stepsOfBlocks<Block>(blocks: Block[]): WriteStep<Block>[] {
  return blocks.map((block) => ({ block }));
}

/** The steps of a short file whose bytes are in hand. */
export function stepsOfBytes<Block>(
  coder: Coder<Block>,
  file: FileTally,
  pieces: (Piece & { bytes: Uint8Array })[],
): WriteStep<Block>[] {
  const sink = coder.open(file);
  for (const piece of pieces) copyBytes(piece.bytes, sink.reserve(piece));
  const blocks = [...sink.start(), ...pieces.flatMap(({ bytes }) => sink.take(memoryHash(bytes)))];
  return stepsOfBlocks([...blocks, ...sink.keep()]);
}

async function* stagesOf<Block>(
  coder: Coder<Block>,
  steps: AsyncIterable<WriteStep<Block>[]>,
): AsyncGenerator<Stage<Block>, void> {
  const actions: (() => void)[] = [];
  for await (const some of steps) {
    for (const step of some) {
      if ('action' in step) actions.push(step.action);
      else yield { ...step, actions: actions.splice(0) };
    }
    if (actions.length >= MOST_WAITING_ACTIONS) yield { actions: actions.splice(0) };
  }
  for (const block of coder.flush()) yield { block, actions: actions.splice(0) };
  yield { actions };
}

/** Codes many blocks at once, and does all else in the order of the steps, whatever the thread count. */
export async function codeInOrder<Block>(
  coder: Coder<Block>,
  steps: AsyncIterable<WriteStep<Block>[]>,
  output: FrameOutput,
  job: Job,
): Promise<void> {
  const stages = stagesOf(coder, steps);
  let isDone = false;
  // A block that follows a rewind must not be encoded before it, as it might refer to what goes.
  async function* upToRewind(): AsyncGenerator<Stage<Block>, void> {
    for (let next = await stages.next(); !next.done; next = await stages.next()) {
      yield next.value;
      if (next.value.rewindTo) return;
    }
    isDone = true;
  }
  const encode = async (stage: Stage<Block>): Promise<[Stage<Block>, unknown]> => [
    stage,
    stage.block && (await coder.encode(stage.block)),
  ];
  const width = (): number => coder.width;
  try {
    while (!isDone) {
      for await (const [stage, coded] of mapInOrder(upToRewind(), width, encode)) {
        for (const action of stage.actions) action();
        if (stage.block) coder.append(stage.block, coded);
        if (stage.rewindTo) {
          await output.rewind?.(stage.rewindTo());
          coder.forgetFrom?.(stage.rewindTo());
        }
        await output.catchUp?.();
        await job.advance();
      }
    }
  } finally {
    await stages.return();
  }
}
