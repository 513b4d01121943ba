import { computed, type ComputedRef } from 'vue';
import type { ShownSlice } from '../../../contract/inspect.js';
import type { Layer } from './paint-slice.js';
import { type GreyWindow, SlicePicture } from './slice-picture.js';

/** The pictures of a slice. `scale` gives the screen's pixels that one pixel at full size takes. */
export function useLayer(
  slice: () => ShownSlice | null,
  grey: () => GreyWindow | null,
  scale: () => number,
): ComputedRef<Layer | null> {
  const [original, restored, difference] = [
    new SlicePicture(),
    new SlicePicture(),
    new SlicePicture(),
  ];
  const cell = computed(() => Math.max(1, Math.ceil(1 / (scale() * (slice()?.step ?? 1)))));
  const values = computed(() => {
    const [shown, window] = [slice(), grey()];
    if (!shown || !window) return null;
    return {
      original: shown.original && original.showValues(shown, shown.original, window),
      restored: restored.showValues(shown, shown.restored, window),
    };
  });
  return computed(() => {
    const shown = slice();
    if (!shown || !values.value) return null;
    const marks = shown.differs && difference.showDifferences(shown, shown.differs, cell.value);
    return { slice: shown, cell: cell.value, pictures: { ...values.value, difference: marks } };
  });
}
