import { z } from 'zod';
import { COLUMNS, EXPORT_FORMATS, REPORT_FORMATS, STATUSES } from './archive.js';
import { count, percent, viewSchema, type PickedPath } from './fields.js';
import { inspectSchemas } from './inspect-requests.js';
import { keySchemas } from './key-requests.js';
import { planSchemas } from './plan-requests.js';
import { DATA_KINDS } from './vocabulary.js';

const nothing = z.undefined();
const name = z.union([z.string(), z.object({ path: z.string(), reason: z.string() })]);
/** A path in a list, with the reason why it is there if that differs from path to path. */
export type ListedName = z.infer<typeof name>;

const filter = z.strictObject({
  search: z.string(),
  kind: z.enum(DATA_KINDS).nullable(),
  status: z.enum(STATUSES).nullable(),
});
export type TableFilter = z.infer<typeof filter>;

const query = z.strictObject({
  filter,
  sort: z.enum(COLUMNS),
  descending: z.boolean(),
  /** One list of paths, in place of the tree. */
  flat: z.boolean(),
  /** Whether all folders are open or closed. Null leaves it to the number of rows. */
  allOpen: z.boolean().nullable(),
  /** The rows that the user has opened or closed since. */
  folded: z.array(z.tuple([count, z.boolean()])),
});
export type TableQuery = z.infer<typeof query>;

/** What passes a filter among ranges of row ids, so that the window need not hold their paths. */
const selection = z.strictObject({ filter, ranges: z.array(z.tuple([count, count])).min(1) });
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
    /** The dialog starts at the folder that `part` lies in. */
    chooseSet: z.strictObject({ part: picked('archive').optional() }),
    chooseTarget: nothing,
    chooseKeyFile: nothing,
    chooseRecoveryFile: z.strictObject({ archive: picked('output') }),
    chooseOutput: z.strictObject({
      format: z.enum([...EXPORT_FORMATS, ...REPORT_FORMATS, 'cfs']),
      beside: z.union([picked('archive'), picked('output')]),
      suffix: z.enum(['', '-repaired', '-export', '-encrypted']),
    }),
    chooseListFile: z.strictObject({ label: z.string().max(200) }),
    suggestOutput: z.strictObject({
      sources: z.array(picked('source')).min(1),
      asSet: z.boolean().optional(),
      /** A name that the user has chosen, of which only the ending is to change. */
      like: picked('output').optional(),
    }),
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
  const file = z.strictObject({ archive: picked('archive') });
  const view = viewSchema(picked);
  const restoring = view.extend({ target: picked('target'), selection: selection.optional() });
  return {
    ...planSchemas(picked),
    ...inspectSchemas(picked),
    ...keySchemas(picked),
    doctor: z.strictObject({}),
    timeDevices: z.strictObject({}),
    writeSample: z.strictObject({ folder: picked('target') }),

    names: z.strictObject({ list: z.string(), offset: count }),
    saveNames: z.strictObject({
      /** A long list by its id, or a short one's names. */
      names: z.union([z.string(), z.array(name)]),
      output: picked('output').endsWith('.txt'),
    }),

    open: file.extend({ commit: count.optional() }),
    rows: view.extend({ query, offset: count }),
    seekRow: view.extend({ query, from: count.nullable(), by: z.int() }),
    spanRows: view.extend({ query, from: count, to: count }),
    detail: view.extend({ query, id: count }),
    tally: view.extend({ selection }),
    absentParts: view.extend({ selection: selection.optional() }),
    previewRestore: restoring,
    previewRemoval: view.extend({ selection }),

    opened: z.strictObject({}),
    openFolder: view,
    openCopy: view.extend({ path: z.string() }),
    /** These two act only on what the service has opened itself. With no locations, all is closed. */
    showOpened: z.strictObject({ location: z.string() }),
    closeOpened: z.strictObject({ locations: z.array(z.string()).optional() }),

    verify: view.extend({ against: sources.optional() }),
    restore: restoring.extend({ force: z.boolean(), fingerprint: z.string().optional() }),
    remove: view.extend({ selection, fingerprint: z.string() }),
    protect: view.extend({ parity: percent }),
    repair: file.extend({ output: picked('output') }),
    /** `force` goes on though parts are missing. */
    reindex: file.extend({ force: z.boolean() }),
    clearOldParts: view,
    export: view.extend({
      format: z.enum(EXPORT_FORMATS),
      output: picked('output'),
      selection: selection.optional(),
      followLinks: z.boolean(),
      skipOwners: z.boolean(),
      /** Of a new archive. With neither, it has the keys of this one. */
      plain: z.boolean(),
      newPassphrase: z.string().min(1).optional(),
    }),
    report: view.extend({ format: z.enum(REPORT_FORMATS), output: picked('output') }),
  };
}

type Inputs<Schemas> = { [Name in keyof Schemas]: z.infer<Schemas[Name]> };
export type HostRequests = Inputs<ReturnType<typeof hostSchemas>>;
export type EngineRequests = Inputs<ReturnType<typeof engineSchemas>>;
export type Requests = HostRequests & EngineRequests;
export type RequestName = keyof Requests;

export type ArchiveRef = Omit<EngineRequests['protect'], 'parity'>;
export type FileRef = EngineRequests['inspect'];
