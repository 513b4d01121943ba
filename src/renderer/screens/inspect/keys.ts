import { useEventListener } from '@vueuse/core';

/** What each key does, by its `KeyboardEvent.key`. */
export type Keys = Record<string, (event: KeyboardEvent) => unknown>;

const TAKES_ALL_KEYS = 'dialog, select, input:not([type=range])';
const MOVES_A_SLIDER = /^(Arrow|Home|End)/;

/** Acts on keys wherever the focus is, unless the control that has it uses them. */
export function useKeys(keys: () => Keys): void {
  useEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const act = keys()[key];
    if (!act || ctrlKey || metaKey || altKey || defaultPrevented) return;
    if (target instanceof Element) {
      if (target.closest(TAKES_ALL_KEYS)) return;
      if (target.matches('[type=range]') && MOVES_A_SLIDER.test(key)) return;
    }
    event.preventDefault();
    act(event);
  });
}
