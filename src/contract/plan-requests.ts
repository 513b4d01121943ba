import { z } from 'zod';
import type { Addition } from './archive.js';
import { count, percent, type PickedPath } from './fields.js';
import type { Page } from './paging.js';
import {
  GZIP_CHOICES,
  type DestinationState,
  type Estimate,
  type PlannedFile,
  type PlanSummary,
  type Resumable,
} from './plan.js';
import { DATA_KINDS, MODES, type GzipForecast, type ModeTrial } from './vocabulary.js';

const MAX_THREADS = 1024;
const mode = z.enum(MODES);

const scan = z.strictObject({
  exclude: z.array(z.string().min(1)),
  followLinks: z.boolean(),
  /** Pairs of a group's key, or of a path, and the layout stated for it. */
  layoutByGroup: z.array(z.tuple([z.string(), z.string()])),
  layoutByPath: z.array(z.tuple([z.string(), z.string()])),
});
export type ScanChoices = z.infer<typeof scan>;

const coding = z.strictObject({
  modeByKind: z.record(z.enum(DATA_KINDS), mode),
  /** Pairs, since a file may be named `__proto__`. */
  modeByPath: z.array(z.tuple([z.string(), mode])),
  gzip: z.enum(GZIP_CHOICES),
  device: z.enum(['auto', 'cpu', 'cuda']),
  threads: z.int().min(1).max(MAX_THREADS).optional(),
  memory: z.int().positive().optional(),
  chunkBytes: z.literal([8192, 65536]),
  banks: z.enum(['split', 'classic']),
});
export type CodingChoices = z.infer<typeof coding>;

/** The requests of the Plan screen, and the jobs that it starts. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function planSchemas(picked: PickedPath) {
  const plan = z.strictObject({ sources: z.array(picked('source')).min(1), scan });
  const codedPlan = plan.extend({ coding });
  const files = plan.extend({ kind: z.enum([...DATA_KINDS, 'headerless']), search: z.string() });
  const newJob = codedPlan.extend({
    resume: z.literal(false),
    /** The user has agreed to lose what an unfinished job saved there. */
    discard: z.boolean().optional(),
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
      addTo: picked('archive').optional(),
      replace: z.boolean().optional(),
    }),
    compareModes: codedPlan,
    timeGzip: codedPlan,
    destination: z.strictObject({
      path: z.union([picked('output'), picked('archive')]),
      sources: plan.shape.sources,
      adding: z.boolean(),
    }),

    unfinished: z.strictObject({ paths: z.array(picked('archive')) }),

    pack: z.discriminatedUnion('resume', [
      newJob.extend({ output: picked('output'), parity: percent, force: z.boolean() }),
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
  destination: DestinationState;
  /** Only of the paths that hold a job. */
  unfinished: Resumable[];

  pack: undefined;
  add: Addition;
}
