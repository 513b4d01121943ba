import { defineStore } from 'pinia';
import { ref, shallowRef, watch } from 'vue';
import type { Removal, ReportFormat, RestorePreview } from '../../contract/archive.js';
import type { JobName } from '../../contract/jobs.js';
import type { NewKeys } from '../../contract/key-requests.js';
import type { Replies } from '../../contract/replies.js';
import type { ArchiveRef, Requests, Selection } from '../../contract/requests.js';
import { ask } from '../lib/bridge.js';
import { nameOf, shown } from '../lib/format.js';
import {
  changeNotice,
  comparisonNotice,
  erasedNames,
  exportNotice,
  restorationNotice,
  revealAction,
  withDevices,
} from '../lib/outcome-notices.js';
import { absentNotice } from '../lib/part-words.js';
import { useArchive } from './archive.js';
import { useJob } from './job.js';
import { usePlan } from './plan.js';
import { useShell } from './shell.js';
import { useTable } from './table.js';

/** These stay open while parts are recalled. */
const FOLLOWING_PARTS = new Set<string | null>(['restore', 'export', 'parts']);

/** What can be done with the open archive. */
export const useArchiveActions = defineStore('archive-actions', () => {
  const archive = useArchive();
  const job = useJob();
  const plan = usePlan();
  const shell = useShell();
  const table = useTable();
  const dialog = ref<
    | 'restore'
    | 'replace'
    | 'remove'
    | 'protect'
    | 'export'
    | 'report'
    | 'encrypt'
    | 'keys'
    | 'parts'
    | null
  >(null);
  /** The restore that the `replace` dialog is about. */
  const restoring = shallowRef<Requests['previewRestore'] | null>(null);
  /** Where the `encrypt` dialog's copy goes. */
  const encryptedCopy = ref('');
  // A dialog is about the archive that it was opened on, and a drop can bring another.
  watch(
    [() => archive.summary, () => shell.place],
    ([now], [before]) => {
      if (!FOLLOWING_PARTS.has(dialog.value) || !table.keepsRows(now, before)) dialog.value = null;
    },
    { flush: 'sync' },
  );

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
    await run('verify', { ...view(), against }, async ({ comparison, devices }) => {
      await archive.refresh();
      if (!archive.summary || shell.place !== 'archive') return;
      const notice = withDevices(
        comparison && comparisonNotice(comparison, archive.summary),
        devices,
      );
      if (notice) shell.notice = notice;
    });
  }

  async function compare(): Promise<void> {
    const sources = await ask('chooseSources', { files: false });
    if (sources.length > 0) await verify(sources);
  }

  async function chooseTarget(selection: Selection | undefined): Promise<void> {
    const { summary } = archive;
    const target = await ask('chooseTarget');
    if (!target || archive.summary?.digest !== summary?.digest) return;
    restoring.value = { ...view(), selection, target };
    dialog.value = 'replace';
  }

  /** With a preview, what that lists is replaced. */
  async function restore(
    what: Requests['previewRestore'],
    toReplace: RestorePreview | null,
  ): Promise<void> {
    const input = { ...what, force: toReplace !== null, fingerprint: toReplace?.fingerprint };
    await run('restore', input, (restored) => {
      shell.notice = restorationNotice(restored, what.target);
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

  async function clearOldParts(): Promise<void> {
    await run('clearOldParts', view(), ({ warnings }) => {
      const title = 'The old parts are deleted here. Delete them in any copy of the set too.';
      shell.notice = changeNotice(title, warnings);
    });
  }

  async function chooseEncryptedCopy(): Promise<void> {
    const { archive: beside, digest } = view();
    const format = archive.summary?.set ? 'cfs' : 'cfa';
    const output = await ask('chooseOutput', { format, beside, suffix: '-encrypted' });
    if (!output || archive.summary?.digest !== digest) return;
    encryptedCopy.value = output;
    dialog.value = 'encrypt';
  }

  async function encrypt(output: string, keys: NewKeys): Promise<void> {
    const from = view();
    await run('encrypt', { ...from, output, keys }, async ({ warnings }) => {
      if (!(await archive.open(output))) return;
      const title = `This is the encrypted copy. ${nameOf(from.archive)} is still readable without a key.`;
      shell.notice = changeNotice(title, warnings);
    });
  }

  async function changeKeys(change: Omit<Requests['changeKeys'], keyof ArchiveRef>): Promise<void> {
    await run('changeKeys', { ...view(), ...change }, ({ warnings }) => {
      const rest = change.remove.length > 0 ? ' Earlier copies still open with the old ones.' : '';
      shell.notice = changeNotice(`The keys are changed.${rest}`, warnings);
    });
  }

  async function exportFiles(
    choices: Omit<Requests['export'], keyof ArchiveRef | 'output'>,
  ): Promise<void> {
    // The selection is of the archive that is open now.
    const from = view();
    const output = await ask('chooseOutput', {
      format: choices.format,
      beside: from.archive,
      suffix: '-export',
    });
    if (!output) return;
    await run('export', { ...from, ...choices, output }, (exported) => {
      shell.notice = exportNotice(exported, output);
    });
  }

  async function report(format: ReportFormat): Promise<void> {
    const output = await ask('chooseOutput', { format, beside: view().archive, suffix: '' });
    if (!output) return;
    await run('report', { ...view(), format, output }, ({ damaged, absent }) => {
      if (absent && !damaged) {
        const rest = format === 'md5sum' ? 'lacks those files' : 'calls them unchecked';
        shell.notice = absentNotice(absent, `The report is saved, and ${rest}.`);
        return;
      }
      shell.notice = {
        tone: damaged ? 'warn' : 'good',
        title: damaged ? 'Report saved, of a damaged archive.' : 'Report saved.',
        text: shown(output),
        action: revealAction(output),
      };
    });
  }

  async function repair(): Promise<void> {
    if (archive.canRepair) return archive.repair(view().archive, !!archive.summary?.set);
    shell.notice = archive.summary?.damaged
      ? { tone: 'warn', title: 'Repair cannot mend this archive.' }
      : { tone: 'muted', title: 'No damage is known in this copy.', text: 'Verify looks for it.' };
  }

  return {
    dialog,
    restoring,
    verify,
    compare,
    chooseTarget,
    restore,
    add,
    remove,
    protect,
    clearOldParts,
    repair,
    encryptedCopy,
    chooseEncryptedCopy,
    encrypt,
    changeKeys,
    exportFiles,
    report,
  };
});
