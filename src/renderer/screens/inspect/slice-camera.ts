import { clamp } from '@vueuse/core';
import { computed, ref, type ComputedRef, type Ref } from 'vue';
import type { Area, ShownSlice } from '../../../contract/inspect.js';
import { useContext } from './context.js';
import type { Point, Size } from './geometry.js';
import { placeOf, type Camera } from './paint-slice.js';

/** Zoomed in all the way, about this many pixels are in view each way. */
const FEWEST_PIXELS = 8;
/** Areas start and end on a grid of this many pixels, so that a small pan asks for no new one. */
const AREA_GRID = 128;

export interface SliceCamera {
  camera: Ref<Camera>;
  pane: Ref<Size>;
  /** The part of the section that is in view, and a little more. */
  visible: ComputedRef<Area | null>;
  /** A point of a pane, in fractions of the section. */
  fractionAt(point: Point): Point;
  lookAt(fraction: Point): void;
  pan(by: Point): void;
  zoom(doublings: number, around?: Point): void;
}

/** How the panes are panned and zoomed over a section. */
export function useSliceCamera(slice: () => ShownSlice | null): SliceCamera {
  const camera = useContext().kept<Camera>('camera', { zoom: 1, centre: { x: 0.5, y: 0.5 } });
  const pane = ref({ width: 1, height: 1 });

  function fractionAt({ x, y }: Point): Point {
    const shown = slice();
    if (!shown) return camera.value.centre;
    const place = placeOf(shown, pane.value, camera.value);
    return { x: (x - place.x) / place.width, y: (y - place.y) / place.height };
  }

  function lookAt({ x, y }: Point): void {
    camera.value.centre =
      camera.value.zoom === 1 ? { x: 0.5, y: 0.5 } : { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
  }

  function zoom(doublings: number, around = camera.value.centre): void {
    const { zoom: before, centre } = camera.value;
    const { width = 1, height = 1 } = slice()?.whole ?? {};
    const after = clamp(
      before * 2 ** doublings,
      1,
      Math.max(1, Math.max(width, height) / FEWEST_PIXELS),
    );
    const towards = (axis: keyof Point): number =>
      around[axis] + ((centre[axis] - around[axis]) * before) / after;
    camera.value.zoom = after;
    lookAt({ x: towards('x'), y: towards('y') });
  }

  const visible = computed(() => {
    const whole = slice()?.whole;
    if (!whole) return null;
    const [from, to] = [
      fractionAt({ x: 0, y: 0 }),
      fractionAt({ x: pane.value.width, y: pane.value.height }),
    ];
    const snap = (fraction: number, length: number, round: (value: number) => number): number =>
      clamp(round((fraction * length) / AREA_GRID) * AREA_GRID, 0, length) || 0;
    const [x, y] = [snap(from.x, whole.width, Math.floor), snap(from.y, whole.height, Math.floor)];
    return {
      x,
      y,
      width: snap(to.x, whole.width, Math.ceil) - x,
      height: snap(to.y, whole.height, Math.ceil) - y,
    };
  });

  return {
    ...{ camera, pane, visible, fractionAt, lookAt, zoom },
    pan: (by) =>
      lookAt(fractionAt({ x: pane.value.width / 2 - by.x, y: pane.value.height / 2 - by.y })),
  };
}
