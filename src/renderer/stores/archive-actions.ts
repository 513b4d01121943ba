import { defineStore } from 'pinia';
import { ref } from 'vue';
import type { ReportFormat } from '../../contract/archive.js';
import type { JobName } from '../../contract/events.js';
import type { Replies } from '../../contract/replies.js';
import type { ArchiveRef, Requests, Selection } from '../../contract/requests.js';
import { ask } from '../lib/bridge.js';
import { nameOf, plural, shown } from '../lib/format.js';
import { comparisonNotice, restorationNotice, revealAction } from '../lib/outcome-notices.js';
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

  function view(): ArchiveRef {
    if (!archive.view) throw new Error('No archive is open.');
    return archive.view;
  }

  async function run<Name extends JobName>(
    name: Name,
    input: Requests[Name],
    after: (value: Replies[Name]) => unknown,
  ): Promise<void> {
    const outcome = await job.run(name, nameOf(view().archive), input, after);
    if (!outcome.ok && outcome.failure.kind === 'damage') await archive.reopenDamaged();
  }

  async function verify(against?: string[]): Promise<void> {
    await run('verify', { ...view(), against }, async (comparison) => {
      const opened = await archive.open(view().archive, view().commit);
      if (!opened || !comparison || !archive.summary) return;
      const { damage, damagedFiles } = archive.summary;
      shell.notice = comparisonNotice(comparison, damage.total + damagedFiles.total > 0);
    });
  }

  async function compare(): Promise<void> {
    const sources = await ask('chooseSources', { files: false });
    if (sources.length > 0) await verify(sources);
  }

  async function restore(selection: Selection | undefined, force: boolean): Promise<void> {
    const target = await ask('chooseTarget');
    if (!target) return;
    await run('restore', { ...view(), target, selection, force }, async (restored) => {
      shell.notice = restorationNotice(restored);
      if (restored.failed.total > 0) await archive.reopenDamaged();
    });
  }

  async function add(): Promise<void> {
    const sources = await ask('chooseSources', { files: false });
    if (sources.length > 0) await plan.begin(sources, view().archive);
  }

  async function remove(selection: Selection, files: number): Promise<void> {
    await run('remove', { ...view(), selection }, async ({ warnings }) => {
      if (!(await archive.open(view().archive))) return;
      shell.notice = {
        tone: warnings.length > 0 ? 'warn' : 'good',
        title: `${plural(files, 'file')} erased from the archive.`,
        text: warnings.join(' '),
      };
    });
  }

  async function protect(parity: number): Promise<void> {
    await run('protect', { ...view(), parity }, async () => {
      if (!(await archive.open(view().archive))) return;
      shell.notice = { tone: 'good', title: `The archive now has ${parity}% of repair data.` };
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
