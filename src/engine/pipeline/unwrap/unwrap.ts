import type { Coder, Piece } from '../../codecs/coder.js';
import { cutIntoBlocks } from '../../layout/blocks.js';
import { BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { keepingOf } from '../../wrappers/registry.js';
import { BlockCoder } from '../pack/block-coder.js';
import { codeInOrder, stepsOfBytes, type WriteStep } from '../pack/code-in-order.js';
import type { PackerSetup } from '../pack/packer.js';
import { bytesOf, inCodingOrder, type PlannedFile } from '../plan/planned-file.js';
import type { Input } from '../scan/input.js';
import { ContentInput } from './content-input.js';
import type { ContentNames } from './content-names.js';
import { examineWrapped } from './examine.js';
import { asWrapped } from './preview.js';
import { storedWhole } from './refusal.js';
import type { SpanRecipe } from './tasks.js';
import { UnwrappedFile } from './unwrapped-file.js';

const FILES_PER_THREAD = 2;

function recipePieces(spans: SpanRecipe[]): (Piece & { bytes: Uint8Array })[] {
  const recipe = Buffer.concat(spans.map((span) => span.recipe));
  return Array.from(
    cutIntoBlocks({ offset: 0, length: recipe.length, shape: BYTES }),
    (region) => ({
      ...region,
      mode: 'zstd',
      group: 'recipes',
      bytes: recipe.subarray(region.offset, region.offset + region.length),
    }),
  );
}

/** Says why a file is not kept by its content alone, where that was asked for. */
function withRemark(plan: PlannedFile, exception = 'its name has no ending to drop'): PlannedFile {
  const reason = [`It is kept exactly, because ${exception}.`, plan.reason]
    .filter(Boolean)
    .join(' ');
  return { ...plan, reason };
}

/** Puts the content of each wrapped file in its place among the plans, unless it is stored whole. */
export async function unwrapFiles(
  plans: PlannedFile[],
  names: ContentNames,
  { job, planner, output, saved }: PackerSetup,
): Promise<PlannedFile[]> {
  const wrapped = plans
    .flatMap((plan) => asWrapped(plan) ?? [])
    .filter(({ wrapper }) => keepingOf(wrapper, job.options) !== 'store');
  if (wrapped.length === 0) return plans;
  // Even a small file may hold gigabytes.
  job.pool.start();
  job.begin('unzipping', bytesOf(wrapped), wrapped.length);
  const replacements = new Map<Input, PlannedFile>();
  const coder: Coder = new BlockCoder(job, output, saved);

  // Recipes are written as they come, so that few are in memory.
  async function* recipes(): AsyncGenerator<WriteStep<unknown>[]> {
    const verdicts = mapInOrder(wrapped, FILES_PER_THREAD * job.threads, async (plan) => ({
      plan,
      verdict: await job.waitFor(examineWrapped(plan, !names.has(plan.input), job)),
    }));
    for await (const { plan, verdict } of verdicts) {
      const { input, wrapper } = plan;
      let replacement: PlannedFile;
      if ('refusal' in verdict) replacement = storedWhole(plan, wrapper, verdict);
      else {
        const { scan, spans } = verdict;
        const unwrapped = new UnwrappedFile(wrapper, input, scan, spans);
        if (spans) yield stepsOfBytes(coder, unwrapped, recipePieces(spans));
        const content = new ContentInput(input, wrapper, scan.contentBytes);
        replacement = { ...planner.planOne(content), unwrapped };
      }
      const isException = keepingOf(wrapper, job.options) === 'content' && !names.has(input);
      replacements.set(
        input,
        isException ? withRemark(replacement, names.exceptions.get(input)) : replacement,
      );
      await job.advance(0, 1);
    }
  }
  await codeInOrder(coder, recipes(), output, job);
  return inCodingOrder(plans.map((plan) => replacements.get(plan.input) ?? plan));
}
