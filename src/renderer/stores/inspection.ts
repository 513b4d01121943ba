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
  /** The array or member to show, once the user has chosen one. */
  const part = ref<string>();
  const file = computed(
    (): FileRef | null => archive.view && { ...archive.view, path: path.value, part: part.value },
  );

  function open(toShow: string, wholeSeries: boolean): void {
    asSeries.value = wholeSeries;
    path.value = toShow;
    part.value = undefined;
    shell.go('inspect');
  }

  return { path, part, asSeries, file, open };
});
