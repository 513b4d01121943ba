import { computed, reactive, ref } from 'vue';
import { clamp } from '@vueuse/core';
import { useContext } from './context.js';
import type { Size } from './geometry.js';
import type { Notation } from './text-lines.js';

const LINE_HEIGHT = 18;
const PADDING = 8;
export const TEXT_METRICS = { lineHeight: `${LINE_HEIGHT}px`, padding: `${PADDING}px` };
/** Of the widest common monospace font, at 12 px. */
const CHARACTER_WIDTH = 7.25;

interface Marked {
  start: number;
  end: number;
}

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
  /** Does so, and marks some symbols from there on. */
  mark(place: number, length?: number): void;
  restart(): void;
  readonly marked: Marked | null;
  /** The mark if it is in view, or else the page's start. */
  readonly here: { offset: number; isMarked: boolean };
}

/** Which part of a long run of bytes or bases is in view. `total` is infinite until it is known. */
export function useTextPage(
  name: string,
  notation: Pick<Notation<never>, 'perLine'>,
  total: () => number,
): TextPage {
  const { kept } = useContext();
  const marked = kept<Marked | null>(`${name} marked`, null);
  const size = ref({ width: 0, height: 0 });
  /** Kept as the page's middle, so that what was sought stays in view when the size changes. */
  const middle = kept(`${name} middle`, 0);
  const perLine = computed(() =>
    notation.perLine((size.value.width - 2 * PADDING) / CHARACTER_WIDTH),
  );
  const lines = computed(() =>
    Math.max(1, Math.floor((size.value.height - 2 * PADDING) / LINE_HEIGHT)),
  );
  const lastLine = computed(() => Math.max(0, Math.ceil(total() / perLine.value) - lines.value));
  const length = computed(() => lines.value * perLine.value);
  const offset = computed({
    get: () =>
      perLine.value *
      clamp(Math.floor(middle.value / perLine.value) - (lines.value >> 1), 0, lastLine.value),
    set: (first) => {
      const line = clamp(Math.floor(first / perLine.value), 0, lastLine.value);
      middle.value = line === 0 ? 0 : (line + (lines.value >> 1)) * perLine.value;
    },
  });
  const page = reactive({
    ...{ size, perLine, length, offset, marked },
    lastOffset: computed(() =>
      total() < Infinity ? lastLine.value * perLine.value : offset.value,
    ),
    here: computed(() => {
      const start = marked.value?.start ?? -1;
      const isMarked = start >= offset.value && start < offset.value + length.value;
      return { offset: isMarked ? start : offset.value, isMarked };
    }),
    show: (place: number) => (middle.value = place),
    mark(start: number, count = 1) {
      middle.value = start;
      marked.value = { start, end: start + count };
    },
    restart() {
      middle.value = 0;
      marked.value = null;
    },
  });
  return page;
}
