import { defineStore } from 'pinia';
import { ref, shallowRef } from 'vue';
import type { Page } from '../../contract/paging.js';
import type { Screen } from '../../contract/events.js';
import type { Omission } from '../../contract/vocabulary.js';
import type { Tone } from '../lib/words.js';

export interface NamedList {
  label: string;
  names: Page<string | Omission>;
}

export interface Notice {
  tone: Tone;
  title: string;
  text?: string;
  lists?: NamedList[];
  action?: { label: string; run: () => void };
}

/** Which screen the user is on, and the outcome of the last thing that they did. */
export const useShell = defineStore('shell', () => {
  const place = ref<Exclude<Screen, 'running'>>('start');
  const notice = shallowRef<Notice | null>(null);

  function go(to: typeof place.value): void {
    place.value = to;
    notice.value = null;
  }

  return { place, notice, go };
});
