import { copyBytes, memoryHash } from '../../base/bytes.js';
import type { Coder, FrameOutput, Piece } from '../../codecs/coder.js';
import type { FileLedger } from '../../codecs/ledger.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import type { Job } from '../job.js';

/** So many actions are held back for the next block at most. */
const MOST_WAITING_ACTIONS = 4096;

/**
 * One step in the writing of an archive: a block to code, an action to take between two frames, or
 * the taking back of all frames from the one that a function names.
 */
export type Turn<Block> = { block: Block } | { action: () => void } | { rewindTo: () => number };

/** A block or a rewind, and the actions that go before it. */
interface Stage<Block> {
  actions: (() => void)[];
  block?: Block;
  rewindTo?: () => number;
}

export function turnsOfBlocks<Block>(blocks: Block[]): Turn<Block>[] {
  return blocks.map((block) => ({ block }));
}

/** The turns of a short file whose bytes are in hand. */
export function turnsOfBytes<Block>(
  coder: Coder<Block>,
  file: FileLedger,
  pieces: (Piece & { bytes: Uint8Array })[],
): Turn<Block>[] {
  const intake = coder.open(file);
  for (const piece of pieces) copyBytes(piece.bytes, intake.reserve(piece));
  const blocks = [
    ...intake.start(),
    ...pieces.flatMap(({ bytes }) => intake.take(memoryHash(bytes))),
  ];
  return turnsOfBlocks([...blocks, ...intake.keep()]);
}

async function* stagesOf<Block>(
  coder: Coder<Block>,
  turns: AsyncIterable<Turn<Block>[]>,
): AsyncGenerator<Stage<Block>, void> {
  const actions: (() => void)[] = [];
  for await (const some of turns) {
    for (const turn of some) {
      if ('action' in turn) actions.push(turn.action);
      else yield { ...turn, actions: actions.splice(0) };
    }
    if (actions.length >= MOST_WAITING_ACTIONS) yield { actions: actions.splice(0) };
  }
  for (const block of coder.flush()) yield { block, actions: actions.splice(0) };
  yield { actions };
}

/** Codes many blocks at once, and does all else in the order of the turns, whatever the thread count. */
export async function codeInOrder<Block>(
  coder: Coder<Block>,
  turns: AsyncIterable<Turn<Block>[]>,
  output: FrameOutput,
  job: Job,
): Promise<void> {
  const stages = stagesOf(coder, turns);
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
  try {
    while (!isDone) {
      for await (const [stage, coded] of mapInOrder(upToRewind(), coder.width, encode)) {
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
