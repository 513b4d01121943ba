import { z } from 'zod';
import { CHECKS, COLUMNS, REPORT_FORMATS } from './archive.js';
import { MOST_BYTES, MOST_CHANNELS, MOST_COLUMNS } from './inspect.js';
import { GZIP_CHOICES } from './plan.js';
import { DATA_KINDS, MODES } from './vocabulary.js';

/** What the user picked a path for. A path picked to be read cannot be named as an output. */
export type Role = 'source' | 'archive' | 'output' | 'target';
export type PickedPath = (role: Role) => z.ZodString;

const MAX_THREADS = 1024;
const count = z.int().nonnegative();
const nothing = z.undefined();
const mode = z.enum(MODES);
const percent = z.number().min(0).max(100);

const scan = z.strictObject({
  exclude: z.array(z.string().min(1)),
  followLinks: z.boolean(),
  /** Corrections, by the layout that the scan inferred. */
  layouts: z.record(z.string(), z.string()),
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

const query = z.strictObject({
  search: z.string(),
  kind: z.enum(DATA_KINDS).nullable(),
  check: z.enum(CHECKS).nullable(),
  sort: z.enum(COLUMNS),
  descending: z.boolean(),
  grouped: z.boolean(),
  expanded: z.array(count),
});
export type TableQuery = z.infer<typeof query>;

/** Rows by their place in a query's result, so that the window need not hold their paths. */
const selection = z.strictObject({ query, rows: z.array(count).min(1) });
export type Selection = z.infer<typeof selection>;

/** The requests that main answers itself. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function hostSchemas(picked: PickedPath) {
  return {
    ready: nothing,
    recent: nothing,
    forget: z.strictObject({ archive: picked('archive') }),
    chooseSources: z.strictObject({ files: z.boolean() }),
    chooseArchive: nothing,
    chooseTarget: nothing,
    chooseOutput: z.strictObject({
      format: z.enum(['cfa', ...REPORT_FORMATS]),
      beside: z.union([picked('archive'), picked('output')]),
      suffix: z.enum(['', '-repaired']),
    }),
    suggestOutput: z.strictObject({ sources: z.array(picked('source')).min(1) }),
    samplePlace: nothing,
    reveal: z.strictObject({
      path: z.union([picked('archive'), picked('output'), picked('target')]),
    }),
    copy: z.strictObject({ text: z.string() }),
    cancel: z.strictObject({ request: z.string() }),
    /** The commands that the menu should enable. */
    offer: z.strictObject({ commands: z.array(z.string()) }),
  };
}

/** The requests that go to the service. Each says all that it needs, so the service may restart. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- types derive from it
export function engineSchemas(picked: PickedPath) {
  const sources = z.array(picked('source')).min(1);
  const plan = z.strictObject({ sources, scan });
  const codedPlan = plan.extend({ coding });
  const file = z.strictObject({ archive: picked('archive') });
  /** The digest makes a request fail, rather than hit other files, if the archive has changed. */
  const view = file.extend({ commit: count, digest: z.string() });
  const inspected = view.extend({ path: z.string() });
  const region = inspected.extend({ record: count, offset: count });
  return {
    doctor: z.strictObject({}),
    writeSample: z.strictObject({ folder: picked('target') }),

    survey: plan,
    plannedFiles: plan.extend({ kind: z.enum(DATA_KINDS), search: z.string(), offset: count }),
    estimate: codedPlan,
    compareModes: codedPlan,
    timeGzip: codedPlan,
    destination: z.strictObject({ path: z.union([picked('output'), picked('archive')]) }),

    open: file.extend({ commit: count.optional() }),
    rows: view.extend({ query, offset: count }),
    detail: view.extend({ query, row: count }),
    previewRemoval: view.extend({ selection }),

    inspect: inspected,
    locate: inspected.extend({ source: picked('source') }),
    prove: inspected,
    traces: inspected.extend({
      start: z.number(),
      end: z.number(),
      columns: count.min(1).max(MOST_COLUMNS),
      channels: z.array(count).max(MOST_CHANNELS),
    }),
    slice: inspected.extend({ index: count }),
    records: inspected.extend({ offset: count }),
    bases: region.extend({ length: count.max(MOST_BYTES) }),
    newShares: region.extend({ length: count, bins: count.min(1).max(MOST_COLUMNS) }),
    bytes: inspected.extend({ member: z.string(), offset: count, length: count.max(MOST_BYTES) }),

    pack: codedPlan.extend({
      output: picked('output'),
      parity: percent,
      force: z.boolean(),
      resume: z.boolean(),
    }),
    add: codedPlan.extend({
      archive: picked('archive'),
      replace: z.boolean(),
      resume: z.boolean(),
    }),
    verify: view.extend({ against: sources.optional() }),
    restore: view.extend({
      target: picked('target'),
      selection: selection.optional(),
      force: z.boolean(),
    }),
    remove: view.extend({ selection, fingerprint: z.string() }),
    protect: view.extend({ parity: percent }),
    repair: file.extend({ output: picked('output') }),
    report: view.extend({ format: z.enum(REPORT_FORMATS), output: picked('output') }),
  };
}

type Inputs<Schemas> = { [Name in keyof Schemas]: z.infer<Schemas[Name]> };
export type HostRequests = Inputs<ReturnType<typeof hostSchemas>>;
export type EngineRequests = Inputs<ReturnType<typeof engineSchemas>>;
export type Requests = HostRequests & EngineRequests;
export type RequestName = keyof Requests;

export type PlanRef = EngineRequests['estimate'];
export type ArchiveRef = Omit<EngineRequests['protect'], 'parity'>;
export type FileRef = EngineRequests['inspect'];
