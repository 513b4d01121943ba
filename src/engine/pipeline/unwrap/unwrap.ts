import type { Sink } from '../../codecs/coder.js';
import { cutIntoBlocks } from '../../layout/blocks.js';
import { BYTES } from '../../layout/shape.js';
import { inOrder } from '../../runtime/map-in-order.js';
import { BlockSink } from '../pack/block-coder.js';
import type { PackerSetup } from '../pack/packer.js';
import { bytesOf } from '../pack/trial.js';
import { inCodingOrder, type PlannedFile } from '../plan/planner.js';
import { InflatedInput } from './content-input.js';
import type { ContentNames } from './content-names.js';
import { examineGzip } from './examine.js';
import { isGzipPlan, previewGzip, type GzipPlan } from './preview.js';
import { storedWhole } from './refusal.js';
import type { SpanRecipe } from './tasks.js';
import { UnwrappedGzip } from './unwrapped-file.js';

const FILES_PER_THREAD = 2;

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

/** Says why a file is not kept by its content alone, where that was asked for. */
function withRemark(plan: PlannedFile, exception = 'its name has no .gz to drop'): PlannedFile {
  const reason = [`It is kept exactly, because ${exception}.`, plan.reason]
    .filter(Boolean)
    .join(' ');
  return { ...plan, reason };
}

/** The plans that take the place of these. Recipes are written as they come, so few are in memory. */
async function keepExactly(
  gzips: GzipPlan[],
  { job, planner, output, saved }: PackerSetup,
): Promise<Map<PlannedFile, PlannedFile>> {
  const replacements = new Map<PlannedFile, PlannedFile>();
  if (gzips.length === 0) return replacements;
  job.begin('unzipping', bytesOf(gzips), gzips.length);
  const sink = new BlockSink(job, output, saved);
  const verdicts = inOrder(gzips, FILES_PER_THREAD * job.threads, async (plan) => ({
    plan,
    verdict: await job.waitFor(examineGzip(plan.input, job)),
  }));
  for await (const { plan, verdict } of verdicts) {
    await job.advance(0, 1);
    if ('refusal' in verdict) {
      replacements.set(plan, storedWhole(plan, verdict));
      continue;
    }
    const gzip = new UnwrappedGzip(plan.input, verdict.scan, verdict.spans);
    await storeRecipe(gzip, verdict.spans, sink);
    const inner = planner.planOne(new InflatedInput(plan.input, verdict.scan.contentBytes));
    replacements.set(plan, { ...inner, gzip });
  }
  await sink.finish();
  return replacements;
}

/** Puts the content of each gzip file in its place among the plans, unless it is stored whole. */
export async function unwrapGzips(
  plans: PlannedFile[],
  names: ContentNames,
  setup: PackerSetup,
): Promise<PlannedFile[]> {
  const { job, planner } = setup;
  if (job.options.gzip === 'store') return plans;
  const previewed: PlannedFile[] = [];
  for (const plan of plans) {
    const preview = names.has(plan.input) ? previewGzip(plan, planner) : undefined;
    previewed.push(preview && isGzipPlan(plan) ? { ...preview, previewOf: plan.input } : plan);
    if (preview) await job.advance();
  }
  const replacements = await keepExactly(previewed.filter(isGzipPlan), setup);
  return inCodingOrder(
    previewed.map((plan) => {
      const kept = replacements.get(plan);
      const isException = kept && job.options.gzip === 'content' && !names.has(plan.input);
      return isException ? withRemark(kept, names.exceptions.get(plan.input)) : (kept ?? plan);
    }),
  );
}
