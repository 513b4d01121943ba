import type { TrialSetup } from '../../pipeline/pack/trial.js';
import type { PlannedFile } from '../../pipeline/plan/planner.js';
import type { Input } from '../../pipeline/scan/input.js';
import { plus } from './costs.js';
import { forecastFrames, type FramesForecast } from './frames.js';
import { predictGzips, type GzipChoice } from './wrapped.js';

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
