import * as z from 'zod/mini';
import type { Archive } from '../../archive/archive.js';
import type { Attributes } from '../../archive/catalog/entry.js';
import { sourceForm } from '../../archive/catalog/wrapping.js';
import { KEY_OPTIONS } from '../../archive/keys/key-options.js';
import { withArchive } from '../../archive/open-archive.js';
import { DEFAULT_PARITY, parityKept } from '../../archive/parity/protection.js';
import { optionOf, type OptionsOf } from '../../base/option.js';
import { keptByContent } from '../../files/content.js';
import { ADD_OPTIONS, CODING_OPTIONS, type JobOptions } from '../../options.js';
import { runJob, type Job } from '../../pipeline/job.js';
import { Planner } from '../../pipeline/plan/planner.js';
import type { DiskInput } from '../../pipeline/scan/input.js';
import { scan } from '../../pipeline/scan/scan.js';
import { SAMPLE_OPTIONS } from '../compare.js';
import { unreadability } from '../survey/survey.js';
import { forecastData } from './data.js';
import { catalogBytes, growthBytes } from './overhead.js';
import { likelyParts } from './parts.js';
import { keepings } from './wrapped.js';

const ESTIMATE_OPTIONS = {
  ...CODING_OPTIONS,
  ...SAMPLE_OPTIONS,
  ...KEY_OPTIONS,
  parity: ADD_OPTIONS.parity,
  replace: ADD_OPTIONS.replace,
  partSize: ADD_OPTIONS.partSize,
  /** Estimate an `add` to this archive, and not a `pack`. */
  addTo: optionOf<string>(z.string(), 'a path'),
};
export type EstimateOptions = JobOptions & OptionsOf<typeof ESTIMATE_OPTIONS>;

export interface Estimate {
  /** What the job will write: frames, catalog and repair data. */
  archiveBytes: number;
  packMs: number;
  /** Whether it was scaled up from a sample. If not, all the data was coded. */
  sampled: boolean;
  /** Only of a set: about how many parts the job will write. */
  parts?: number;
}

/** Whether `add` will take a file. One with the size and time that the archive has is unchanged. */
function isTaken({ attributes, size }: DiskInput, before: Archive, replace = false): boolean {
  const { path, modifiedNs } = attributes;
  const held = before.catalog.find(path) ?? keptByContent(before, path);
  if (!held) return true;
  const heldBytes = held.content && sourceForm(held.content).size;
  return replace && (heldBytes !== size || held.modifiedNs !== modifiedNs);
}

async function estimateCommit(
  sources: string[],
  job: Job,
  options: EstimateOptions,
  before?: Archive,
): Promise<Estimate> {
  const found = await scan(sources, job, before ? [before.path] : []);
  const { files, others, omitted } = found;
  const taken = files.filter((file) => !before || isTaken(file, before, options.replace));
  const isNew = ({ path }: Attributes): boolean => !before?.catalog.find(path);
  if (taken.length === 0 && !others.some(isNew))
    return { archiveBytes: 0, packMs: 0, sampled: false };

  // New parts share nothing with the old ones.
  const appendedTo = before?.set ? undefined : before;
  const planner = new Planner(job);
  const readable = (await planner.plan(taken)).filter((plan) => !unreadability(plan));
  const scanMs = job.elapsedMs;
  const { plans, archiveBytes, packMs, sampled } = await forecastData(
    readable,
    { job, planner, before: appendedTo },
    keepings(found, options),
    options.sampleBytes,
  );
  const listed = { plans, others: others.filter(isNew), omitted };
  const catalog = catalogBytes(listed, archiveBytes);
  const percent = before
    ? Math.max(options.parity ?? parityKept(before), before.info().parityPercent)
    : (options.parity ?? DEFAULT_PARITY);
  const bytes = growthBytes(archiveBytes + catalog, percent, appendedTo);
  const expected = { archiveBytes: bytes, packMs: scanMs + packMs, sampled };
  const partSize = appendedTo ? undefined : (options.partSize ?? before?.set?.partSize);
  if (partSize === undefined) return expected;
  const indexBytes = growthBytes(catalogBytes(listed, 0), percent);
  return {
    ...expected,
    archiveBytes: bytes + indexBytes,
    parts: likelyParts(taken, bytes, partSize),
  };
}

/** The size and time to expect of `pack` or `add` with the same options. Nothing is written. */
export function estimate(sources: string[], options: EstimateOptions = {}): Promise<Estimate> {
  const { addTo } = options;
  return runJob(ESTIMATE_OPTIONS, options, (job) => {
    job.pool.start();
    return addTo === undefined
      ? estimateCommit(sources, job, options)
      : withArchive(addTo, { keyring: job.keyring }, (before) =>
          estimateCommit(sources, job, options, before),
        );
  });
}
