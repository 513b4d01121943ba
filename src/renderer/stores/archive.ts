import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { ArchiveSummary } from '../../contract/archive.js';
import type { Failure } from '../../contract/replies.js';
import type { ArchiveRef } from '../../contract/requests.js';
import { ask, request } from '../lib/bridge.js';
import { nameOf, sentence } from '../lib/format.js';
import { mendingNotice, reindexingNotice } from '../lib/outcome-notices.js';
import { useJob } from './job.js';
import { type Notice, useShell } from './shell.js';
import { useUnlock } from './unlock.js';

/** Parts that come or go, as during a recall, change no row's place. */
export function differsInParts(now: ArchiveSummary | null, before: ArchiveSummary | null): boolean {
  if (!now?.set || now.archive !== before?.archive || now.digest !== before.digest) return false;
  return now.set.parts.some(({ present }, at) => present !== before.set?.parts[at]?.present);
}

/** The open archive. */
export const useArchive = defineStore('archive', () => {
  const shell = useShell();
  const job = useJob();
  const unlock = useUnlock();
  const summary = shallowRef<ArchiveSummary | null>(null);
  const opening = ref<string | null>(null);
  /** The set whose index the user is being asked to rebuild. */
  const toReindex = ref<string | null>(null);
  /** Counts the summaries, so that all that was fetched under an earlier one can be dropped. */
  const revision = ref(0);
  watch(summary, () => revision.value++, { flush: 'sync' });

  const view = computed((): ArchiveRef | null => {
    if (!summary.value) return null;
    const { archive, commit, digest } = summary.value;
    return { archive, commit, digest };
  });

  /** Until a verification has said, repair data is taken to be of use against any damage. */
  const canRepair = computed(() => {
    if (!summary.value) return false;
    const { protection, damaged, doubted, parityPercent } = summary.value;
    return protection?.repairable ?? ((damaged || doubted) && parityPercent > 0);
  });

  function reindexAction(archive: string): Notice['action'] {
    return { label: 'Rebuild the index…', run: () => (toReindex.value = archive) };
  }

  function giveUp(archive: string, failure: Failure): void {
    const { kind, message, takesPassphrase = true, needsIndex } = failure;
    const isDamage = kind === 'damage';
    shell.go('start');
    if (kind === 'locked') {
      unlock.asking = {
        path: archive,
        of: 'archive',
        takesPassphrase,
        whenOpen: () => open(archive),
      };
      return;
    }
    const title = `${nameOf(archive)} cannot be opened.`;
    if (needsIndex) {
      shell.notice = {
        tone: 'bad',
        title,
        text: sentence(message),
        action: reindexAction(archive),
      };
      return;
    }
    shell.notice = {
      tone: 'bad',
      title,
      text: sentence(message) + (isDamage ? ' Repair can help only if it has repair data.' : ''),
      action: isDamage ? { label: 'Repair…', run: () => repair(archive) } : undefined,
    };
  }

  /** Resolves to whether the archive opened. It reports a failure itself. */
  async function open(archive: string, commit?: number): Promise<boolean> {
    opening.value = archive;
    const outcome = await request('open', { archive, commit });
    if (opening.value !== archive) return false;
    opening.value = null;
    if (outcome.ok) {
      summary.value = outcome.value;
      shell.go('archive');
    } else {
      giveUp(archive, outcome.failure);
    }
    return outcome.ok;
  }

  /** Shows it if the file has changed on disk, or a read has met damage, since it was opened. */
  async function refresh(): Promise<void> {
    const before = summary.value;
    if (!before) return;
    const isLast = before.commit === before.commits.at(-1)?.number;
    const { archive } = before;
    const outcome = await request('open', { archive, commit: isLast ? undefined : before.commit });
    if (summary.value !== before || opening.value || shell.place !== 'archive') return;
    if (!outcome.ok) giveUp(archive, outcome.failure);
    else if (JSON.stringify(outcome.value) !== JSON.stringify(before))
      summary.value = outcome.value;
  }

  function goBack(): void {
    shell.go('archive');
    void refresh();
  }

  async function repair(archive: string, isSet = false): Promise<void> {
    const output = await ask('chooseOutput', {
      format: isSet ? 'cfs' : 'cfa',
      beside: archive,
      suffix: '-repaired',
    });
    if (!output) return;
    await job.run('repair', nameOf(archive), { archive, output }, async (mending) => {
      if ((await open(output)) || unlock.asking) shell.notice = mendingNotice(mending, archive);
    });
  }

  async function reindex(archive: string, force: boolean): Promise<void> {
    const failure = await job.run(
      'reindex',
      nameOf(archive),
      { archive, force },
      async (rebuilt) => {
        if (await open(archive)) shell.notice = reindexingNotice(rebuilt);
      },
    );
    if (failure && shell.notice) shell.notice = { ...shell.notice, action: reindexAction(archive) };
    if (failure?.kind !== 'locked') return;
    const { takesPassphrase = true } = failure;
    shell.notice = null;
    unlock.asking = {
      path: archive,
      of: 'parts',
      takesPassphrase,
      whenOpen: () => reindex(archive, force),
    };
  }

  return {
    summary,
    view,
    canRepair,
    opening,
    toReindex,
    open,
    reindexAction,
    revision,
    refresh,
    goBack,
    repair,
    reindex,
  };
});
