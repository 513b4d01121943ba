import { cutIntoBlocks } from '../layout/blocks.js';
import { BYTES } from '../layout/shape.js';
import { BlockSink } from './block-sink.js';
import { examineGzip } from './gzip-examine.js';
import { InflatedInput } from './gzip-input.js';
import { UnwrappedGzip } from './gzip-ledger.js';
import type { ContentNames } from './gzip-names.js';
import { storedWhole } from './gzip-refusal.js';
import type { SpanRecipe } from './gzip-tasks.js';
import { inOrder } from './in-order.js';
import { DiskInput } from './input.js';
import type { PackerSetup } from './packer.js';
import { inCodingOrder, type PlannedFile } from './plan.js';
import type { Sink } from './sink.js';

const FILES_PER_THREAD = 2;

type GzipPlan = PlannedFile & { input: DiskInput };

export function isGzipPlan(plan: PlannedFile): plan is GzipPlan {
  return plan.format === 'gzip' && plan.input instanceof DiskInput;
}

async function storeRecipe(file: UnwrappedGzip, spans: SpanRecipe[], sink: Sink): Promise<void> {
  const recipe = Buffer.concat(spans.map((span) => span.recipe));
  for (const { offset, length } of cutIntoBlocks({
    offset: 0,
    length: recipe.length,
    shape: BYTES,
  })) {
    const bytes = recipe.subarray(offset, offset + length);
    await sink.take({ file, offset, bytes, shape: BYTES, mode: 'zstd', group: 'recipes' });
  }
}

/**
 * Puts the content of each gzip file in its place among the plans, unless it is better stored whole.
 * Recipes are written as they come, so that memory holds only a few.
 */
export async function unwrapGzips(
  plans: PlannedFile[],
  names: ContentNames,
  { job, planner, output, saved }: PackerSetup,
): Promise<PlannedFile[]> {
  const gzips = job.options.gzip === 'store' ? [] : plans.filter(isGzipPlan);
  if (gzips.length === 0) return plans;
  job.begin(
    'unzipping',
    gzips.reduce((sum, { input }) => sum + input.size, 0),
    gzips.length,
  );

  const sink = new BlockSink(job, output, saved);
  const replacements = new Map<PlannedFile, PlannedFile>();
  const verdicts = inOrder(gzips, FILES_PER_THREAD * job.threads, async (plan) => ({
    plan,
    verdict: await job.waitFor(examineGzip(plan.input, names.has(plan.input), job)),
  }));
  for await (const { plan, verdict } of verdicts) {
    await job.advance(0, 1);
    if ('refusal' in verdict) {
      replacements.set(plan, storedWhole(plan, verdict));
      continue;
    }
    const { scan, spans, remark } = verdict;
    const gzip = new UnwrappedGzip(plan.input, verdict);
    if (spans) await storeRecipe(gzip, spans, sink);
    const inner = planner.planOne(new InflatedInput(plan.input, scan.contentBytes));
    replacements.set(plan, {
      ...inner,
      gzip,
      reason: [remark, inner.reason].filter(Boolean).join(' ') || undefined,
    });
  }
  await sink.finish();
  return inCodingOrder(plans.map((plan) => replacements.get(plan) ?? plan));
}
