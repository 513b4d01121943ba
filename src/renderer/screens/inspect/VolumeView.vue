<script setup lang="ts">
import { clamp } from '@vueuse/core';
import { computed, onScopeDispose, ref, shallowRef, watch } from 'vue';
import type {
  Plane,
  ShownSlice,
  VolumeOverview,
  VoxelAxis,
  VoxelPlace,
} from '../../../contract/inspect.js';
import BusyNote from '../../components/BusyNote.vue';
import { ask } from '../../lib/bridge.js';
import { count, nameOf, percent, shown } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import { useQuery } from '../../lib/query.js';
import PaintedCanvas from './PaintedCanvas.vue';
import PaneGroup from './PaneGroup.vue';
import PositionBar from './PositionBar.vue';
import SegmentedChoice from '../../components/SegmentedChoice.vue';
import StepButtons from './StepButtons.vue';
import VoxelReadout from './VoxelReadout.vue';
import WindowControls from './WindowControls.vue';
import { useContext, usePlace } from './context.js';
import { WHEEL_PIXELS_PER_DOUBLING, type Painter, type Point } from './geometry.js';
import { greyPresets } from './grey-presets.js';
import { lengthLabel, paintSlice, placeOf, positionLabel } from './paint-slice.js';
import type { Side } from './sides.js';
import { useSliceCamera } from './slice-camera.js';
import { useLayer } from './slice-layer.js';
import type { GreyWindow } from './slice-picture.js';

const SHIFT_PIXELS = 10;

type Voxel = Record<VoxelAxis, number>;

const props = defineProps<{ volume: VolumeOverview; firstShown: number }>();
const { size, planes, slices } = props.volume;
const volumes = Math.ceil(slices / size.slice);
const palette = usePalette();
const { file, kept } = useContext();

/** All three planes pass through this voxel. */
const voxel = kept<Voxel>('voxel', {
  x: size.x >> 1,
  y: size.y >> 1,
  slice: props.firstShown % size.slice,
});
const isMarked = kept('isVoxelMarked', false);
const volumeNumber = kept('volume', Math.floor(props.firstShown / size.slice));
const planeNumber = kept('plane', 0);
const plane = computed(() => planes[planeNumber.value] as Plane);
/** The last volume of a file that is cut short has fewer slices. */
const extent = computed(() => ({
  ...size,
  slice: Math.min(size.slice, slices - volumeNumber.value * size.slice),
}));
const index = computed({
  get: () => Math.min(voxel.value[plane.value.through], extent.value[plane.value.through] - 1),
  set(wanted) {
    const { through } = plane.value;
    voxel.value = { ...voxel.value, [through]: clamp(wanted, 0, extent.value[through] - 1) };
  },
});

const wanted = computed(() => ({
  ...file(),
  plane: planeNumber.value,
  index: index.value,
  volume: volumeNumber.value,
}));
const loaded = useQuery('slice', () => wanted.value);
const slice = computed(() => (loaded.value?.plane === planeNumber.value ? loaded.value : null));
// A cut across a large volume takes a while, which is not worth waiting for once it is left.
const cancel = (): void => void (loaded.pending && ask('cancel', { request: 'slice' }));
watch(planeNumber, cancel, { flush: 'sync' });
onScopeDispose(cancel);

const { camera, pane, visible, fractionAt, lookAt, pan, zoom } = useSliceCamera(() => slice.value);
const detailed = useQuery('slice', () => {
  const isThinned = !loaded.pending && slice.value && slice.value.step > 1 && camera.value.zoom > 1;
  return isThinned && visible.value ? { ...wanted.value, area: visible.value } : null;
});
/** A detail belongs to the section that it was asked after, and goes with it. */
const freshDetail = shallowRef<ShownSlice | null>(null);
watch(slice, () => (freshDetail.value = null));
watch([() => detailed.value, () => detailed.pending], ([part, isPending]) => {
  const isOfSlice = (['plane', 'index', 'volume'] as const).every(
    (key) => part?.[key] === slice.value?.[key],
  );
  if (!isPending && isOfSlice) freshDetail.value = part;
});
const shownDetail = (): ShownSlice | null => (camera.value.zoom > 1 ? freshDetail.value : null);

const presets = computed(() => greyPresets(props.volume, slice.value));
const grey = kept<GreyWindow | null>('grey', null);
watch(slice, () => (grey.value ??= slice.value && (Object.values(presets.value)[0] ?? null)));

const scale = (): number => {
  if (!slice.value) return 1;
  const { width, height } = placeOf(slice.value, pane.value, camera.value);
  return Math.min(width / slice.value.whole.width, height / slice.value.whole.height) || 1;
};
const whole = useLayer(
  () => slice.value,
  () => grey.value,
  scale,
);
const detail = useLayer(shownDetail, () => grey.value, scale);

/** Turns a place along one of the plane's axes between the volume's count and the section's. */
function along({ axis, flipped }: Plane['across'], place: number): number {
  return flipped ? size[axis] - 1 - place : place;
}

function pointOf(at: Voxel): Point {
  const { across, down } = plane.value;
  return { x: along(across, at[across.axis]), y: along(down, at[down.axis]) };
}

function voxelAt({ x, y }: Point): Voxel | null {
  const { across, down, through } = plane.value;
  const { width = 0, height = 0 } = slice.value?.whole ?? {};
  if (!(x >= 0 && y >= 0 && x < width && y < height)) return null;
  const at = {
    ...voxel.value,
    [through]: index.value,
    [across.axis]: along(across, x),
    [down.axis]: along(down, y),
  };
  return at.slice < extent.value.slice ? at : null;
}

function voxelUnder(point: Point): Voxel | null {
  const { x, y } = fractionAt(point);
  const { width = 0, height = 0 } = slice.value?.whole ?? {};
  return voxelAt({ x: Math.floor(x * width), y: Math.floor(y * height) });
}

function placeOfVoxel({ x, y, slice }: Voxel): VoxelPlace {
  return {
    kind: 'volume',
    x,
    y,
    slice: volumeNumber.value * size.slice + Math.min(slice, extent.value.slice - 1),
  };
}

const pointer = ref<Point | null>(null);
const readOut = computed(
  () => (pointer.value && voxelUnder(pointer.value)) ?? (isMarked.value ? voxel.value : null),
);
const values = useQuery(
  'voxel',
  () => readOut.value && { ...file(), place: placeOfVoxel(readOut.value) },
);

const painterOf =
  (side: Side): Painter =>
  (context, canvasSize) => {
    if (!whole.value) return;
    const cursor = isMarked.value ? pointOf(voxel.value) : null;
    const scene = { whole: whole.value, detail: detail.value, camera: camera.value, cursor };
    paintSlice(context, canvasSize, side, { ...scene, font: palette.value.sans });
  };

function mark(at: Voxel | null): void {
  if (at) [voxel.value, isMarked.value] = [at, true];
}

/** When zoomed in, the view follows the mark. */
function follow(): void {
  const { x, y } = pointOf(voxel.value);
  pointer.value = null;
  lookAt({
    x: (x + 0.5) / size[plane.value.across.axis],
    y: (y + 0.5) / size[plane.value.down.axis],
  });
}
watch(planeNumber, follow);

function nudge(dx: number, dy: number, { shiftKey }: KeyboardEvent): void {
  const { width = 1, height = 1 } = slice.value?.whole ?? {};
  const { x, y } = pointOf(voxel.value);
  const reach = shiftKey ? SHIFT_PIXELS : 1;
  mark(
    voxelAt({ x: clamp(x + dx * reach, 0, width - 1), y: clamp(y + dy * reach, 0, height - 1) }),
  );
  follow();
}

function wheel({ deltaY, ctrlKey, offsetX: x, offsetY: y }: WheelEvent): void {
  if (ctrlKey) zoom(-deltaY / WHEEL_PIXELS_PER_DOUBLING, fractionAt({ x, y }));
  else index.value += Math.sign(deltaY);
}

function zoomToMark(doublings: number): void {
  zoom(doublings);
  if (isMarked.value) follow();
}

const turnVolume = (by: number): number =>
  (volumeNumber.value = clamp(volumeNumber.value + by, 0, volumes - 1));
const keys = {
  PageUp: () => index.value--,
  PageDown: () => index.value++,
  Home: () => (index.value = 0),
  End: () => (index.value = Infinity),
  ArrowLeft: (event: KeyboardEvent) => nudge(-1, 0, event),
  ArrowRight: (event: KeyboardEvent) => nudge(1, 0, event),
  ArrowUp: (event: KeyboardEvent) => nudge(0, -1, event),
  ArrowDown: (event: KeyboardEvent) => nudge(0, 1, event),
  ',': () => turnVolume(-1),
  '.': () => turnVolume(1),
  '+': () => zoomToMark(1),
  '-': () => zoomToMark(-1),
  ...Object.fromEntries(
    planes.map((_, number) => [number + 1, () => (planeNumber.value = number)]),
  ),
};

usePlace(
  'volume',
  () => ({
    place: placeOfVoxel(isMarked.value ? voxel.value : { ...voxel.value, x: 0, y: 0 }),
    isMarked: isMarked.value,
  }),
  ({ slice: number, x, y }) => {
    volumeNumber.value = Math.floor(number / size.slice);
    mark({ x, y, slice: number % size.slice });
    follow();
  },
);

const about = computed(() => {
  if (!slice.value) return '';
  const { path, spacing, isToScale, colour } = slice.value;
  const { step } = shownDetail() ?? slice.value;
  const { components } = props.volume;
  const parts = [
    planeNumber.value === 0 ? nameOf(path) : props.volume.planesNote,
    spacing ? isToScale && `pixels of ${lengthLabel(spacing)}` : 'the file states no pixel size',
    colour !== 'rgb' &&
      components > 1 &&
      `only the first of a pixel’s ${count(components)} samples is drawn`,
    step > 1 && `shown at 1:${step}`,
    planes.length === 1 && slices > volumes && props.volume.planesNote,
  ];
  return parts.filter(Boolean).join(' · ');
});
</script>

<template>
  <div class="row">
    <SegmentedChoice
      v-if="planes.length > 1"
      v-model="planeNumber"
      label="Plane"
      :choices="planes.map(({ name }) => name)"
    />
    <WindowControls v-if="grey" v-model="grey" :presets="presets" :unit="shown(volume.unit)" />
    <span class="grow" />
    <StepButtons label="Zoom" less="Zoom out" more="Zoom in" @step="zoomToMark" />
    <button @click="zoom(-Infinity)">Fit</button>
  </div>
  <PaneGroup
    v-slot="{ side }"
    label="Slices. Page Up and Page Down turn the slice, arrow keys move the cursor, plus and minus zoom."
    :keys="keys"
    :loaded="loaded"
    :has-original="loaded.value?.original !== null"
    :problem="slice?.originalProblem ?? null"
    :differs="slice && !!slice.differs"
  >
    <PaintedCanvas
      :label="`${side} slice`"
      :paint="painterOf(side)"
      :data-busy="detailed.pending || undefined"
      @resize="pane = $event"
      @drag="pan"
      @hover="pointer = $event"
      @pick="mark(voxelUnder($event))"
      @wheel.prevent="wheel"
    />
    <VoxelReadout :side="side" :voxel="readOut" :shows-slice="planeNumber > 0" :values="values" />
  </PaneGroup>
  <div class="row small about">
    <BusyNote v-if="loaded.pending && loaded.progress">
      Reading every slice: {{ percent(loaded.progress.doneBytes, loaded.progress.totalBytes) }}
    </BusyNote>
    <span class="grow muted clipped" :title="about" data-about>{{ about }}</span>
    <span v-if="readOut && values.value?.position" class="number" data-millimetres>{{
      positionLabel(values.value.position)
    }}</span>
  </div>
  <div class="row bars">
    <PositionBar
      v-model="index"
      class="slices"
      unit="slice"
      label="Slice"
      :text="`Slice ${count((slice?.index ?? index) + 1)} of ${count(extent[plane.through])}`"
      :max="extent[plane.through] - 1"
      :stride="1"
      :grain="1"
    />
    <PositionBar
      v-if="volumes > 1"
      v-model="volumeNumber"
      class="grow"
      unit="volume"
      label="Volume"
      :text="`Volume ${count((slice?.volume ?? volumeNumber) + 1)} of ${count(volumes)}`"
      :max="volumes - 1"
      :stride="1"
      :grain="1"
    />
  </div>
</template>

<style scoped>
.about {
  flex: none;
  height: 18px;
  margin-block: -4px;
}

.bars {
  gap: 24px;
}

.slices {
  flex: 1.6;
}
</style>
