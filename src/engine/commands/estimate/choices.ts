// What each way of keeping compressed files would cost.
import { CODING_OPTIONS, type CodingOptions } from '../../options.js';
import { runJob } from '../../pipeline/job.js';
import { isContainer, type PlannedFile } from '../../pipeline/plan/planned-file.js';
import { Planner } from '../../pipeline/plan/planner.js';
import { scan } from '../../pipeline/scan/scan.js';
import type { GzipForecast, UnwrapForecast } from '../../reports.js';
import { KEEPINGS } from '../../wrappers/wrapper.js';
import type { Costs } from './costs.js';
import { forecastData } from './data.js';
import { keepings } from './wrapped.js';

function timeChoices<Choice>(
  sources: string[],
  options: CodingOptions,
  [name, choices]: [name: 'gzip' | 'unwrap', choices: readonly Choice[]],
  isConcerned: (plan: PlannedFile) => boolean,
): Promise<(Costs & { choice: Choice })[]> {
  return runJob(CODING_OPTIONS, options, async (job) => {
    job.pool.start();
    const found = await scan(sources, job);
    const all = await new Planner(job, 0, { ...options, unwrap: 'on' }).plan(found.files);
    const concerned = new Set(all.filter(isConcerned).map(({ input }) => input));
    const forecasts: (Costs & { choice: Choice })[] = [];
    for (const choice of concerned.size > 0 ? choices : []) {
      const chosen = { ...options, [name]: choice };
      const planner = new Planner(job, 0, chosen);
      const plans = await planner.plan(found.files.filter((file) => concerned.has(file)));
      const { archiveBytes, packMs, restoreMs } = await forecastData(
        plans,
        { job, planner },
        keepings(found, chosen),
      );
      forecasts.push({ choice, archiveBytes, packMs, restoreMs });
    }
    return forecasts;
  });
}

/** The size and times to expect of each way of keeping the gzip files among the sources. */
export function timeGzipChoices(
  sources: string[],
  options: CodingOptions = {},
): Promise<GzipForecast[]> {
  return timeChoices(sources, options, ['gzip', KEEPINGS], ({ format }) => format === 'gzip');
}

/** The same for the gzip files and containers among them, with unwrapping on and off. */
export function timeUnwrapChoices(
  sources: string[],
  options: CodingOptions = {},
): Promise<UnwrapForecast[]> {
  return timeChoices(sources, options, ['unwrap', ['on', 'off'] as const], isContainer);
}
