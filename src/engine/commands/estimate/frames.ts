import { effortFor } from '../../pipeline/pack/effort.js';
import type { TrialSetup } from '../../pipeline/pack/trial.js';
import { bytesOf, collectionCodecOf, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import { plus, scaleTrial, type Costs } from './costs.js';
import { withoutDuplicates } from './duplicates.js';
import { MOST_TRIED_FILES, tryFiles } from './files.js';
import { forecastGenomes } from './genomes.js';
import { forecastByWindows } from './windows.js';

/** Of genomes, and again of all else. Less data than this is simply coded whole. */
const SAMPLE_BYTES = 96 * 1024 * 1024;
/** Genomes that take less than this for each byte share much. Alone, a base takes about two bits. */
const RELATIVES_RATE = 0.2;
/** A small sample overstates the cost of relatives. They code quickly, so it can be this much larger. */
const RELATIVES_FACTOR = 16;
/** A part below this share of the rest cannot put the whole out by much. */
const NEGLIGIBLE = 0.05;

export interface FramesForecast extends Costs {
  /** Only a sample was coded. */
  sampled: boolean;
}

type Sampler = (plans: PlannedFile[], sampleBytes: number, setup: TrialSetup) => Promise<Costs>;

async function forecastWith(
  sampler: Sampler,
  plans: PlannedFile[],
  sampleBytes: number,
  setup: TrialSetup,
): Promise<FramesForecast> {
  const fits = (some: PlannedFile[]): boolean =>
    bytesOf(some) <= sampleBytes && some.length <= MOST_TRIED_FILES;
  const sampled = !fits(plans);
  const distinct = sampled ? await withoutDuplicates(plans, setup.job) : plans;
  if (!fits(distinct)) return { ...(await sampler(distinct, sampleBytes, setup)), sampled };
  const { files, elapsedMs } = await tryFiles(distinct, setup);
  return { ...scaleTrial(files, elapsedMs, setup.job.threads), sampled };
}

/** What the frames of these plans will take. */
export async function forecastFrames(
  plans: PlannedFile[],
  trial: TrialSetup,
  sampleBytes = SAMPLE_BYTES,
): Promise<FramesForecast> {
  const effort = effortFor(plans);
  const setup = { ...trial, effort: () => effort };
  const others = plans.filter((plan) => !collectionCodecOf(plan));
  const blocks = await forecastWith(forecastByWindows, others, sampleBytes, setup);

  const genomes = plans.filter(collectionCodecOf);
  let grammar = await forecastWith(forecastGenomes, genomes, sampleBytes, setup);
  const areRelatives = grammar.archiveBytes < RELATIVES_RATE * bytesOf(genomes);
  if (grammar.sampled && areRelatives && grammar.archiveBytes > NEGLIGIBLE * blocks.archiveBytes)
    grammar = await forecastWith(forecastGenomes, genomes, RELATIVES_FACTOR * sampleBytes, setup);
  return { ...plus(blocks, grammar), sampled: blocks.sampled || grammar.sampled };
}
