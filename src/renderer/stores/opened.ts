import { useEventListener } from '@vueuse/core';
import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import type { Opened } from '../../contract/opened.js';
import type { ArchiveRef } from '../../contract/requests.js';
import type { AbsentParts } from '../../contract/sets.js';
import { onAppEvent, request } from '../lib/bridge.js';
import { nameOf, sentence } from '../lib/format.js';
import { absentNotice } from '../lib/part-words.js';
import { useArchive } from './archive.js';
import { useDevice } from './device.js';
import { useJob } from './job.js';
import { type Notice, useShell } from './shell.js';
import { useTable } from './table.js';

const USE_A_COPY = 'Select a file and choose “Open a copy” instead.';

function recallNotice(absent: AbsentParts | null): Notice | null {
  return (
    absent && absentNotice(absent, 'Until then the folder lists those files, but cannot read them.')
  );
}

/** The archives that are open as folders, and the temporary copies of files. */
export const useOpened = defineStore('opened', () => {
  const archive = useArchive();
  const device = useDevice();
  const job = useJob();
  const shell = useShell();
  const table = useTable();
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
    const selection = table.selection ?? undefined;
    const needs = archive.summary?.absent && request('absentParts', { ...archive.view, selection });
    const outcome = await request('openFolder', archive.view);
    const absent = await needs;
    await refresh();
    isMounting.value = false;
    hasMountFailed.value = !outcome.ok;
    shell.notice = outcome.ok
      ? recallNotice(absent?.ok ? absent.value : null)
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
