import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import type { AppEvent } from '../../contract/events.js';
import type { NewKeys } from '../../contract/key-requests.js';
import type { CodingChoices, ScanChoices } from '../../contract/plan-requests.js';
import type { Resumable, SavedWork } from '../../contract/plan.js';
import type { DataKind, Mode } from '../../contract/vocabulary.js';
import { ask, request } from '../lib/bridge.js';
import { nameOf } from '../lib/format.js';
import { additionNotice } from '../lib/outcome-notices.js';
import { useQuery } from '../lib/query.js';
import { DEFAULT_PARITY, DEFAULT_PART_SIZE } from '../lib/words.js';
import { useArchive } from './archive.js';
import { useJob } from './job.js';
import { useShell } from './shell.js';
import { useUnfinished } from './unfinished.js';

const SLOW = { slow: true };
const ALL_AUTO = { recording: 'auto', volume: 'auto', genome: 'auto', other: 'auto' } as const;

/** What was dropped on the window while it showed a plan. */
export type Arrival = Extract<AppEvent, { type: 'open-sources' | 'open-archive' }>;

interface Choices {
  scan: ScanChoices;
  coding: CodingChoices;
  asSet: boolean;
  /** Null while the field holds no size that can be used. */
  partSize: number | null;
  withParity: boolean;
  parity: number;
  encrypt: boolean;
  replace: boolean;
  comparing: boolean;
}

function firstChoices(): Choices {
  return {
    scan: { exclude: [], followLinks: false, layoutByGroup: [], layoutByPath: [] },
    coding: {
      modeByKind: { ...ALL_AUTO },
      modeByPath: [],
      gzip: 'exact',
      unwrap: 'on',
      device: 'auto',
      chunkBytes: 8192,
      banks: 'split',
    },
    asSet: false,
    partSize: DEFAULT_PART_SIZE,
    withParity: true,
    parity: DEFAULT_PARITY,
    encrypt: false,
    replace: false,
    comparing: false,
  };
}

function withPair<Value>(
  pairs: [string, Value][],
  key: string,
  value: Value | undefined,
): [string, Value][] {
  const others = pairs.filter(([other]) => other !== key);
  return value === undefined ? others : [...others, [key, value]];
}

/** A name beside a folder that another source holds would lie inside that source. */
function suggestOutput(paths: string[], asSet = false, like?: string): Promise<string> {
  const holds = (folder: string, path: string): boolean =>
    path.startsWith(folder) && /^[\\/]./.test(path.slice(folder.length));
  const sources = paths.filter((path) => !paths.some((folder) => holds(folder, path)));
  return ask('suggestOutput', { sources, asSet, like });
}

/** What is about to be packed, or added, and how. */
export const usePlan = defineStore('plan', () => {
  const shell = useShell();
  const job = useJob();
  const archive = useArchive();
  const unfinished = useUnfinished();

  const sources = ref<string[]>([]);
  const choices = reactive(firstChoices());
  const output = ref('');
  const adding = ref(false);
  /** The save dialog has asked before it gave the name of a file that exists. */
  const mayOverwrite = ref(false);
  /** Until the user names the archive, its name follows the sources. */
  let isNamed = false;
  const arrival = shallowRef<Arrival | null>(null);

  const active = computed(() => shell.place === 'plan' && !job.current);
  watch(active, () => (arrival.value = null));
  const parity = computed(() => (choices.withParity ? choices.parity : 0));
  const partSize = computed(() => (choices.asSet && choices.partSize) || undefined);
  const scanned = computed(() => ({ sources: sources.value, scan: choices.scan }));
  const coded = computed(() => ({ ...scanned.value, coding: choices.coding }));

  const survey = useQuery('survey', () => (active.value ? scanned.value : null), SLOW);
  const place = computed(() => ({
    sources: sources.value,
    adding: adding.value,
    asSet: choices.asSet,
  }));
  const destination = useQuery('destination', () =>
    active.value ? { ...place.value, path: output.value } : null,
  );
  const hasFiles = computed(() => !!survey.value && survey.value.files + survey.value.links > 0);

  const modesOf = (kind: DataKind): Mode[] =>
    survey.value?.kinds.find((one) => one.kind === kind)?.modes.map(({ mode }) => mode) ?? [];

  // Trials are timed, so they run one after another.
  const mayTry = computed(() => active.value && hasFiles.value && !survey.pending);
  const writing = computed(() =>
    adding.value
      ? { addTo: output.value, replace: choices.replace }
      : { parity: parity.value, partSize: partSize.value },
  );
  const estimate = useQuery(
    'estimate',
    () => (mayTry.value ? { ...coded.value, ...writing.value } : null),
    SLOW,
  );
  const estimated = computed(
    () => mayTry.value && !!(estimate.value ?? estimate.failure) && !estimate.pending,
  );
  const withoutModes = computed(() => ({
    ...choices.coding,
    modeByKind: ALL_AUTO,
    modeByPath: [],
  }));
  /** Gzip files have choices of their own. A choice that was made stays in sight. */
  const offersUnwrapping = computed(() => {
    const { containers, gzip } = survey.value ?? {};
    return containers?.files !== gzip?.files || choices.coding.unwrap === 'off';
  });
  const unwrapTimes = useQuery(
    'timeUnwrapping',
    () =>
      estimated.value && offersUnwrapping.value
        ? { ...scanned.value, coding: { ...withoutModes.value, unwrap: 'on' as const } }
        : null,
    SLOW,
  );
  const gzipTimes = useQuery(
    'timeGzip',
    () =>
      estimated.value && survey.value?.gzip.files && !unwrapTimes.pending
        ? { ...scanned.value, coding: { ...withoutModes.value, gzip: 'exact' as const } }
        : null,
    SLOW,
  );
  const comparison = useQuery(
    'compareModes',
    () =>
      estimated.value && choices.comparing && !unwrapTimes.pending && !gzipTimes.pending
        ? { ...scanned.value, coding: withoutModes.value }
        : null,
    SLOW,
  );

  /** Starts a plan for a new archive, or for adding to one. */
  async function begin(paths: string[], addTo?: string): Promise<void> {
    output.value = addTo ?? (await suggestOutput(paths));
    adding.value = isNamed = addTo !== undefined;
    mayOverwrite.value = false;
    sources.value = paths;
    Object.assign(choices, firstChoices());
    for (const query of [survey, destination, estimate, unwrapTimes, gzipTimes, comparison])
      query.refresh();
    shell.go('plan');
  }

  async function setSources(paths: string[]): Promise<void> {
    sources.value = paths;
    if (!isNamed) output.value = await suggestOutput(paths, choices.asSet);
  }

  /** The name takes the ending of its form. */
  async function setForm(asSet: boolean): Promise<void> {
    output.value = await suggestOutput(sources.value, asSet, isNamed ? output.value : undefined);
    choices.asSet = asSet;
    mayOverwrite.value = false;
  }

  function addSources(paths: string[]): Promise<void> {
    return setSources([...new Set([...sources.value, ...paths])]);
  }

  function removeSource(path: string): Promise<void> {
    return setSources(sources.value.filter((source) => source !== path));
  }

  async function chooseOutput(): Promise<void> {
    const format = choices.asSet ? 'cfs' : 'cfa';
    const chosen = await ask('chooseOutput', { format, beside: output.value, suffix: '' });
    if (!chosen) return;
    const found = await request('destination', { ...place.value, path: chosen });
    output.value = chosen;
    isNamed = true;
    mayOverwrite.value = found.ok && found.value.exists;
    destination.refresh();
  }

  function overrideOf(path: string): Mode | undefined {
    return choices.coding.modeByPath.find(([other]) => other === path)?.[1];
  }

  const overriddenKinds = reactive(new Map<string, DataKind>());
  function override(path: string, kind: DataKind, mode: Mode | undefined): void {
    choices.coding.modeByPath = withPair(choices.coding.modeByPath, path, mode);
    overriddenKinds.set(path, kind);
  }

  function overridesIn(kind: DataKind): number {
    return choices.coding.modeByPath.filter(([path]) => overriddenKinds.get(path) === kind).length;
  }

  const layoutGroupOfPath = new Map<string, string>();

  /** States or withdraws the layout of one file, or with no path that of every file of its group. */
  function stateLayout(group: string, path: string | null, layout: string | undefined): void {
    const { scan } = choices;
    if (path === null) {
      scan.layoutByGroup = withPair(scan.layoutByGroup, group, layout);
      scan.layoutByPath = scan.layoutByPath.filter(([one]) => layoutGroupOfPath.get(one) !== group);
    } else {
      scan.layoutByPath = withPair(scan.layoutByPath, path, layout);
      layoutGroupOfPath.set(path, group);
    }
  }

  function hasStatedLayout(group: string, path: string | null): boolean {
    const { layoutByGroup, layoutByPath } = choices.scan;
    if (path !== null) return layoutByPath.some(([one]) => one === path);
    return (
      layoutByGroup.some(([key]) => key === group) ||
      layoutByPath.some(([one]) => layoutGroupOfPath.get(one) === group)
    );
  }

  /** As it is now: a job may have come, gone or been unlocked since the plan began. */
  async function savedWork(): Promise<SavedWork | null> {
    const found = await request('destination', { ...place.value, path: output.value });
    return found.ok ? found.value.saved : null;
  }

  /** `discard` is the fingerprint of the saved work that the user has agreed to lose. */
  async function start(discard?: string, keys?: NewKeys): Promise<void> {
    const path = output.value;
    const plan = { ...coded.value, resume: false, discard } as const;
    if (adding.value) {
      const input = { ...plan, archive: path, replace: choices.replace };
      await job.run('add', nameOf(path), input, async (addition) => {
        if (await archive.open(path)) shell.notice = additionNotice(addition);
      });
    } else {
      const input = {
        ...plan,
        output: path,
        parity: parity.value,
        partSize: partSize.value,
        force: mayOverwrite.value,
        keys,
      };
      await job.run('pack', nameOf(path), input, () => archive.open(path));
    }
    destination.refresh();
  }

  async function resume(saved: Resumable): Promise<void> {
    await unfinished.resume(saved);
    destination.refresh();
  }

  return {
    sources,
    choices,
    modesOf,
    output,
    adding,
    mayOverwrite,
    scanned,
    hasFiles,
    arrival,
    survey,
    destination,
    estimate,
    offersUnwrapping,
    unwrapTimes,
    gzipTimes,
    comparison,
    begin,
    addSources,
    removeSource,
    setForm,
    chooseOutput,
    overrideOf,
    override,
    overridesIn,
    stateLayout,
    hasStatedLayout,
    savedWork,
    start,
    resume,
  };
});
