import { createSharedComposable, usePreferredDark } from '@vueuse/core';
import { computed, type ComputedRef } from 'vue';

const NAMES = [
  'surface',
  'sunken',
  'line',
  'edge',
  'text',
  'muted',
  'accent',
  'bad',
  'bad-soft',
  'warn',
  'warn-soft',
  'sans',
] as const;

export type Palette = Record<(typeof NAMES)[number], string> & { dark: boolean };

/** The theme's colours and font, for canvases, which cannot use CSS variables. */
export const usePalette = createSharedComposable((): ComputedRef<Palette> => {
  const dark = usePreferredDark();
  return computed(() => {
    const style = getComputedStyle(document.documentElement);
    const values = NAMES.map((name) => [name, style.getPropertyValue(`--${name}`)]);
    return { ...Object.fromEntries(values), dark: dark.value };
  });
});
