import { defineStore } from 'pinia';
import { computed, ref, watch } from 'vue';
import { type Command, COMMANDS, type Screen } from '../../contract/events.js';
import { ask, onAppEvent, request } from '../lib/bridge.js';
import { nameOf, sentence } from '../lib/format.js';
import { useArchiveActions } from './archive-actions.js';
import { useArchive } from './archive.js';
import { useJob } from './job.js';
import { useOpened } from './opened.js';
import { type Arrival, usePlan } from './plan.js';
import { useShell } from './shell.js';
import { useTable } from './table.js';
import { useUnfinished } from './unfinished.js';

export const SEARCH_FIELD = 'archive-search';

/** Commands that write to the archive, and so apply to its last commit only, and to no part alone. */
const CHANGING: Command[] = ['add', 'remove', 'protect', 'encrypt', 'keys'];
const OF_SETS: Command[] = ['parts', 'reindex'];

/** The commands that menus, shortcuts and buttons share, and what main asks the window to do. */
export const useCommands = defineStore('commands', () => {
  const shell = useShell();
  const job = useJob();
  const plan = usePlan();
  const archive = useArchive();
  const actions = useArchiveActions();
  const opened = useOpened();
  const table = useTable();
  const unfinished = useUnfinished();
  const writingSample = ref(false);
  const screen = computed((): Screen => (job.current ? 'running' : shell.place));

  async function choose(files: boolean): Promise<void> {
    const sources = await ask('chooseSources', { files });
    if (sources.length > 0) await plan.begin(sources);
  }

  async function openArchive(): Promise<void> {
    const path = await ask('chooseArchive');
    if (path) await archive.open(path);
  }

  /** The dialog starts where `part` lies. */
  async function openSet(part?: string): Promise<void> {
    const folder = await ask('chooseSet', { part });
    const isJob = folder?.endsWith('.partial') && (await unfinished.offer(folder));
    if (folder && !isJob) await archive.open(folder);
  }

  async function sample(): Promise<void> {
    if (writingSample.value) return;
    writingSample.value = true;
    const folder = await ask('samplePlace');
    const outcome = await request('writeSample', { folder });
    if (outcome.ok) await plan.begin([folder]);
    writingSample.value = false;
    shell.notice = outcome.ok
      ? { tone: 'muted', title: 'This data is synthetic.', text: 'It comes from no person.' }
      : { tone: 'bad', title: 'No sample could be made.', text: sentence(outcome.failure.message) };
  }

  const handlers: Record<Command, () => unknown> = {
    chooseFolders: () => choose(false),
    chooseFiles: () => choose(true),
    openArchive,
    openSet,
    sample,
    home: () => shell.go('start'),
    search: () => document.getElementById(SEARCH_FIELD)?.focus(),
    verify: () => actions.verify(),
    compare: actions.compare,
    parts: () => (actions.dialog = 'parts'),
    restore: () => (actions.dialog = 'restore'),
    openFolder: opened.openFolder,
    add: actions.add,
    remove: () => (actions.dialog = 'remove'),
    protect: () => (actions.dialog = 'protect'),
    repair: actions.repair,
    reindex: () => (archive.toReindex = archive.summary?.archive ?? null),
    encrypt: actions.chooseEncryptedCopy,
    keys: () => (actions.dialog = 'keys'),
    export: () => (actions.dialog = 'export'),
    report: () => (actions.dialog = 'report'),
  };

  function applies(command: Command): boolean {
    const screens: Screen[] = COMMANDS[command];
    const isLastCommit = archive.summary?.commit === archive.summary?.commits.at(-1)?.number;
    if (CHANGING.includes(command) && (!isLastCommit || archive.summary?.partOf)) return false;
    if (OF_SETS.includes(command) && !archive.summary?.set) return false;
    if (command === (archive.summary?.encrypted ? 'encrypt' : 'keys')) return false;
    if (command === 'remove' && table.selected.size === 0) return false;
    if (command === 'openFolder' && (!opened.canMount || opened.isMounting)) return false;
    return screens.includes(screen.value);
  }

  function run(command: Command): void {
    if (!applies(command)) return;
    actions.dialog = unfinished.offered = archive.toReindex = null;
    void handlers[command]();
  }

  function receive(arrival: Arrival): void {
    if (screen.value === 'running') return;
    if (screen.value === 'plan') plan.arrival = arrival;
    else if (arrival.type === 'open-archive') void archive.open(arrival.archive);
    else void plan.begin(arrival.sources);
  }

  async function receivePartial(path: string): Promise<void> {
    if (job.current || (await unfinished.offer(path))) return;
    if (!/\.cf[as]\.partial$/i.test(path))
      return receive({ type: 'open-sources', sources: [path] });
    shell.notice = {
      tone: 'warn',
      title: `${nameOf(path)} cannot be resumed.`,
      text: 'It does not say what its sources were. Pack those folders again.',
    };
  }

  const offered = computed(() => (Object.keys(COMMANDS) as Command[]).filter(applies));
  watch(offered, (commands) => ask('offer', { commands }), { immediate: true });

  onAppEvent('command', ({ command }) => run(command));
  onAppEvent('open-archive', receive);
  onAppEvent('open-sources', receive);
  onAppEvent('open-partial', ({ path }) => receivePartial(path));
  onAppEvent('engine-stopped', ({ message }) => {
    shell.notice = { tone: 'bad', title: message, text: 'It starts again when it is next needed.' };
  });
  void ask('ready');

  return { screen, writingSample, applies, run, openSet };
});
