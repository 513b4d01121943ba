import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { Resumable } from '../../contract/plan.js';
import { onAppEvent, request } from '../lib/bridge.js';
import { nameOf } from '../lib/format.js';
import { additionNotice } from '../lib/outcome-notices.js';
import { useArchive } from './archive.js';
import { useJob } from './job.js';
import { useShell } from './shell.js';
import { useUnlock } from './unlock.js';

/** Jobs that were cut short, and going on with them. */
export const useUnfinished = defineStore('unfinished', () => {
  const archive = useArchive();
  const job = useJob();
  const shell = useShell();
  const unlock = useUnlock();

  /** The working files of the jobs that the app started, and did not see succeed. */
  const started = shallowRef<string[]>([]);
  onAppEvent('started-jobs', ({ paths }) => (started.value = paths));

  /** The job that the user is being shown, before it is resumed. */
  const offered = shallowRef<Resumable | null>(null);

  /** Resolves to whether the file holds a job. */
  async function offer(path: string): Promise<boolean> {
    const outcome = await request('unfinished', { paths: [path] });
    const [found = null] = outcome.ok ? outcome.value : [];
    // A cluster's job is only shown, and its key may lie on the cluster.
    const needsKey = found?.locked && !found.isShared;
    offered.value = needsKey ? null : found;
    if (needsKey) {
      unlock.asking = { path, of: 'job', takesPassphrase: true, whenOpen: () => offer(path) };
    }
    return found !== null;
  }

  async function resume({ command, archive: made, path, fingerprint }: Resumable): Promise<void> {
    const input = { resume: true, path, fingerprint } as const;
    if (command === 'pack')
      return void (await job.run('pack', nameOf(made), input, () => archive.open(made)));
    await job.run('add', nameOf(made), input, async (addition) => {
      if (await archive.open(made)) shell.notice = additionNotice(addition);
    });
  }

  return { started, offered, offer, resume };
});
