// Which streams the job will look inside, and what rebuilding them will cost.
import { groupsOf, sum } from '../../base/collections.js';
import type { CodingOptions } from '../../options.js';
import type { TrialSetup } from '../../pipeline/pack/trial.js';
import { inCodingOrder, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import type { Input } from '../../pipeline/scan/input.js';
import type { Scan } from '../../pipeline/scan/scan.js';
import { contentNames, type ContentNames } from '../../pipeline/unwrap/content-names.js';
import { expectedSaving } from '../../pipeline/unwrap/judge-stream.js';
import {
  asWrapped,
  previewContent,
  takenApart,
  type WrappedPlan,
} from '../../pipeline/unwrap/preview.js';
import { tryUnwrappingTask, type UnwrappingTrial } from '../../pipeline/unwrap/trial-task.js';
import { mapInOrder } from '../../runtime/map-in-order.js';
import { keepingOf } from '../../wrappers/registry.js';
import type { Keeping, Wrapper } from '../../wrappers/wrapper.js';
import { NO_COSTS, plus, type Costs } from './costs.js';

const TRIED_FILES = 16;
const MOST_GROUPS = 32;
/** To list the members of a tar in a stream, all before them is unwrapped. All streams share this much. */
const LISTED_BYTES = 256 * 1024 * 1024;
const LEAST_REACH_BYTES = 2 * 1024 * 1024;

/** `input` is absent for a stream inside a file. */
export type KeepingOfFile = (wrapper: Wrapper, input?: Input) => Keeping;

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
  /** The plans, with each stream as a file of its own: its content, unless it will stay as it is. */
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
  return (wrapper, input) => {
    const asked = keepingOf(wrapper, options);
    return asked === 'content' && (!input || (names && !names.has(input))) ? 'exact' : asked;
  };
}

function candidateOf(
  plan: WrappedPlan,
  exact: boolean,
  content: PlannedFile | undefined,
): Candidate | undefined {
  if (!content) return undefined;
  try {
    const [{ wrapper }, file, { size }] = [plan.stream, plan.input.probe(), content.input];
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
  const task = {
    stream: plan.stream.address(),
    likelyContentBytes: content.input.size,
    withRecipe: exact,
  };
  const trial = await job.pool.run(tryUnwrappingTask, task);
  if ('refusal' in trial) return undefined;
  if (!exact) return { ...trial, unwrapped: !trial.hasTail };
  const saving = await expectedSaving(
    plan.stream,
    { ...content, input: { size: trial.contentBytes } },
    job,
  );
  return { ...trial, unwrapped: typeof saving === 'number' && trial.recipeBytes < saving };
}

/** Tries some of the streams as the job would, and lets them speak for the rest. */
export async function predictUnwrapping(
  found: PlannedFile[],
  setup: TrialSetup,
  keepingFor: KeepingOfFile,
): Promise<UnwrappingPrediction> {
  const { job, planner } = setup;
  const plans: PlannedFile[] = [];
  const wrapped: [WrappedPlan, Keeping][] = [];
  for (const plan of found) {
    const whole = asWrapped(plan, planner);
    if (whole) wrapped.push([whole, keepingFor(whole.stream.wrapper, plan.input)]);
    const { rest, streams } =
      whole || !plan.hasMembers
        ? { rest: plan, streams: [] }
        : takenApart(plan, planner, (wrapper) => keepingFor(wrapper) !== 'store');
    plans.push(rest);
    for (const stream of streams) {
      plans.push(stream);
      wrapped.push([stream, 'exact']);
    }
    await job.advance();
  }

  const reachBytes = Math.max(LEAST_REACH_BYTES, LISTED_BYTES / wrapped.length);
  const preview = (plan: WrappedPlan, size?: number): PlannedFile | undefined =>
    previewContent(plan, planner, { reachBytes, layout: planner.layoutOf(plan.input) }, size);
  const candidates: Candidate[] = [];
  for (const [plan, keeping] of wrapped) {
    const candidate = keeping !== 'store' && candidateOf(plan, keeping === 'exact', preview(plan));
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
    tried.content = preview(tried.plan, trial.contentBytes) ?? tried.content;
    for (const { plan, content } of members) contents.set(plan.input, content);
  }
  return {
    plans: inCodingOrder(plans.map((plan) => contents.get(plan.input) ?? plan)),
    costs,
    sampled,
  };
}
