import type { CompareOptions } from '../../options.js';
import type { PlannedFile } from '../plan.js';
import type { TrialSetup } from '../trial.js';
import { plus } from './costs.js';
import { forecastFrames, type FramesForecast } from './frames.js';
import { predictGzips } from './gzips.js';

/** What the files' data will take, and their plans once the fate of each gzip file is known. */
export async function forecastData(
  found: PlannedFile[],
  setup: TrialSetup,
  { gzip, sampleBytes }: Pick<CompareOptions, 'gzip' | 'sampleBytes'>,
): Promise<FramesForecast & { plans: PlannedFile[] }> {
  const { plans, costs, sampled } = await predictGzips(found, setup, gzip);
  const frames = await forecastFrames(plans, setup, sampleBytes);
  return { ...plus(costs, frames), plans, sampled: sampled || frames.sampled };
}
