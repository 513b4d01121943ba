// The steps by which one stream is judged and described.
import type { Piece } from '../../codecs/coder.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import type { Job } from '../job.js';
import { piecesOf, type Cuttable } from '../plan/planned-file.js';
import { NOT_WORTH_IT, TOO_MANY_CORRECTIONS, type Refusal } from './refusal.js';
import type { Stream } from './stream.js';
import {
  describeSpanTask,
  estimateContentTask,
  type SpanRecipe,
  type WrappedScan,
} from './tasks.js';

/** A second hash, more extents, and the headers of two frames where one would do. */
const BOOKKEEPING_BYTES = 256;
/** What is asked of a stream that was judged by a sample, as a share of its size. */
const SAMPLING_MARGIN = 0.02;
/** The work stops early only for a recipe that costs this many times what it may. */
const MOST_OVERRUN = 2;

function firstPieces(content: Cuttable): Piece[] {
  const pieces: Piece[] = [];
  let bytes = 0;
  for (const piece of piecesOf(content)) {
    if (bytes >= BLOCK_BYTES) break;
    bytes += piece.shape.kind === 'chunks' ? piece.shape.contentBytes : piece.length;
    pieces.push(piece);
  }
  return pieces;
}

/** What coding the content is expected to save, which is the most that a recipe may cost. */
export async function expectedSaving(
  stream: Stream,
  content: Cuttable,
  job: Job,
): Promise<number | Refusal> {
  const task = { stream: stream.address(), pieces: firstPieces(content) };
  const estimate = await job.batcher.run(estimateContentTask, task, stream.length);
  if ('refusal' in estimate) return estimate;
  const margin = content.input.size > BLOCK_BYTES ? SAMPLING_MARGIN : 0;
  return stream.length * (1 - estimate.share - margin) - BOOKKEEPING_BYTES;
}

/** The parts of a stream's recipe, unless they cost more than `saving`. */
export async function describe(
  stream: Stream,
  { checkpoints }: WrappedScan,
  saving: number,
  job: Job,
): Promise<SpanRecipe[] | Refusal> {
  const tasks = checkpoints.flatMap((from, index) => {
    const to = checkpoints[index + 1];
    if (!to) return [];
    const budgetBytes = saving * Math.min(1, (MOST_OVERRUN * to.fileOffset) / stream.length);
    return [{ stream: stream.address(from.fileOffset), from, to, budgetBytes }];
  });
  const spans: SpanRecipe[] = [];
  let [costBytes, recipeBytes] = [0, 0];
  const results = mapInOrder(tasks, job.threads + 1, async (task) => ({
    ...task,
    span: await job.batcher.run(describeSpanTask, task, task.to.fileOffset - task.from.fileOffset),
  }));
  for await (const { span, from, to, budgetBytes } of results) {
    if ('refusal' in span) return span;
    if ((costBytes += span.costBytes) > budgetBytes) return NOT_WORTH_IT;
    if ((recipeBytes += span.recipe.length) > MAX_RECIPE_BYTES) return TOO_MANY_CORRECTIONS;
    spans.push(span);
    await job.advance(to.fileOffset - from.fileOffset);
  }
  return spans;
}
