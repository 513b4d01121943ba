import type { Coder, Piece } from '../../codecs/coder.js';
import { cutIntoBlocks } from '../../layout/blocks.js';
import { BYTES } from '../../layout/shape.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { keepingOf, wrapperOfFormat } from '../../wrappers/registry.js';
import type { Keeping } from '../../wrappers/wrapper.js';
import type { Job } from '../job.js';
import { BlockCoder } from '../pack/block-coder.js';
import { codeInOrder, stepsOfBytes, type WriteStep } from '../pack/code-in-order.js';
import type { PackerSetup } from '../pack/packer.js';
import { bytesOf, inCodingOrder, type PlannedFile } from '../plan/planned-file.js';
import { DiskInput, type Input } from '../scan/input.js';
import type { ContentNames } from './content-names.js';
import { storedWhole } from './refusal.js';
import { unwrapFile, type UnwrapOrder } from './unwrap-file.js';

const FILES_PER_THREAD = 2;

function recipePieces(recipe: Uint8Array): (Piece & { bytes: Uint8Array })[] {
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

/** How a file is to be kept, if it is a wrapped one. */
function keepingAsked({ format }: PlannedFile, job: Job): Keeping | undefined {
  const wrapper = wrapperOfFormat(format);
  return wrapper && keepingOf(wrapper, job.options);
}

/** Looks inside wrapped files and containers, and puts what is to be packed in their places among the plans. */
export async function unwrapFiles(
  plans: PlannedFile[],
  names: ContentNames,
  { job, planner, output, saved }: PackerSetup,
): Promise<PlannedFile[]> {
  const shut = plans.filter(
    (plan): plan is UnwrapOrder['plan'] =>
      plan.hasMembers === true &&
      plan.input instanceof DiskInput &&
      keepingAsked(plan, job) !== 'store',
  );
  if (shut.length === 0) return plans;
  const [totalBytes, filesAtOnce] = [bytesOf(shut), FILES_PER_THREAD * job.threads];
  job.begin('unzipping', totalBytes, shut.length);
  const replacements = new Map<Input, PlannedFile>();
  const coder: Coder = new BlockCoder(job, output, saved);

  // Recipes are written as they come, so that few are in memory.
  async function* recipes(): AsyncGenerator<WriteStep<unknown>[]> {
    const verdicts = mapInOrder(shut, filesAtOnce, async (plan) => {
      // A file that is most of the work must keep all threads busy by itself.
      const width = 1 + Math.ceil((filesAtOnce * plan.input.size) / totalBytes);
      const order = { plan, exactly: !names.has(plan.input), width };
      return { plan, verdict: await job.waitFor(unwrapFile(order, planner, job)) };
    });
    for await (const { plan, verdict } of verdicts) {
      const { input } = plan;
      for (const { unwrapped, bytes, extents } of 'refusal' in verdict ? [] : verdict.recipes)
        yield stepsOfBytes(coder, unwrapped.tallyOf(extents), recipePieces(bytes));
      const replacement = 'refusal' in verdict ? storedWhole(plan, verdict) : verdict.plan();
      const isException = keepingAsked(plan, job) === 'content' && !names.has(input);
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
