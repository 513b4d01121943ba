import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import type {
  EngineRequests,
  Selection,
  TableFilter,
  TableQuery,
} from '../../src/contract/requests.js';
import type { Call } from '../../src/service/call.js';
import { createService } from '../../src/service/service.js';
import { scratchFolder, writeTree } from '../support/files.js';
import type { Harm } from '../support/harm.js';
import { ON_WINDOWS } from '../support/platform.js';

export const NO_FILTER: TableFilter = { search: '', kind: null, status: null };
export const BY_PATH: TableQuery = {
  filter: NO_FILTER,
  sort: 'path',
  descending: false,
  flat: false,
  allOpen: true,
  folded: [],
};

/** What Select All selects under a filter. */
export function allOf(filter: Partial<TableFilter>): Selection {
  return { filter: { ...NO_FILTER, ...filter }, ranges: [[0, Number.MAX_SAFE_INTEGER]] };
}

const ignore = () => undefined;

/** A whole second, which can be set again exactly. */
const LONG_AGO = 1e9;

export function planOf(source: string, { gzip = 'exact', followLinks = false } = {}) {
  const modeByKind = { recording: 'auto', volume: 'auto', genome: 'auto', other: 'auto' };
  return {
    sources: [source],
    scan: { exclude: [], followLinks, layoutByGroup: [], layoutByPath: [] },
    coding: { modeByKind, modeByPath: [], gzip, device: 'cpu', chunkBytes: 8192, banks: 'split' },
  } as EngineRequests['estimate'];
}

/** The service without a window, and a folder `lab` of these files for it to pack. */
export function session(files: Record<string, Uint8Array | string>, partSize?: number) {
  const folder = scratchFolder();
  const lab = writeTree(join(folder, 'lab'), files);
  const archive = join(folder, partSize ? 'lab.cfs' : 'lab.cfa');
  const records = join(folder, 'records');
  let service = createService(records);

  async function ask<Name extends keyof EngineRequests>(
    name: Name,
    input: EngineRequests[Name],
    onProgress: Call['onProgress'] = () => {},
    replaces?: string,
    signal = new AbortController().signal,
  ) {
    const outcome = await service(name, input, { signal, onProgress, onFile() {}, replaces });
    if (!outcome.ok) throw Object.assign(new Error(), outcome.failure);
    return outcome.value;
  }

  // Windows does not delete an archive that Inspect has open. Any job closes that, even one that fails.
  if (ON_WINDOWS) onTestFinished(() => ask('verify', { archive: folder }).then(ignore, ignore));

  const summary = (commit?: number) => ask('open', { archive, commit });
  async function view(number?: number) {
    const { commit, digest } = await summary(number);
    return { archive, commit, digest };
  }

  return {
    ...{ folder, lab, archive, records, ask, summary, view },
    /** Each row's status, by its path. */
    async statuses(commit?: number) {
      const { rows } = await ask('rows', { ...(await view(commit)), query: BY_PATH, offset: 0 });
      return Object.fromEntries(rows.map(({ path, status }) => [path, status]));
    },
    /** The text of all the app's records. */
    recorded: () =>
      readdirSync(records)
        .map((name) => readFileSync(join(records, name), 'utf8'))
        .join(),
    async erase(search: string) {
      const chosen = { ...(await view()), selection: allOf({ search }) };
      const { fingerprint } = await ask('previewRemoval', chosen);
      await ask('remove', { ...chosen, fingerprint });
    },
    restart: () => void (service = createService(records)),
    async pack(plan = planOf(lab), onProgress?: Call['onProgress']) {
      const choices = { output: archive, parity: 0, force: false, resume: false } as const;
      await ask('pack', { ...plan, ...choices, partSize }, onProgress);
      return view();
    },
    add: (source: string) =>
      ask('add', { ...planOf(source), archive, replace: true, resume: false }),
    /** Verifies the archive, then harms it as a failing disk would: with no change of its times. */
    async rotAfterCheck(harm: Harm) {
      utimesSync(archive, LONG_AGO, LONG_AGO);
      await ask('verify', await view());
      writeFileSync(archive, harm(readFileSync(archive)));
      utimesSync(archive, LONG_AGO, LONG_AGO);
    },
  };
}
