import { defineStore } from 'pinia';
import { computed, ref } from 'vue';
import type { FileRef } from '../../contract/requests.js';
import { useArchive } from './archive.js';
import { useShell } from './shell.js';

/** The file that Inspect shows. */
export const useInspection = defineStore('inspection', () => {
  const archive = useArchive();
  const shell = useShell();
  const path = ref('');
  /** Whether the file stands for its whole series. */
  const asSeries = ref(false);
  const file = computed(
    (): FileRef | null => archive.view && { ...archive.view, path: path.value },
  );

  function open(toShow: string, wholeSeries: boolean): void {
    asSeries.value = wholeSeries;
    path.value = toShow;
    shell.go('inspect');
  }

  return { path, asSeries, file, open };
});
