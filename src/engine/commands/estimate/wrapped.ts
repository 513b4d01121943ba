// Which gzip files the job will look inside, and what rebuilding them will cost.
import { groupsOf } from '../../base/collections.js';
import type { CodingOptions } from '../../options.js';
import type { Job } from '../../pipeline/job.js';
import type { TrialSetup } from '../../pipeline/pack/trial.js';
import { inCodingOrder, type PlannedFile } from '../../pipeline/plan/planner.js';
import type { Input } from '../../pipeline/scan/input.js';
import type { Scan } from '../../pipeline/scan/scan.js';
import { InflatedInput } from '../../pipeline/unwrap/content-input.js';
import { contentNames } from '../../pipeline/unwrap/content-names.js';
import { expectedSaving, fileOf } from '../../pipeline/unwrap/examine.js';
import {
  isGzipPlan,
  previewGzip,
  trailerFits,
  type GzipPlan,
} from '../../pipeline/unwrap/preview.js';
import type { GzipTrial } from '../../pipeline/unwrap/trial-task.js';
import { inOrder } from '../../runtime/map-in-order.js';
import { NO_COSTS, plus, sum, type Costs } from './costs.js';

const TRIED_FILES = 16;
const MOST_GROUPS = 32;
/** A header's flags, and the marks of level and system: with them compressors tell themselves apart. */
const SIGNATURE_AT = [3, 8, 9];

export type GzipChoice = NonNullable<CodingOptions['gzip']>;

interface Candidate {
  plan: GzipPlan;
  /** It is to be rebuilt, and not kept by its content alone. */
  exact: boolean;
  content: PlannedFile;
  /** Files with the same signature are likely to share a fate. */
  signature: string;
}

/** A file that is tried, and the like files that it stands for, itself among them. */
interface Jury {
  tried: Candidate;
  members: Candidate[];
}

export interface GzipPrediction {
  /** The plans, with the content of each gzip file in its place unless it will be stored whole. */
  plans: PlannedFile[];
  /** Reading the files through, and their recipes. */
  costs: Costs;
  /** Some file was judged by another, or by a part of itself. */
  sampled: boolean;
}

const sizeOf = ({ plan }: Candidate): number => plan.input.size;

/** How each gzip file is to be kept. With `content`, which the job must have too, some are excepted. */
export function gzipChoices(
  found: Scan,
  job: Job,
  choice = job.options.gzip ?? 'exact',
): (file: Input) => GzipChoice {
  try {
    const names = choice === 'content' && contentNames(found, job);
    return (file) => (names && !names.has(file) ? 'exact' : choice);
  } catch {
    // The job will refuse these names.
    return () => choice;
  }
}

function candidateOf(
  plan: PlannedFile,
  exact: boolean,
  { planner }: TrialSetup,
): Candidate | undefined {
  const content = previewGzip(plan, planner);
  if (!content || !isGzipPlan(plan)) return undefined;
  try {
    const file = plan.input.probe();
    const marks = SIGNATURE_AT.map((at) => file.read(at, 1)[0]);
    const signature = [
      ...marks,
      exact,
      content.format,
      trailerFits(file, content.input.size),
    ].join();
    return { plan, exact, content, signature };
  } catch {
    return undefined;
  }
}

/** Cuts like files into runs of about equal bytes. The file at each run's middle byte is tried. */
function juriesOf(candidates: Candidate[]): Jury[] {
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
  { plan: { input }, exact, content }: Candidate,
  { job }: TrialSetup,
): Promise<(GzipTrial & { unwrapped: boolean }) | undefined> {
  const task = { ...fileOf(input), likelyContentBytes: content.input.size, withRecipe: exact };
  const trial = await job.pool.run('tryGzip', task);
  if ('refusal' in trial) return undefined;
  if (!exact) return { ...trial, unwrapped: !trial.hasTail };
  const saving = await expectedSaving(input, trial.contentBytes, job);
  return { ...trial, unwrapped: typeof saving === 'number' && trial.recipeBytes < saving };
}

/** Tries some of the gzip files as the job would, and lets them speak for the rest. */
export async function predictGzips(
  plans: PlannedFile[],
  setup: TrialSetup,
  choiceFor: (file: Input) => GzipChoice,
): Promise<GzipPrediction> {
  const { job, planner } = setup;
  const candidates: Candidate[] = [];
  for (const plan of plans) {
    const choice = choiceFor(plan.input);
    const candidate = choice !== 'store' && candidateOf(plan, choice === 'exact', setup);
    if (candidate) candidates.push(candidate);
    await job.advance();
  }

  const contents = new Map<PlannedFile, PlannedFile>();
  let [costs, sampled] = [NO_COSTS, false];
  const verdicts = inOrder(juriesOf(candidates), job.threads, async (jury) => ({
    ...jury,
    trial: await job.waitFor(tryFile(jury.tried, setup)),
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
    tried.content = planner.planOne(new InflatedInput(tried.plan.input, trial.contentBytes));
    for (const { plan, content } of members)
      contents.set(plan, { ...content, previewOf: plan.input });
  }
  return { plans: inCodingOrder(plans.map((plan) => contents.get(plan) ?? plan)), costs, sampled };
}
