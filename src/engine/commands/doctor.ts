import { availableParallelism } from 'node:os';
import { version } from '../../../package.json';
import { FORMAT_VERSION } from '../archive/header.js';
import { addon } from '../base/addon.js';
import { switchOption, type OptionsOf } from '../base/option.js';
import { JOB_OPTIONS } from '../options.js';
import { benchmarkDevices } from '../pipeline/gpu/benchmark.js';
import { Cards } from '../pipeline/gpu/cards.js';
import { runJob } from '../pipeline/job.js';
import type { DeviceSpeed } from '../reports.js';
import type { RuntimeHooks } from '../runtime/runtime.js';
import { whyNoMount } from './mount/mount-point.js';

export const VERSION: string = version;

export const DOCTOR_OPTIONS = {
  /** Also times the CPU and each card, and compares their bytes. */
  benchmark: switchOption({
    flag: '--benchmark',
    help: 'time the CPU and each GPU on synthetic data, and compare their bytes',
  }),
  threads: JOB_OPTIONS.threads,
};
export type DoctorOptions = RuntimeHooks & OptionsOf<typeof DOCTOR_OPTIONS>;

export interface Diagnosis {
  version: string;
  formatVersion: number;
  node: string;
  platform: string;
  threads: number;
  instructionSet: string;
  /** The name of the first card that can be used, or why none can. */
  gpu: { name: string | null; reason: string | null };
  /** Every card that the driver shows, and why if it cannot be used. */
  cards: { name: string; failure: string | null }[];
  /** Why no archive can be mounted here, if none can. */
  mount: { possible: boolean; reason: string | null };
  /** Empty without `benchmark`. */
  speeds: DeviceSpeed[];
}

/** What Coldframe will run on, on this machine. */
export function doctor(options: DoctorOptions = {}): Promise<Diagnosis> {
  return runJob(DOCTOR_OPTIONS, options, async (job) => {
    const cards = new Cards(job.spareBytes);
    try {
      await job.waitFor(cards.started());
      const speeds = options.benchmark ? await benchmarkDevices(cards, job) : [];
      const [first] = cards.usable;
      const obstacle = whyNoMount();
      return {
        version,
        formatVersion: FORMAT_VERSION,
        node: process.versions.node,
        platform: `${process.platform} ${process.arch}`,
        threads: options.threads ?? availableParallelism(),
        instructionSet: addon().activeInstructionSet(),
        gpu: { name: first?.name ?? null, reason: first ? null : (cards.all[0]?.failure ?? null) },
        cards: cards.found.map((card) => ({
          name: cards.nameOf(card),
          failure: card.failure ?? null,
        })),
        mount: { possible: obstacle === null, reason: obstacle },
        speeds,
      };
    } finally {
      cards.close();
    }
  });
}
