import { DATA_KINDS, MODES, type Mode } from '../modes.js';
import type { CompareOptions } from '../options.js';
import type { ModeTrial } from '../reports.js';
import type { Input } from './input.js';
import { runJob, type Job } from './job.js';
import { Packer } from './packer.js';
import { Planner, modeApplies, type PlannedFile } from './plan.js';
import { scan } from './scan.js';
import type { FrameOutput } from './sink.js';

const DEFAULT_SAMPLE_BYTES = 64 * 1024 * 1024;
/** The sample is taken from this many places, in runs, as neighbours help each other. */
const SAMPLE_RUNS = 4;

const bytesOf = (files: PlannedFile[]): number =>
  files.reduce((sum, { input }) => sum + input.size, 0);

/** The start of a file, as if that were all of it. */
function firstBytes(input: Input, size: number): Input {
  return {
    attributes: input.attributes,
    size,
    probe: () => input.probe(),
    changed: () => false,
    open() {
      const reader = input.open();
      return {
        readInto: (target, offset) => reader.readInto(target.subarray(0, size - offset), offset),
        close: () => reader.close(),
      };
    },
  };
}

function sampleOf(files: PlannedFile[], sampleBytes: number): PlannedFile[] {
  if (bytesOf(files) <= sampleBytes) return files;
  const runs = Math.min(SAMPLE_RUNS, files.length);
  return Array.from({ length: runs }, (_, run) => {
    const bound = (index: number): number => Math.floor((files.length * index) / runs);
    const taken: PlannedFile[] = [];
    let room = Math.ceil(sampleBytes / runs);
    for (const file of files.slice(bound(run), bound(run + 1))) {
      if (file.input.size > room && taken.length > 0) break;
      taken.push(file.input.size > room ? { ...file, input: firstBytes(file.input, room) } : file);
      room -= file.input.size;
    }
    return taken;
  }).flat();
}

type TrialCost = Pick<ModeTrial, 'frameBytes' | 'encodeMs' | 'recoveryMs' | 'elapsedMs'>;

/** Codes and checks the sample as `pack` would, and keeps only the count. */
async function tryMode(
  sample: PlannedFile[],
  mode: Mode,
  planner: Planner,
  job: Job,
): Promise<TrialCost> {
  const started = performance.now();
  const cost = { frameBytes: 0, encodeMs: 0, recoveryMs: 0 };
  let frames = 0;
  const output: FrameOutput = {
    get nextFrame() {
      return frames;
    },
    append({ bytes }) {
      cost.frameBytes += bytes.length;
      return frames++;
    },
  };
  const plans = sample.map((file) => ({
    ...file,
    mode: modeApplies(mode, file.regions) ? mode : 'auto',
  }));
  for (const file of (await new Packer({ job, planner, output }).pack(plans)).files) {
    cost.encodeMs += file.encodeMs;
    cost.recoveryMs += file.recoveryMs;
  }
  return { ...cost, elapsedMs: performance.now() - started };
}

/** The size and time of every mode that applies, for each kind of data among the sources. */
export function compare(sources: string[], options: CompareOptions = {}): Promise<ModeTrial[]> {
  const { modes = MODES, sampleBytes = DEFAULT_SAMPLE_BYTES } = options;
  return runJob(options, async (job) => {
    job.pool.start();
    const planner = new Planner(job);
    const plans = await planner.plan((await scan(sources, job)).files);
    const trials: ModeTrial[] = [];
    for (const kind of DATA_KINDS) {
      const files = plans.filter((plan) => plan.kind === kind);
      const sample = sampleOf(files, sampleBytes);
      for (const mode of modes) {
        if (bytesOf(sample) === 0 || !sample.some(({ regions }) => modeApplies(mode, regions)))
          continue;
        const cost = await tryMode(sample, mode, planner, job);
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
