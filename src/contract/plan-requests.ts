import { z } from 'zod';
import type { Addition } from './archive.js';
import { count, percent, type PickedPath } from './fields.js';
import { newKeys } from './key-requests.js';
import type { Page } from './paging.js';
import type { DestinationState, Estimate, PlanSummary, PlannedFile, Resumable } from './plan.js';
import { LEAST_PART_SIZE } from './sets.js';
import {
  DATA_KINDS,
  type CHOSEN_OPTIONS,
  type DataKind,
  type GzipForecast,
  type Mode,
  type ModeTrial,
  type OptionsOf,
  type UnwrapForecast,
} from './vocabulary.js';

const scan = z.strictObject({
  exclude: z.array(z.string().min(1)),
  followLinks: z.boolean(),
  /** Pairs of a group's key, or of a path, and the layout stated for it. */
  layoutByGroup: z.array(z.tuple([z.string(), z.string()])),
  layoutByPath: z.array(z.tuple([z.string(), z.string()])),
});
export type ScanChoices = z.infer<typeof scan>;

/** Makes a set, in place of one file. */
const partSize = z.int().min(LEAST_PART_SIZE).optional();

type EngineChoices = OptionsOf<typeof CHOSEN_OPTIONS>;

export interface CodingChoices extends Omit<EngineChoices, 'modeByKind' | 'modeByPath'> {
  modeByKind: Record<DataKind, Mode>;
  /** Pairs, since a file may be named `__proto__`. */
  modeByPath: [string, Mode][];
}

/** The service takes only the options that the engine declares for this, and the engine checks them. */
const codingShape = z.looseObject({ modeByPath: z.array(z.tuple([z.string(), z.string()])) });
const coding = z.custom<CodingChoices>((value) => codingShape.safeParse(value).success);

/** The requests of the Plan screen, and the jobs that it starts. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function planSchemas(picked: PickedPath) {
  const plan = z.strictObject({ sources: z.array(picked('source')).min(1), scan });
  const codedPlan = plan.extend({ coding });
  const files = plan.extend({ kind: z.enum([...DATA_KINDS, 'headerless']), search: z.string() });
  const newJob = codedPlan.extend({
    resume: z.literal(false),
    /** The fingerprint of the saved work that the user has agreed to lose. */
    discard: z.string().optional(),
  });
  const resumption = z.strictObject({
    resume: z.literal(true),
    path: picked('archive'),
    fingerprint: z.string(),
  });
  return {
    survey: plan,
    plannedFiles: files.extend({ offset: count }),
    savePlanned: files.extend({ output: picked('output').endsWith('.txt') }),
    estimate: codedPlan.extend({
      parity: percent.optional(),
      partSize,
      addTo: picked('archive').optional(),
      replace: z.boolean().optional(),
    }),
    compareModes: codedPlan,
    timeGzip: codedPlan,
    timeUnwrapping: codedPlan,
    destination: z.strictObject({
      path: z.union([picked('output'), picked('archive')]),
      sources: plan.shape.sources,
      adding: z.boolean(),
      asSet: z.boolean().optional(),
    }),

    unfinished: z.strictObject({ paths: z.array(picked('archive')) }),

    pack: z.discriminatedUnion('resume', [
      newJob.extend({
        output: picked('output'),
        parity: percent,
        partSize,
        force: z.boolean(),
        keys: newKeys.optional(),
      }),
      resumption,
    ]),
    add: z.discriminatedUnion('resume', [
      newJob.extend({ archive: picked('archive'), replace: z.boolean() }),
      resumption,
    ]),
  };
}

export interface PlanReplies {
  survey: PlanSummary;
  plannedFiles: Page<PlannedFile>;
  savePlanned: undefined;
  estimate: Estimate;
  compareModes: ModeTrial[];
  timeGzip: GzipForecast[];
  timeUnwrapping: UnwrapForecast[];
  destination: DestinationState;
  /** Only of the paths that hold a job. */
  unfinished: Resumable[];

  pack: undefined;
  add: Addition;
}
