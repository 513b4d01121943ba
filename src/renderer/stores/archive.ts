import { defineStore } from 'pinia';
import { computed, ref, shallowRef } from 'vue';
import type { ArchiveSummary } from '../../contract/archive.js';
import type { ArchiveRef } from '../../contract/requests.js';
import { ask, request } from '../lib/bridge.js';
import { bytes, nameOf, sentence, shown } from '../lib/format.js';
import { useJob } from './job.js';
import { useShell } from './shell.js';

/** The open archive. */
export const useArchive = defineStore('archive', () => {
  const shell = useShell();
  const job = useJob();
  const summary = shallowRef<ArchiveSummary | null>(null);
  const opening = ref<string | null>(null);

  const view = computed((): ArchiveRef | null => {
    if (!summary.value) return null;
    const { archive, commit, digest } = summary.value;
    return { archive, commit, digest };
  });

  /** Resolves to whether the archive opened. It reports a failure itself. */
  async function open(archive: string, commit?: number): Promise<boolean> {
    opening.value = archive;
    const outcome = await request('open', { archive, commit });
    if (opening.value !== archive) return false;
    opening.value = null;
    if (outcome.ok) {
      summary.value = outcome.value;
      shell.go('archive');
      return true;
    }
    const { kind, message } = outcome.failure;
    shell.go('start');
    shell.notice = {
      tone: 'bad',
      title: `${nameOf(archive)} cannot be opened.`,
      text: sentence(shown(message)),
      action: kind === 'damage' ? { label: 'Repair…', run: () => repair(archive) } : undefined,
    };
    return false;
  }

  /** After a read has met damage, the engine takes back its checks, and so must the screen. */
  async function reopenDamaged(): Promise<void> {
    const { notice } = shell;
    if (!summary.value) return;
    const { archive, commit } = summary.value;
    if (!(await open(archive, commit))) return;
    shell.notice = notice ?? {
      tone: 'bad',
      title: 'A file could not be decoded.',
      text: 'Verify the archive.',
    };
  }

  async function repair(archive: string): Promise<void> {
    const output = await ask('chooseOutput', {
      format: 'cfa',
      beside: archive,
      suffix: '-repaired',
    });
    if (!output) return;
    await job.run(
      'repair',
      nameOf(archive),
      { archive, output },
      async ({ whole, mendedBytes, warnings }) => {
        if (!(await open(output))) return;
        shell.notice = {
          tone: whole ? 'good' : 'warn',
          title: whole ? 'Repaired.' : 'Repaired in part only.',
          text: [
            `${bytes(mendedBytes)} mended in this new archive. ${nameOf(archive)} was left as it was.`,
            ...warnings,
          ].join(' '),
        };
      },
    );
  }

  return { summary, view, opening, open, reopenDamaged, repair };
});
