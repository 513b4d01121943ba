import { defineStore } from 'pinia';
import { ref, watch } from 'vue';
import type { Removal, ReportFormat } from '../../contract/archive.js';
import type { JobName } from '../../contract/events.js';
import type { Replies } from '../../contract/replies.js';
import type { ArchiveRef, Requests, Selection } from '../../contract/requests.js';
import { ask } from '../lib/bridge.js';
import { nameOf, shown } from '../lib/format.js';
import {
  changeNotice,
  comparisonNotice,
  erasedNames,
  restorationNotice,
  revealAction,
} from '../lib/outcome-notices.js';
import { useArchive } from './archive.js';
import { useJob } from './job.js';
import { usePlan } from './plan.js';
import { useShell } from './shell.js';

/** What can be done with the open archive. */
export const useArchiveActions = defineStore('archive-actions', () => {
  const archive = useArchive();
  const job = useJob();
  const plan = usePlan();
  const shell = useShell();
  const dialog = ref<'restore' | 'remove' | 'protect' | 'report' | null>(null);
  // A dialog is about the archive that it was opened on, and a drop can bring another.
  watch([() => archive.summary, () => shell.place], () => (dialog.value = null), { flush: 'sync' });

  function view(): ArchiveRef {
    if (!archive.view) throw new Error('No archive is open.');
    return archive.view;
  }

  async function run<Name extends JobName>(
    name: Name,
    input: Requests[Name],
    after: (value: Replies[Name]) => unknown,
  ): Promise<void> {
    await job.run(name, nameOf(view().archive), input, after, archive.refresh);
  }

  async function verify(against?: string[]): Promise<void> {
    await run('verify', { ...view(), against }, async (comparison) => {
      await archive.refresh();
      if (!comparison || !archive.summary || shell.place !== 'archive') return;
      shell.notice = comparisonNotice(comparison, archive.summary);
    });
  }

  async function compare(): Promise<void> {
    const sources = await ask('chooseSources', { files: false });
    if (sources.length > 0) await verify(sources);
  }

  async function restore(selection: Selection | undefined, force: boolean): Promise<void> {
    const chosen = { ...view(), selection, force };
    const target = await ask('chooseTarget');
    if (!target) return;
    await run('restore', { ...chosen, target }, (restored) => {
      shell.notice = restorationNotice(restored);
    });
  }

  async function add(): Promise<void> {
    const sources = await ask('chooseSources', { files: false });
    if (sources.length > 0) await plan.begin(sources, view().archive);
  }

  async function remove(selection: Selection, removal: Removal): Promise<void> {
    const { fingerprint } = removal;
    await run('remove', { ...view(), selection, fingerprint }, ({ warnings }) => {
      const title = `${erasedNames(removal)} erased from the archive.`;
      shell.notice = changeNotice(title, warnings);
    });
  }

  async function protect(parity: number): Promise<void> {
    await run('protect', { ...view(), parity }, ({ warnings }) => {
      shell.notice = changeNotice(`The archive now has ${parity}% of repair data.`, warnings);
    });
  }

  async function report(format: ReportFormat): Promise<void> {
    const output = await ask('chooseOutput', { format, beside: view().archive, suffix: '' });
    if (!output) return;
    await run('report', { ...view(), format, output }, ({ damaged }) => {
      shell.notice = {
        tone: damaged ? 'warn' : 'good',
        title: damaged ? 'Report saved, of a damaged archive.' : 'Report saved.',
        text: shown(output),
        action: revealAction(output),
      };
    });
  }

  const repair = (): Promise<void> => archive.repair(view().archive);

  return { dialog, verify, compare, restore, add, remove, protect, repair, report };
});
