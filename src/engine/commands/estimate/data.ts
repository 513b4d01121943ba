import type { TrialSetup } from '../../pipeline/pack/trial.js';
import type { PlannedFile } from '../../pipeline/plan/planned-file.js';
import { plus } from './costs.js';
import { forecastFrames, type FramesForecast } from './frames.js';
import { predictUnwrapping, type KeepingOfFile } from './wrapped.js';

/** What the files' data will take, and their plans once the fate of each wrapped file is known. */
export async function forecastData(
  found: PlannedFile[],
  setup: TrialSetup,
  keepingFor: KeepingOfFile,
  sampleBytes?: number,
): Promise<FramesForecast & { plans: PlannedFile[] }> {
  const { plans, costs, sampled } = await predictUnwrapping(found, setup, keepingFor);
  const frames = await forecastFrames(plans, setup, sampleBytes);
  return { ...plus(costs, frames), plans, sampled: sampled || frames.sampled };
}
