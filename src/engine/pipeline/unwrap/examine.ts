import { BLOCK_BYTES } from '../../layout/shape.js';
import { inOrder } from '../../runtime/map-in-order.js';
import { MAX_RECIPE_BYTES } from '../../wrappers/gzip/recipe.js';
import type { Job } from '../job.js';
import { Planner, piecesOf, type PlannedPiece } from '../plan/planner.js';
import type { DiskInput, Input } from '../scan/input.js';
import { InflatedInput } from './content-input.js';
import { NOT_WORTH_IT, NO_GAIN, TOO_MANY_CORRECTIONS, type Refusal } from './refusal.js';
import type { GzipFile, GzipScan, SpanRecipe } from './tasks.js';

/** A second hash, more extents, and the headers of two frames where one would do. */
const BOOKKEEPING_BYTES = 256;
/** What is asked of a file that was judged by a sample, as a share of its size. */
const SAMPLING_MARGIN = 0.02;
/** The work stops early only for a recipe that costs this many times what it may. */
const PATIENCE = 2;

export function fileOf({ location, size }: DiskInput): GzipFile {
  return { location, size };
}

function firstPieces(content: Input, job: Job): PlannedPiece[] {
  const pieces: PlannedPiece[] = [];
  // A planner of its own, so that series are not numbered in the order in which tasks end.
  for (const piece of piecesOf(new Planner(job).planOne(content))) {
    if (piece.offset >= BLOCK_BYTES) break;
    pieces.push(piece);
  }
  return pieces;
}

/** What coding the content is expected to save, which is the most that a recipe may cost. */
export async function expectedSaving(
  file: DiskInput,
  contentBytes: number,
  job: Job,
): Promise<number | Refusal> {
  const pieces = firstPieces(new InflatedInput(file, contentBytes), job);
  const estimate = await job.pool.run('estimateContent', { ...fileOf(file), pieces });
  if ('refusal' in estimate) return estimate;
  const margin = contentBytes > BLOCK_BYTES ? SAMPLING_MARGIN : 0;
  return file.size * (1 - estimate.share - margin) - BOOKKEEPING_BYTES;
}

async function describe(
  file: DiskInput,
  { checkpoints }: GzipScan,
  saving: number,
  job: Job,
): Promise<SpanRecipe[] | Refusal> {
  const tasks = checkpoints.flatMap((from, index) => {
    const to = checkpoints[index + 1];
    if (!to) return [];
    const budgetBytes = saving * Math.min(1, (PATIENCE * to.fileOffset) / file.size);
    return [{ ...fileOf(file), from, to, budgetBytes }];
  });
  const spans: SpanRecipe[] = [];
  let [costBytes, recipeBytes] = [0, 0];
  const results = inOrder(tasks, job.threads + 1, async (task) => ({
    ...task,
    span: await job.pool.run('describeSpan', task),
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

/** Checks a gzip file and works out the parts of its recipe, unless it is better stored whole. */
export async function examineGzip(
  file: DiskInput,
  job: Job,
): Promise<{ scan: GzipScan; spans: SpanRecipe[] } | Refusal> {
  const scan = await job.pool.run('scanGzip', fileOf(file));
  if ('refusal' in scan) return scan;
  const saving = await expectedSaving(file, scan.contentBytes, job);
  if (typeof saving !== 'number') return saving;
  if (saving <= 0) return NO_GAIN;
  const spans = await describe(file, scan, saving, job);
  return 'refusal' in spans ? spans : { scan, spans };
}
