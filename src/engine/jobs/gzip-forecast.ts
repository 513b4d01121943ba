import type { CodingOptions } from '../options.js';
import type { GzipForecast } from '../reports.js';
import { expectedSaving, fileOf } from './gzip-examine.js';
import {
  GzipPreviews,
  isGzipPlan,
  likelyContentBytes,
  type SampledContent,
} from './gzip-preview.js';
import type { DiskInput } from './input.js';
import { runJob, type Job } from './job.js';
import type { PackedFile } from './packed-file.js';
import { Planner, type PlannedFile } from './plan.js';
import { scan } from './scan.js';
import { bytesOf, packOnTrial, sampleOf } from './trial.js';

const SAMPLE_BYTES = 48 * 1024 * 1024;
const STORE_SAMPLE_BYTES = 16 * 1024 * 1024;
const RECIPE_TRIALS = 4;

type Costs = Omit<GzipForecast, 'choice'>;

const NO_COSTS: Costs = { archiveBytes: 0, packMs: 0, restoreMs: 0 };

function sum<T>(items: T[], value: (item: T) => number): number {
  return items.reduce((total, item) => total + value(item), 0);
}

/** `a`, and `weight` times `b`. */
function plus(a: Costs, b: Costs, weight = 1): Costs {
  return {
    archiveBytes: a.archiveBytes + weight * b.archiveBytes,
    packMs: a.packMs + weight * b.packMs,
    restoreMs: a.restoreMs + weight * b.restoreMs,
  };
}

/**
 * Packs the sample, and charges the rest of the bytes at the rate of its later half: the first of
 * a set of relatives costs far more than those that follow.
 */
async function extrapolate(
  sample: SampledContent[],
  totalBytes: number,
  planner: Planner,
  job: Job,
): Promise<Costs> {
  const gzipBytes = new Map(sample.map(({ plan, gzipBytes }) => [plan, gzipBytes]));
  const started = performance.now();
  const { files } = await packOnTrial([...gzipBytes.keys()], planner, job);
  const elapsedMs = performance.now() - started;

  const workOf = (some: PackedFile[]): number =>
    sum(some, (file) => file.encodeMs + file.recoveryMs);
  const bytesIn = (some: PackedFile[]): number => sum(some, ({ plan }) => gzipBytes.get(plan) ?? 0);
  const costsOf = (some: PackedFile[]): Costs => ({
    archiveBytes: sum(some, (file) => file.modelBytes + file.payloadBytes + file.otherBytes),
    packMs: elapsedMs * (workOf(some) / workOf(files) || 0),
    restoreMs: sum(some, (file) => file.recoveryMs) / job.threads,
  });
  const later = files.slice(files.length >> 1);
  const bytesLeft = Math.max(0, totalBytes - bytesIn(files));
  return plus(costsOf(files), costsOf(later), bytesLeft / Math.max(1, bytesIn(later)));
}

function forecastStore(gzips: PlannedFile[], planner: Planner, job: Job): Promise<Costs> {
  const sample = sampleOf(gzips, STORE_SAMPLE_BYTES).map((plan) => ({
    plan,
    gzipBytes: plan.input.size,
  }));
  return extrapolate(sample, bytesOf(gzips), planner, job);
}

/** What `exact` costs if all the files are like this one, which may end up stored whole. */
async function forecastLike(
  file: DiskInput,
  totalBytes: number,
  { content, store }: { content: Costs; store: Costs },
  job: Job,
): Promise<Costs> {
  const trial = await job.waitFor(job.pool.run('tryFirstStretch', fileOf(file)));
  if ('refusal' in trial) return store;
  const scale = totalBytes / trial.gzipBytes;
  const scanning = { ...NO_COSTS, packMs: trial.scanMs / job.threads };
  const recipe = {
    archiveBytes: trial.costBytes,
    packMs: (trial.encodeMs + trial.recoveryMs) / job.threads,
    restoreMs: trial.recoveryMs / job.threads,
  };
  const exact = plus(plus(content, scanning, scale), recipe, scale);
  // A file is judged alone, without the help of its relatives.
  const saving = await expectedSaving(file, likelyContentBytes(file.probe()), job);
  const pays = typeof saving === 'number' && trial.costBytes / trial.gzipBytes < saving / file.size;
  return pays ? exact : plus(store, scanning, scale);
}

/** The size and times to expect of each way of keeping the gzip files among the sources. */
export function timeGzipChoices(
  sources: string[],
  options: CodingOptions = {},
): Promise<GzipForecast[]> {
  return runJob(options, async (job) => {
    job.pool.start();
    const planner = new Planner(job);
    const gzips = (await planner.plan((await scan(sources, job)).files)).filter(isGzipPlan);
    if (gzips.length === 0) return [];
    const totalBytes = bytesOf(gzips);
    const previews = new GzipPreviews(planner);
    const sample = sampleOf(await previews.lookInside(gzips, job), SAMPLE_BYTES).map((plan) =>
      previews.measure(plan),
    );
    const content = await extrapolate(sample, totalBytes, planner, job);
    const store = await forecastStore(gzips, planner, job);

    const largest = sample.toSorted((a, b) => b.gzipBytes - a.gzipBytes).slice(0, RECIPE_TRIALS);
    let exact = NO_COSTS;
    for (const { plan } of largest) {
      const file = previews.files.get(plan.input.attributes.path);
      const like = file ? await forecastLike(file, totalBytes, { content, store }, job) : store;
      exact = plus(exact, like, 1 / largest.length);
    }
    return [
      { choice: 'exact', ...exact },
      { choice: 'content', ...content },
      { choice: 'store', ...store },
    ];
  });
}
