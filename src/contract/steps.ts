// The steps that the window counts a job in. The engine reports stages, which may be skipped or repeated.
import type { JobName } from './jobs.js';
import type { Progress } from './vocabulary.js';

export type Stage = Progress['stage'];

export interface StepPlan {
  name: string;
  stages: Stage[];
}

const SCAN: StepPlan = { name: 'Scan', stages: ['scanning'] };
const UNZIP: StepPlan = { name: 'Look inside files', stages: ['unzipping'] };
const PACK: StepPlan = { name: 'Pack', stages: ['packing'] };
const PROTECT: StepPlan = { name: 'Add repair data', stages: ['protecting'] };
const READ_BACK: StepPlan = { name: 'Read back', stages: ['checking'] };
const VERIFY: StepPlan = { name: 'Verify', stages: ['verifying', 'checking'] };

const REWRITE: StepPlan[] = [
  SCAN,
  { name: 'Write a new archive', stages: ['packing', 'protecting', 'checking'] },
  { name: 'Protect and verify it', stages: ['verifying', 'protecting', 'checking'] },
];

export const JOB_STEPS: Record<JobName, StepPlan[]> = {
  pack: [SCAN, UNZIP, PACK, PROTECT, READ_BACK],
  add: [
    SCAN,
    { name: 'Find what is new', stages: ['comparing', 'verifying'] },
    UNZIP,
    PACK,
    { ...PROTECT, stages: ['protecting', 'verifying'] },
    READ_BACK,
  ],
  verify: [VERIFY, { name: 'Compare with the folder', stages: ['comparing', 'scanning'] }],
  restore: [{ name: 'Restore', stages: ['restoring'] }],
  remove: REWRITE,
  encrypt: REWRITE,
  changeKeys: REWRITE,
  protect: [VERIFY, { ...PROTECT, stages: ['protecting', 'packing'] }, READ_BACK],
  repair: [
    { name: 'Find the repair data', stages: ['checking'] },
    { name: 'Mend a copy', stages: ['repairing'] },
    VERIFY,
  ],
  reindex: [{ name: 'Rebuild the index', stages: ['scanning', 'protecting', 'checking'] }],
  clearOldParts: [{ name: 'Check the new parts', stages: ['checking', 'verifying'] }],
  export: [
    { name: 'Write', stages: ['restoring', 'scanning', 'packing', 'protecting'] },
    READ_BACK,
    { ...VERIFY, stages: ['verifying'] },
  ],
  report: [VERIFY],
  openCopy: [{ name: 'Make a temporary copy', stages: ['restoring'] }],
};

/** Where a job stands among its steps. */
export interface StepProgress {
  names: string[];
  /** Counted from 0. It never falls. */
  index: number;
  /** How often the count of bytes has started within this step: 1 for the first time. */
  pass: number;
  /** The share of the whole job, if all steps were alike. It never falls. */
  share: number;
}

/** Follows one job's progress through its steps. */
export class StepCounter {
  private steps: StepPlan[];
  private last?: Progress;
  private place = { index: 0, pass: 0, share: 0 };

  constructor(job: JobName) {
    this.steps = JOB_STEPS[job];
  }

  /** Takes out the step that starts with this stage, if the job has not got there yet. */
  skip(stage: Stage): void {
    const reached = this.last ? this.place.index : -1;
    this.steps = this.steps.filter(({ stages }, index) => index <= reached || stages[0] !== stage);
  }

  /** A stage belongs to the first step from here on that lists it, or else to the present one. */
  follow(progress: Progress): StepProgress {
    const { last, place, steps } = this;
    const { stage, doneBytes, totalBytes } = progress;
    const next = steps.findIndex(({ stages }, at) => at >= place.index && stages.includes(stage));
    const index = Math.max(place.index, next);
    const startsAgain =
      stage !== last?.stage || totalBytes !== last.totalBytes || doneBytes < last.doneBytes;
    // A scan shows no percentage, so nothing starts again after it.
    const isFirst = index > place.index || (last?.stage === 'scanning' && place.pass === 1);
    const within = totalBytes > 0 ? Math.min(1, doneBytes / totalBytes) : 0;
    this.last = progress;
    this.place = {
      index,
      pass: isFirst ? 1 : place.pass + Number(startsAgain),
      share: Math.max(place.share, (index + within) / steps.length),
    };
    return { names: steps.map(({ name }) => name), ...this.place };
  }
}
