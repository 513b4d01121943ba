import * as z from 'zod/mini';
import { optionOf, sizeOption, type OptionsOf } from '../base/option.js';
import { DATA_KINDS } from '../layout/data-kinds.js';
import { MODES, type Mode } from '../modes.js';
import { CODING_OPTIONS, type JobOptions } from '../options.js';
import { runJob } from '../pipeline/job.js';
import { NO_EFFORT, effortFor } from '../pipeline/pack/effort.js';
import { packOnTrial, sampleOf, type TrialSetup } from '../pipeline/pack/trial.js';
import { bytesOf, modeApplies, type PlannedFile } from '../pipeline/plan/planned-file.js';
import { Planner } from '../pipeline/plan/planner.js';
import { scan } from '../pipeline/scan/scan.js';
import { readablePart } from '../pipeline/unwrap/preview.js';
import type { ModeTrial } from '../reports.js';
import { keepings, predictUnwrapping } from './estimate/wrapped.js';

const DEFAULT_SAMPLE_BYTES = 64 * 1024 * 1024;
const WARM_UP_BYTES = 1024 * 1024;

export const SAMPLE_OPTIONS = {
  /** How much of each kind of data to code. */
  sampleBytes: sizeOption(0, {
    flag: '--sample <size>',
    help: 'how much of each kind of data to code (default: 64M)',
  }),
};

export const COMPARE_OPTIONS = {
  ...CODING_OPTIONS,
  ...SAMPLE_OPTIONS,
  mode: { ...CODING_OPTIONS.mode, flag: undefined },
  /** The modes to try; by default, all that apply. */
  modes: optionOf<Mode[]>(z.array(z.enum(MODES)), 'a list of modes'),
};
export type CompareOptions = JobOptions & OptionsOf<typeof COMPARE_OPTIONS>;

type TrialCost = Pick<ModeTrial, 'frameBytes' | 'encodeMs' | 'recoveryMs' | 'elapsedMs'>;

function inMode(files: PlannedFile[], mode: Mode): PlannedFile[] {
  return files.map((file) => ({ ...file, mode: modeApplies(mode, file.regions) ? mode : 'auto' }));
}

async function tryMode(sample: PlannedFile[], mode: Mode, setup: TrialSetup): Promise<TrialCost> {
  const started = performance.now();
  const { files, frameBytes } = await packOnTrial(inMode(sample, mode), setup);
  return {
    frameBytes,
    encodeMs: files.reduce((sum, { encodeMs }) => sum + encodeMs, 0),
    recoveryMs: files.reduce((sum, { recoveryMs }) => sum + recoveryMs, 0),
    elapsedMs: performance.now() - started,
  };
}

/** The size and time of every mode that applies, for each kind of data among the sources. */
export function compare(sources: string[], options: CompareOptions = {}): Promise<ModeTrial[]> {
  const { modes = MODES, sampleBytes = DEFAULT_SAMPLE_BYTES } = options;
  return runJob(COMPARE_OPTIONS, options, async (job) => {
    job.pool.start();
    const planner = new Planner(job);
    const found = await scan(sources, job);
    const planned = await planner.plan(found.files);
    const { plans } = await predictUnwrapping(planned, { planner, job }, keepings(found, options));
    const trials: ModeTrial[] = [];
    for (const kind of DATA_KINDS) {
      const files = plans.filter((plan) => plan.kind === kind);
      const sample = sampleOf(files, sampleBytes).map((plan) => readablePart(plan));
      // Untimed, or the workers' start would count as the first mode's, and be scaled up with it.
      if (bytesOf(sample) > 0)
        await tryMode(sampleOf(sample, WARM_UP_BYTES), 'auto', {
          planner,
          job,
          effort: () => NO_EFFORT,
        });
      for (const mode of modes) {
        if (bytesOf(sample) === 0 || !sample.some(({ regions }) => modeApplies(mode, regions)))
          continue;
        const effort = effortFor(inMode(plans, mode));
        const cost = await tryMode(sample, mode, { planner, job, effort: () => effort });
        trials.push({
          kind,
          mode,
          sampleBytes: bytesOf(sample),
          totalBytes: bytesOf(files),
          ...cost,
        });
      }
    }
    return trials;
  });
}
