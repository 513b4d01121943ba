import { useEventListener } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { Opened } from '../../contract/opened.js';
import type { ArchiveRef } from '../../contract/requests.js';
import { onAppEvent, request } from '../lib/bridge.js';
import { nameOf, sentence } from '../lib/format.js';
import { useArchive } from './archive.js';
import { useDevice } from './device.js';
import { useJob } from './job.js';
import { useShell } from './shell.js';

const USE_A_COPY = 'Select a file and choose “Open a copy” instead.';

/** The archives that are open as folders, and the temporary copies of files. */
export const useOpened = defineStore('opened', () => {
  const archive = useArchive();
  const device = useDevice();
  const job = useJob();
  const shell = useShell();
  const all = shallowRef<Opened[]>([]);
  const isMounting = ref(false);
  const hasMountFailed = ref(false);
  const canMount = computed(() => device.doctor.value?.mountObstacle === null);
  const offersCopies = computed(() => !!device.doctor.value?.mountObstacle || hasMountFailed.value);

  async function refresh(): Promise<void> {
    const outcome = await request('opened', {});
    if (outcome.ok) all.value = outcome.value;
  }

  async function openFolder(): Promise<void> {
    if (!archive.view || isMounting.value) return;
    isMounting.value = true;
    const outcome = await request('openFolder', archive.view);
    await refresh();
    isMounting.value = false;
    hasMountFailed.value = !outcome.ok;
    shell.notice = outcome.ok
      ? null
      : {
          tone: 'warn',
          title: 'It cannot be opened as a folder.',
          text: `${sentence(outcome.failure.message)} ${USE_A_COPY}`,
        };
  }

  async function openCopy(view: ArchiveRef, path: string): Promise<void> {
    await job.run('openCopy', nameOf(path), { ...view, path }, () => undefined, archive.refresh);
  }

  async function show({ location }: Opened): Promise<void> {
    await request('showOpened', { location });
    await refresh();
  }

  async function close(some: Opened[]): Promise<void> {
    await request('closeOpened', { locations: some.map(({ location }) => location) });
    await refresh();
  }

  // A job may have made a copy or closed a folder, and the user may have unmounted one elsewhere.
  watch(
    () => job.current === null,
    (isIdle) => isIdle && refresh(),
    { immediate: true },
  );
  useEventListener('focus', () => all.value.length > 0 && refresh());
  onAppEvent('engine-stopped', () => (all.value = []));

  return { all, isMounting, canMount, offersCopies, openFolder, openCopy, show, close };
});
