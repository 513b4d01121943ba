// Which wrapped files the job will look inside, and what rebuilding them will cost.
import { groupsOf, sum } from '../../base/collections.js';
import type { CodingOptions } from '../../options.js';
import type { TrialSetup } from '../../pipeline/pack/trial.js';
import { inCodingOrder, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import type { Input } from '../../pipeline/scan/input.js';
import type { Scan } from '../../pipeline/scan/scan.js';
import { ContentInput } from '../../pipeline/unwrap/content-input.js';
import { contentNames, type ContentNames } from '../../pipeline/unwrap/content-names.js';
import { expectedSaving, fileOf } from '../../pipeline/unwrap/examine.js';
import { asWrapped, previewContent, type WrappedPlan } from '../../pipeline/unwrap/preview.js';
import { tryUnwrappingTask, type UnwrappingTrial } from '../../pipeline/unwrap/trial-task.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { keepingOf } from '../../wrappers/registry.js';
import type { Keeping } from '../../wrappers/wrapper.js';
import { NO_COSTS, plus, type Costs } from './costs.js';

const TRIED_FILES = 16;
const MOST_GROUPS = 32;

export type KeepingOfFile = (plan: WrappedPlan) => Keeping;

interface Candidate {
  plan: WrappedPlan;
  /** It is to be rebuilt, and not kept by its content alone. */
  exact: boolean;
  content: PlannedFile;
  /** Files with the same signature are likely to share a fate. */
  signature: string;
}

/** A file that is tried, and the like files that it stands for, itself among them. */
interface Sample {
  tried: Candidate;
  members: Candidate[];
}

export interface UnwrappingPrediction {
  /** The plans, with the content of each wrapped file in its place unless it will be stored whole. */
  plans: PlannedFile[];
  /** Reading the files through, and their recipes. */
  costs: Costs;
  /** Some file was judged by another, or by a part of itself. */
  sampled: boolean;
}

const sizeOf = ({ plan }: Candidate): number => plan.input.size;

/** How each wrapped file is to be kept. Where only content is asked for, some are excepted. */
export function keepings(found: Scan, options: CodingOptions): KeepingOfFile {
  let names: ContentNames | undefined;
  try {
    names = contentNames(found, options);
  } catch {
    // The job will refuse these names.
  }
  return ({ wrapper, input }) => {
    const asked = keepingOf(wrapper, options);
    return asked === 'content' && names && !names.has(input) ? 'exact' : asked;
  };
}

function candidateOf(
  plan: WrappedPlan,
  exact: boolean,
  { planner }: TrialSetup,
): Candidate | undefined {
  const content = previewContent(plan, planner);
  if (!content) return undefined;
  try {
    const [{ wrapper }, file, { size }] = [plan, plan.input.probe(), content.input];
    const stated = wrapper.statedSize(file, size);
    const endFits = stated.isSure || stated.bytes === size;
    const marks = [wrapper.name, wrapper.writerSignature(file), exact, content.format, endFits];
    return { plan, exact, content, signature: marks.join() };
  } catch {
    return undefined;
  }
}

/** Cuts like files into runs of about equal bytes. The file at each run's middle byte is tried. */
function samplesOf(candidates: Candidate[]): Sample[] {
  const runBytes = candidates.length > TRIED_FILES ? sum(candidates, sizeOf) / TRIED_FILES : 0;
  const groups = groupsOf(candidates, ({ signature }) => signature).sort(
    (a, b) => sum(b, sizeOf) - sum(a, sizeOf),
  );
  return [...groups.slice(0, MOST_GROUPS), groups.slice(MOST_GROUPS).flat()].flatMap((group) => {
    let passed = 0;
    const runs = groupsOf(group, (candidate) => {
      const middle = (passed += sizeOf(candidate)) - sizeOf(candidate) / 2;
      return runBytes > 0 ? Math.floor(middle / runBytes) : candidate;
    });
    return runs.flatMap((members) => {
      let left = sum(members, sizeOf) / 2;
      const tried = members.find((candidate) => (left -= sizeOf(candidate)) <= 0);
      return tried ? [{ tried, members }] : [];
    });
  });
}

/** What the job would make of one file: undefined if it is broken, and stored whole at once. */
async function tryFile(
  { plan, exact, content }: Candidate,
  { job }: TrialSetup,
): Promise<(UnwrappingTrial & { unwrapped: boolean }) | undefined> {
  const task = { ...fileOf(plan), likelyContentBytes: content.input.size, withRecipe: exact };
  const trial = await job.pool.run(tryUnwrappingTask, task);
  if ('refusal' in trial) return undefined;
  if (!exact) return { ...trial, unwrapped: !trial.hasTail };
  const saving = await expectedSaving(plan, trial.contentBytes, job);
  return { ...trial, unwrapped: typeof saving === 'number' && trial.recipeBytes < saving };
}

/** Tries some of the wrapped files as the job would, and lets them speak for the rest. */
export async function predictUnwrapping(
  plans: PlannedFile[],
  setup: TrialSetup,
  keepingFor: KeepingOfFile,
): Promise<UnwrappingPrediction> {
  const { job, planner } = setup;
  const candidates: Candidate[] = [];
  for (const plan of plans.flatMap((one) => asWrapped(one) ?? [])) {
    const keeping = keepingFor(plan);
    const candidate = keeping !== 'store' && candidateOf(plan, keeping === 'exact', setup);
    if (candidate) candidates.push(candidate);
    await job.advance();
  }

  const contents = new Map<Input, PlannedFile>();
  let [costs, sampled] = [NO_COSTS, false];
  const verdicts = mapInOrder(samplesOf(candidates), job.threads, async (sample) => ({
    ...sample,
    trial: await job.waitFor(tryFile(sample.tried, setup)),
  }));
  for await (const { tried, members, trial } of verdicts) {
    sampled ||= members.length > 1 || trial?.readWhole === false;
    if (!trial) continue;
    const { unwrapped, scanMs, recipeBytes, encodeMs, recoveryMs } = trial;
    const work = {
      archiveBytes: unwrapped ? recipeBytes : 0,
      packMs: (scanMs + (unwrapped ? encodeMs + recoveryMs : 0)) / job.threads,
      restoreMs: unwrapped ? recoveryMs / job.threads : 0,
    };
    costs = plus(costs, work, sum(members, sizeOf) / sizeOf(tried));
    if (!unwrapped) continue;
    tried.content = planner.planOne(
      new ContentInput(tried.plan.input, tried.plan.wrapper, trial.contentBytes),
    );
    for (const { plan, content } of members) contents.set(plan.input, content);
  }
  return {
    plans: inCodingOrder(plans.map((plan) => contents.get(plan.input) ?? plan)),
    costs,
    sampled,
  };
}
