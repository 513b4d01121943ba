import type { Cost } from '../../codecs/file-tally.js';
import { packOnTrial, type TrialSetup } from '../../pipeline/pack/trial.js';
import type { PlannedFile } from '../../pipeline/plan/planned-file.js';
import { readablePart } from '../../pipeline/unwrap/preview.js';

export const MOST_TRIED_FILES = 20_000;

export interface TriedFile {
  cost: Cost;
  wholeBytes: number;
  /** How many times longer the file is than the part that was coded. */
  weight: number;
}

/** Packs the plans on trial, each no further than `headBytes`. */
export async function tryFiles(
  plans: PlannedFile[],
  setup: TrialSetup,
  headBytes = Infinity,
): Promise<{ files: TriedFile[]; elapsedMs: number }> {
  const started = performance.now();
  const sizes = new Map<PlannedFile, number>();
  for (const plan of plans) {
    const part = readablePart(plan, headBytes);
    // A part that ends before it was told to is all that there is.
    sizes.set(part, part.input.size < headBytes ? part.input.size : plan.input.size);
    await setup.job.advance();
  }
  const { files } = await packOnTrial([...sizes.keys()], setup);
  return {
    files: files.map((cost) => {
      const { size } = cost.plan.input;
      const wholeBytes = sizes.get(cost.plan) ?? size;
      return { cost, wholeBytes, weight: wholeBytes / size || 1 };
    }),
    elapsedMs: performance.now() - started,
  };
}
