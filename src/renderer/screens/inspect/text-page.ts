import { computed, reactive, ref } from 'vue';
import { clamp } from '@vueuse/core';
import type { Size } from './geometry.js';
import type { Notation } from './text-lines.js';

export const LINE_HEIGHT = 18;
export const PADDING = 8;
/** Of the widest common monospace font, at 12 px. */
const CHARACTER_WIDTH = 7.25;

export interface TextPage {
  /** A pane's size, which decides how much a page holds. */
  size: Size;
  /** The first symbol shown. It starts a line, whatever is assigned. */
  offset: number;
  readonly perLine: number;
  readonly length: number;
  readonly lastOffset: number;
  /** Brings a symbol to the middle of the page. */
  show(place: number): void;
}

/** Which part of a long run of bytes or bases is in view. */
export function useTextPage(
  notation: Pick<Notation<never>, 'perLine'>,
  total: () => number,
): TextPage {
  const size = ref({ width: 0, height: 0 });
  /** Kept as the page's middle, so that what was sought stays in view when the size changes. */
  const middle = ref(0);
  const perLine = computed(() =>
    notation.perLine((size.value.width - 2 * PADDING) / CHARACTER_WIDTH),
  );
  const lines = computed(() =>
    Math.max(1, Math.floor((size.value.height - 2 * PADDING) / LINE_HEIGHT)),
  );
  const lastLine = computed(() => Math.max(0, Math.ceil(total() / perLine.value) - lines.value));
  return reactive({
    size,
    perLine,
    length: computed(() => lines.value * perLine.value),
    lastOffset: computed(() => lastLine.value * perLine.value),
    offset: computed({
      get: () =>
        perLine.value *
        clamp(Math.floor(middle.value / perLine.value) - (lines.value >> 1), 0, lastLine.value),
      set: (offset) => (middle.value = offset + (lines.value >> 1) * perLine.value),
    }),
    show: (place: number) => (middle.value = place),
  });
}
