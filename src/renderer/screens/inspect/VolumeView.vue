<script setup lang="ts">
import { clamp } from '@vueuse/core';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import type { Comparison, ShownSlice, VolumeDescription } from '../../../contract/inspect.js';
import type { FileRef } from '../../../contract/requests.js';
import { count, nameOf, precisely, shown } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import { useQuery } from '../../lib/query.js';
import { type Painter, type Point, quantiles } from './geometry.js';
import { paintSlice, placeOf } from './paint-slice.js';
import PaintedCanvas from './PaintedCanvas.vue';
import PaneGroup from './PaneGroup.vue';
import PositionBar from './PositionBar.vue';
import SidePane from './SidePane.vue';
import { type Side, sidesOf } from './sides.js';
import { type GreyWindow, SlicePicture } from './slice-picture.js';
import StepButtons from './StepButtons.vue';
import WindowControls from './WindowControls.vue';

const CT_PRESETS: Record<string, GreyWindow> = {
  'CT soft tissue': { centre: 40, width: 400 },
  'CT lung': { centre: -600, width: 1500 },
  'CT bone': { centre: 400, width: 1800 },
  'CT brain': { centre: 40, width: 80 },
};
const MOST_ZOOM = 64;
const WHEEL_PIXELS_PER_DOUBLING = 300;
const SHIFT_PIXELS = 10;

const props = defineProps<{
  file: FileRef;
  volume: VolumeDescription;
  firstShown: number;
  jump: Comparison | null;
}>();
const palette = usePalette();
const index = ref(props.firstShown);
const pane = ref({ width: 1, height: 1 });
const camera = reactive({ zoom: 1, centre: { x: 0.5, y: 0.5 } });
/** The voxel that is read out, at full size. */
const voxel = ref<Point | null>(null);

const loaded = useQuery('slice', () => ({ ...props.file, index: index.value }));
const slice = computed(() => loaded.value);

function fittedWindow({ restored, range, colour }: ShownSlice): GreyWindow {
  const [low = 0, high = 0] = colour === 'rgb' ? range : quantiles(restored, 0.005, 0.998);
  const [from, to] = high > low ? [low, high] : range;
  const tidy = (value: number): number => Number(value.toPrecision(3));
  return { centre: tidy((from + to) / 2), width: tidy(to - from) || 1 };
}

/** The first is the default. */
const presets = computed((): Record<string, GreyWindow> => ({
  ...(props.volume.window && { 'From the file': props.volume.window }),
  ...(props.volume.unit === 'HU' && CT_PRESETS),
  ...(slice.value && { 'Fit this slice': fittedWindow(slice.value) }),
  // NIfTI and others may hold Hounsfield units without saying so.
  ...(slice.value?.colour !== 'rgb' && CT_PRESETS),
}));
const grey = shallowRef<GreyWindow | null>(null);
watch(slice, () => (grey.value ??= slice.value && (Object.values(presets.value)[0] ?? null)));

const panes = {
  original: new SlicePicture(),
  restored: new SlicePicture(),
  difference: new SlicePicture(),
};
const pictures = computed(() => {
  if (!slice.value || !grey.value) return null;
  const { original, restored, differs } = slice.value;
  return {
    original: original && panes.original.showValues(slice.value, original, grey.value),
    restored: panes.restored.showValues(slice.value, restored, grey.value),
    difference: differs && panes.difference.showDifferences(slice.value, differs),
  };
});

const cursor = computed((): Point | null => {
  if (!slice.value || !voxel.value) return null;
  const { step, width, height } = slice.value;
  const [x, y] = [Math.floor(voxel.value.x / step), Math.floor(voxel.value.y / step)];
  return x >= 0 && y >= 0 && x < width && y < height ? { x, y } : null;
});

function valueOn(side: Side): string {
  if (!slice.value || !cursor.value) return '';
  const { colour, width, original, restored } = slice.value;
  const components = colour === 'rgb' ? 3 : 1;
  const first = (cursor.value.y * width + cursor.value.x) * components;
  const values = Array.from({ length: components }, (_, component) => {
    const [read = NaN, decoded = NaN] = [
      original?.[first + component],
      restored[first + component],
    ];
    return precisely({ original: read, restored: decoded, difference: read - decoded }[side]);
  });
  return `${values.join(', ')} ${shown(props.volume.unit)}`;
}

const painterOf =
  (side: Side): Painter =>
  (context, size) => {
    if (!slice.value || !pictures.value) return;
    const scene = { slice: slice.value, pictures: pictures.value, camera, cursor: cursor.value };
    paintSlice(context, size, side, { ...scene, font: palette.value.sans });
  };

/** A point of a pane, in fractions of the picture. */
function fractionAt({ x, y }: Point): Point {
  if (!slice.value) return camera.centre;
  const place = placeOf(slice.value, pane.value, camera);
  return { x: (x - place.x) / place.width, y: (y - place.y) / place.height };
}

function lookAt({ x, y }: Point): void {
  camera.centre = { x: clamp(x, 0, 1), y: clamp(y, 0, 1) };
}

function pan(by: Point): void {
  lookAt(fractionAt({ x: pane.value.width / 2 - by.x, y: pane.value.height / 2 - by.y }));
}

function zoom(doublings: number, around = camera.centre): void {
  const before = camera.zoom;
  camera.zoom = clamp(before * 2 ** doublings, 1, MOST_ZOOM);
  const towards = (axis: keyof Point): number =>
    camera.zoom === 1
      ? 0.5
      : around[axis] + ((camera.centre[axis] - around[axis]) * before) / camera.zoom;
  lookAt({ x: towards('x'), y: towards('y') });
}

function hover(at: Point | null): void {
  if (!at || !slice.value) return;
  const { width, height, step } = slice.value;
  const { x, y } = fractionAt(at);
  voxel.value = { x: Math.floor(x * width) * step, y: Math.floor(y * height) * step };
}

/** Moves the cursor by keyboard; when zoomed in, the view follows it. */
function nudge(dx: number, dy: number, { shiftKey }: KeyboardEvent): void {
  if (!slice.value) return;
  const { width, height, step } = slice.value;
  const from = cursor.value ?? { x: width >> 1, y: height >> 1 };
  const reach = shiftKey ? SHIFT_PIXELS : 1;
  const [x, y] = [
    clamp(from.x + dx * reach, 0, width - 1),
    clamp(from.y + dy * reach, 0, height - 1),
  ];
  voxel.value = { x: x * step, y: y * step };
  if (camera.zoom > 1) lookAt({ x: x / width, y: y / height });
}

function turnTo(wanted: number): void {
  index.value = clamp(wanted, 0, props.volume.slices - 1);
}

function wheel({ deltaY, ctrlKey, offsetX: x, offsetY: y }: WheelEvent): void {
  if (ctrlKey) zoom(-deltaY / WHEEL_PIXELS_PER_DOUBLING, fractionAt({ x, y }));
  else turnTo(index.value + Math.sign(deltaY));
}

const keys = {
  PageUp: () => turnTo(index.value - 1),
  PageDown: () => turnTo(index.value + 1),
  Home: () => turnTo(0),
  End: () => turnTo(Infinity),
  ArrowLeft: (event: KeyboardEvent) => nudge(-1, 0, event),
  ArrowRight: (event: KeyboardEvent) => nudge(1, 0, event),
  ArrowUp: (event: KeyboardEvent) => nudge(0, -1, event),
  ArrowDown: (event: KeyboardEvent) => nudge(0, 1, event),
  '+': () => zoom(1),
  '-': () => zoom(-1),
};

watch(
  () => props.jump,
  (jump) => {
    if (jump?.firstSample?.kind !== 'volume') return;
    index.value = jump.firstSample.slice;
    voxel.value = jump.firstSample;
    zoom(-Infinity);
  },
  { immediate: true },
);

const about = computed(() => {
  if (!slice.value) return '';
  const { path, step } = slice.value;
  return step > 1 ? `${nameOf(path)}, shown at 1:${step}` : nameOf(path);
});
</script>

<template>
  <div class="row">
    <WindowControls v-if="grey" v-model="grey" :presets="presets" :unit="shown(volume.unit)" />
    <span class="grow number muted clipped">{{ about }}</span>
    <StepButtons label="Zoom" less="Zoom out" more="Zoom in" @step="zoom($event)" />
    <button @click="zoom(-Infinity)">Fit</button>
  </div>
  <PaneGroup
    label="Slices. Page Up and Page Down turn the slice, arrow keys move the cursor, plus and minus zoom."
    :keys="keys"
    :failure="loaded.failure"
    :pending="loaded.pending"
  >
    <SidePane
      v-for="side in sidesOf(slice?.original !== null)"
      :key="side"
      :side="side"
      :differs="slice && !!slice.differs"
    >
      <PaintedCanvas
        :label="`${side} slice`"
        :paint="painterOf(side)"
        @resize="pane = $event"
        @drag="pan"
        @hover="hover"
        @wheel.prevent="wheel"
      />
      <p class="row readout figures">
        <template v-if="cursor && voxel">
          <span class="grow muted">x {{ voxel.x }}, y {{ voxel.y }}</span>
          <strong>{{ valueOn(side) }}</strong>
        </template>
        <span v-else class="small muted clipped">Point at a voxel to read its value.</span>
      </p>
    </SidePane>
  </PaneGroup>
  <PositionBar
    v-model="index"
    unit="slice"
    label="Slice"
    :text="`Slice ${count((slice?.index ?? index) + 1)} of ${count(volume.slices)}`"
    :max="volume.slices - 1"
    :stride="1"
    :grain="1"
  />
</template>

<style scoped>
.readout {
  height: 30px;
  padding: 0 10px;
}
</style>
