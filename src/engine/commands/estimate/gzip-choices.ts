import { CODING_OPTIONS, type CodingOptions } from '../../options.js';
import { runJob } from '../../pipeline/job.js';
import { Planner } from '../../pipeline/plan/planner.js';
import { scan } from '../../pipeline/scan/scan.js';
import type { GzipForecast } from '../../reports.js';
import { KEEPINGS } from '../../wrappers/wrapper.js';
import { forecastData } from './data.js';
import { keepings } from './wrapped.js';

/** The size and times to expect of each way of keeping the gzip files among the sources. */
export function timeGzipChoices(
  sources: string[],
  options: CodingOptions = {},
): Promise<GzipForecast[]> {
  return runJob(CODING_OPTIONS, options, async (job) => {
    job.pool.start();
    const planner = new Planner(job);
    const found = await scan(sources, job);
    const gzips = (await planner.plan(found.files)).filter(({ format }) => format === 'gzip');
    const forecasts: GzipForecast[] = [];
    for (const choice of gzips.length > 0 ? KEEPINGS : []) {
      const { archiveBytes, packMs, restoreMs } = await forecastData(
        gzips,
        { job, planner },
        keepings(found, { ...options, gzip: choice }),
      );
      forecasts.push({ choice, archiveBytes, packMs, restoreMs });
    }
    return forecasts;
  });
}
