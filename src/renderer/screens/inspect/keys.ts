import { useEventListener } from '@vueuse/core';

/** What each key does, by its `KeyboardEvent.key`. */
export type Keys = Record<string, (event: KeyboardEvent) => unknown>;

const FIELD = 'select, input:not([type=range])';
/** Keys that mean the same with Shift and without. */
const ALSO: Record<string, string> = { '=': '+', N: 'n', P: 'p' };
const MOVES_A_SLIDER = /^(Arrow|Home|End)/;

/** Acts on keys wherever the focus is, unless the control that has it uses them. Esc leaves a field. */
export function useKeys(keys: () => Keys): void {
  useEventListener('keydown', (event) => {
    const { key, target, ctrlKey, metaKey, altKey, defaultPrevented } = event;
    const act = keys()[ALSO[key] ?? key];
    if (!act || ctrlKey || metaKey || altKey || defaultPrevented) return;
    if (target instanceof HTMLElement) {
      if (target.closest('dialog')) return;
      if (target.matches(FIELD)) return key === 'Escape' ? target.blur() : undefined;
      if (target.matches('[type=range]') && MOVES_A_SLIDER.test(key)) return;
    }
    event.preventDefault();
    act(event);
  });
}
