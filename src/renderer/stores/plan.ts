import { defineStore } from 'pinia';
import { computed, reactive, ref } from 'vue';
import type { CodingChoices, ScanChoices } from '../../contract/plan-requests.js';
import type { PlanRef } from '../../contract/requests.js';
import type { DataKind, Mode } from '../../contract/vocabulary.js';
import { ask, request } from '../lib/bridge.js';
import { nameOf } from '../lib/format.js';
import { additionNotice } from '../lib/outcome-notices.js';
import { useQuery } from '../lib/query.js';
import { DEFAULT_PARITY } from '../lib/words.js';
import { useArchive } from './archive.js';
import { useJob } from './job.js';
import { useShell } from './shell.js';

const SLOW = { slow: true };
const ALL_AUTO = { recording: 'auto', volume: 'auto', genome: 'auto', other: 'auto' } as const;

interface Choices {
  scan: ScanChoices;
  coding: CodingChoices;
  withParity: boolean;
  parity: number;
  resume: boolean;
  replace: boolean;
  comparing: boolean;
}

function firstChoices(): Choices {
  return {
    scan: { exclude: [], followLinks: false, layouts: {} },
    coding: {
      modeByKind: { ...ALL_AUTO },
      modeByPath: [],
      gzip: 'exact',
      device: 'auto',
      chunkBytes: 8192,
      banks: 'split',
    },
    withParity: true,
    parity: DEFAULT_PARITY,
    resume: true,
    replace: false,
    comparing: false,
  };
}

/** What is about to be packed, or added, and how. */
export const usePlan = defineStore('plan', () => {
  const shell = useShell();
  const job = useJob();
  const archive = useArchive();

  const sources = ref<string[]>([]);
  const choices = reactive(firstChoices());
  const output = ref('');
  const adding = ref(false);
  /** The save dialog has asked before it gave the name of a file that exists. */
  const mayOverwrite = ref(false);

  const active = computed(() => shell.place === 'plan' && !job.current);
  const scanned = computed(() => ({ sources: sources.value, scan: choices.scan }));
  const coded = computed((): PlanRef => ({ ...scanned.value, coding: choices.coding }));

  const survey = useQuery('survey', () => (active.value ? scanned.value : null), SLOW);
  const destination = useQuery('destination', () => (active.value ? { path: output.value } : null));
  const hasFiles = computed(() => !!survey.value && survey.value.files + survey.value.links > 0);

  // Trials are timed, so they run one after another.
  const mayTry = computed(() => active.value && hasFiles.value && !survey.pending);
  const estimate = useQuery('estimate', () => (mayTry.value ? coded.value : null), SLOW);
  const estimated = computed(
    () => mayTry.value && !!(estimate.value ?? estimate.failure) && !estimate.pending,
  );
  const withoutModes = computed(() => ({
    ...choices.coding,
    modeByKind: ALL_AUTO,
    modeByPath: [],
  }));
  const gzipTimes = useQuery(
    'timeGzip',
    () =>
      estimated.value && survey.value?.gzip.files
        ? { ...scanned.value, coding: { ...withoutModes.value, gzip: 'exact' as const } }
        : null,
    SLOW,
  );
  const comparison = useQuery(
    'compareModes',
    () =>
      estimated.value && choices.comparing && !gzipTimes.pending
        ? { ...scanned.value, coding: withoutModes.value }
        : null,
    SLOW,
  );

  /** Starts a plan for a new archive, or for adding to one. */
  async function begin(paths: string[], addTo?: string): Promise<void> {
    output.value = addTo ?? (await ask('suggestOutput', { sources: paths }));
    adding.value = addTo !== undefined;
    mayOverwrite.value = false;
    sources.value = paths;
    Object.assign(choices, firstChoices());
    for (const query of [survey, destination, estimate, gzipTimes, comparison]) query.refresh();
    shell.go('plan');
  }

  async function addSources(): Promise<void> {
    sources.value = [
      ...new Set([...sources.value, ...(await ask('chooseSources', { files: false }))]),
    ];
  }

  async function chooseOutput(): Promise<void> {
    const chosen = await ask('chooseOutput', { format: 'cfa', beside: output.value, suffix: '' });
    if (!chosen) return;
    const found = await request('destination', { path: chosen });
    output.value = chosen;
    mayOverwrite.value = found.ok && found.value.exists;
    destination.refresh();
  }

  function overrideOf(path: string): Mode | undefined {
    return choices.coding.modeByPath.find(([other]) => other === path)?.[1];
  }

  const overriddenKinds = reactive(new Map<string, DataKind>());
  function override(path: string, kind: DataKind, mode: Mode | undefined): void {
    const others = choices.coding.modeByPath.filter(([other]) => other !== path);
    choices.coding.modeByPath = mode ? [...others, [path, mode]] : others;
    overriddenKinds.set(path, kind);
  }

  function overridesIn(kind: DataKind): number {
    return choices.coding.modeByPath.filter(([path]) => overriddenKinds.get(path) === kind).length;
  }

  const parity = computed(() => (choices.withParity && !adding.value ? choices.parity : 0));

  async function start(): Promise<void> {
    const path = output.value;
    if (adding.value) {
      const input = {
        ...coded.value,
        archive: path,
        replace: choices.replace,
        resume: choices.resume,
      };
      await job.run('add', nameOf(path), input, async (addition) => {
        if (await archive.open(path)) shell.notice = additionNotice(addition);
      });
    } else {
      const input = {
        ...coded.value,
        output: path,
        parity: parity.value,
        force: mayOverwrite.value,
        resume: choices.resume && destination.value?.resumable === true,
      };
      await job.run('pack', nameOf(path), input, () => archive.open(path));
    }
    destination.refresh();
  }

  return {
    sources,
    choices,
    output,
    adding,
    mayOverwrite,
    scanned,
    hasFiles,
    parity,
    survey,
    destination,
    estimate,
    gzipTimes,
    comparison,
    begin,
    addSources,
    chooseOutput,
    overrideOf,
    override,
    overridesIn,
    start,
  };
});
