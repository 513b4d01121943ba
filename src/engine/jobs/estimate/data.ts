import type { Input } from '../input.js';
import type { PlannedFile } from '../plan.js';
import type { TrialSetup } from '../trial.js';
import { plus } from './costs.js';
import { forecastFrames, type FramesForecast } from './frames.js';
import { predictGzips, type GzipChoice } from './gzips.js';

/** What the files' data will take, and their plans once the fate of each gzip file is known. */
export async function forecastData(
  found: PlannedFile[],
  setup: TrialSetup,
  choiceFor: (file: Input) => GzipChoice,
  sampleBytes?: number,
): Promise<FramesForecast & { plans: PlannedFile[] }> {
  const { plans, costs, sampled } = await predictGzips(found, setup, choiceFor);
  const frames = await forecastFrames(plans, setup, sampleBytes);
  return { ...plus(costs, frames), plans, sampled: sampled || frames.sampled };
}
