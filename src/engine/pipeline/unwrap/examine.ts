import type { Piece } from '../../codecs/coder.js';
import { BLOCK_BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/recipe.js';
import type { Job } from '../job.js';
import { piecesOf } from '../plan/planned-file.js';
import { Planner } from '../plan/planner.js';
import type { Input } from '../scan/input.js';
import { ContentInput } from './content-input.js';
import type { WrappedPlan } from './preview.js';
import {
  DATA_FOLLOWS,
  NOT_WORTH_IT,
  NO_GAIN,
  TOO_MANY_CORRECTIONS,
  type Refusal,
} from './refusal.js';
import {
  describeSpanTask,
  estimateContentTask,
  scanWrappedTask,
  type SpanRecipe,
  type WrappedFile,
  type WrappedScan,
} from './tasks.js';

/** A second hash, more extents, and the headers of two frames where one would do. */
const BOOKKEEPING_BYTES = 256;
/** What is asked of a file that was judged by a sample, as a share of its size. */
const SAMPLING_MARGIN = 0.02;
/** The work stops early only for a recipe that costs this many times what it may. */
const MOST_OVERRUN = 2;

export function fileOf({ wrapper, input: { location, size } }: WrappedPlan): WrappedFile {
  return { wrapper: wrapper.name, location, size };
}

function firstPieces(content: Input, job: Job): Piece[] {
  const pieces: Piece[] = [];
  // A planner of its own, so that series are not numbered in the order in which tasks end.
  for (const piece of piecesOf(new Planner(job).planOne(content))) {
    if (piece.offset >= BLOCK_BYTES) break;
    pieces.push(piece);
  }
  return pieces;
}

/** What coding the content is expected to save, which is the most that a recipe may cost. */
export async function expectedSaving(
  plan: WrappedPlan,
  contentBytes: number,
  job: Job,
): Promise<number | Refusal> {
  const pieces = firstPieces(new ContentInput(plan.input, plan.wrapper, contentBytes), job);
  const estimate = await job.pool.run(estimateContentTask, { ...fileOf(plan), pieces });
  if ('refusal' in estimate) return estimate;
  const margin = contentBytes > BLOCK_BYTES ? SAMPLING_MARGIN : 0;
  return plan.input.size * (1 - estimate.share - margin) - BOOKKEEPING_BYTES;
}

async function describe(
  plan: WrappedPlan,
  { checkpoints }: WrappedScan,
  saving: number,
  job: Job,
): Promise<SpanRecipe[] | Refusal> {
  const tasks = checkpoints.flatMap((from, index) => {
    const to = checkpoints[index + 1];
    if (!to) return [];
    const budgetBytes = saving * Math.min(1, (MOST_OVERRUN * to.fileOffset) / plan.input.size);
    return [{ ...fileOf(plan), from, to, budgetBytes }];
  });
  const spans: SpanRecipe[] = [];
  let [costBytes, recipeBytes] = [0, 0];
  const results = mapInOrder(tasks, job.threads + 1, async (task) => ({
    ...task,
    span: await job.pool.run(describeSpanTask, task),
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

/**
 * Checks a wrapped file and, if it is to be kept exactly, works out the parts of its recipe. It is
 * refused if it is better stored whole.
 */
export async function examineWrapped(
  plan: WrappedPlan,
  exactly: boolean,
  job: Job,
): Promise<{ scan: WrappedScan; spans?: SpanRecipe[] } | Refusal> {
  const scan = await job.pool.run(scanWrappedTask, fileOf(plan));
  if ('refusal' in scan) return scan;
  if (!exactly) {
    await job.advance(plan.input.size);
    return scan.hasTail ? DATA_FOLLOWS : { scan };
  }
  const saving = await expectedSaving(plan, scan.contentBytes, job);
  if (typeof saving !== 'number') return saving;
  if (saving <= 0) return NO_GAIN;
  const spans = await describe(plan, scan, saving, job);
  return 'refusal' in spans ? spans : { scan, spans };
}
