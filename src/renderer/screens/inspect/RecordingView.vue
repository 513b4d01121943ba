<script setup lang="ts">
import { ChevronDown, ChevronUp } from '@lucide/vue';
import { clamp } from '@vueuse/core';
import { computed, ref, watch } from 'vue';
import {
  type Comparison,
  MOST_COLUMNS,
  type RecordingDescription,
} from '../../../contract/inspect.js';
import type { FileRef } from '../../../contract/requests.js';
import { count, roughly, shown } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import { useQuery } from '../../lib/query.js';
import { type Painter, quantiles, roundStep } from './geometry.js';
import { AXIS_HEIGHT, type Lane, paintTraces } from './paint-traces.js';
import PaintedCanvas from './PaintedCanvas.vue';
import PaneGroup from './PaneGroup.vue';
import PositionBar from './PositionBar.vue';
import SidePane from './SidePane.vue';
import { type Side, sidesOf } from './sides.js';
import StepButtons from './StepButtons.vue';
import { timeLabel } from './time-axis.js';

const LEAST_LANE_HEIGHT = 36;
/** The first view shows about this many samples, and at most this many seconds. */
const FIRST_SAMPLES = 2000;
const FIRST_SECONDS = 5;
/** The share of columns, at each extreme, that a lane's scale ignores. */
const OUTLIERS = 0.01;
/** So few lanes are tall enough to fit every peak, such as those of an ECG. */
const FEW_CHANNELS = 4;
const LEAST_SAMPLES = 16;
const WHEEL_PIXELS_PER_DOUBLING = 300;
const SLIDER_STEPS_PER_PAGE = 10;

const props = defineProps<{
  file: FileRef;
  recording: RecordingDescription;
  jump: Comparison | null;
}>();
const { channels, duration, timeUnit } = props.recording;
const palette = usePalette();

const fastest = channels.reduce((most, { rate }) => Math.max(most, rate ?? 1), 0);
const firstSpan =
  timeUnit === 'samples'
    ? FIRST_SAMPLES
    : Math.min(FIRST_SECONDS, roundStep(FIRST_SAMPLES / fastest));
const span = ref(Math.min(firstSpan, duration));
const start = ref(0);
const gain = ref(1);
const size = ref({ width: 0, height: 0 });

const laneCount = computed(() =>
  clamp(Math.floor((size.value.height - AXIS_HEIGHT) / LEAST_LANE_HEIGHT), 1, channels.length),
);
/** Kept as the middle lane's channel, which stays in view whatever the height. */
const middleChannel = ref(0);
const firstChannel = computed(() =>
  clamp(middleChannel.value - (laneCount.value >> 1), 0, channels.length - laneCount.value),
);

const loaded = useQuery('traces', () =>
  size.value.width < 1
    ? null
    : {
        ...props.file,
        start: start.value,
        end: start.value + span.value,
        columns: Math.min(MOST_COLUMNS, Math.round(size.value.width * devicePixelRatio)),
        channels: Array.from({ length: laneCount.value }, (_, lane) => firstChannel.value + lane),
      },
);

/** A channel keeps the scale that it was first seen with, so that pages can be compared. */
const ranges = new Map<number, number>();
const outliers = channels.length > FEW_CHANNELS ? OUTLIERS : 0;
const lanes = computed(() =>
  (loaded.value?.traces ?? []).map((trace): Lane => {
    const [low = 0, lowMiddle = 0] = quantiles(trace.restored.min, outliers, 0.5);
    const [highMiddle = 0, high = 0] = quantiles(trace.restored.max, 0.5, 1 - outliers);
    if (high > low && !ranges.has(trace.channel)) ranges.set(trace.channel, roundStep(high - low));
    const range = (ranges.get(trace.channel) ?? 1) / gain.value;
    // The median lies in the lane's middle, unless moving it lets one-sided peaks fit.
    const median = (lowMiddle + highMiddle) / 2;
    const fits = high - low <= range;
    return {
      trace,
      range,
      baseline: fits ? clamp(median, high - range / 2, low + range / 2) : median,
    };
  }),
);
const longestName = channels.reduce((most, { name }) => Math.max(most, name.length), 0);
const sides = computed(() => sidesOf(lanes.value[0]?.trace.original !== null));
const differs = computed(
  () => loaded.value && lanes.value.some(({ trace }) => trace.differs?.includes(1)),
);

const painterOf =
  (side: Side): Painter =>
  (context, canvasSize) => {
    if (!loaded.value) return;
    const view = { start: start.value, span: span.value, loaded: loaded.value, lanes: lanes.value };
    paintTraces(context, canvasSize, side, {
      ...view,
      recording: props.recording,
      palette: palette.value,
    });
  };

function moveTo(time: number): void {
  start.value = clamp(time, 0, duration - span.value);
}

/** Keeps the time at `anchor`, a fraction of the width, where it is. */
function zoom(doublings: number, anchor = 0.5): void {
  const time = start.value + anchor * span.value;
  span.value = Math.min(duration, Math.max(LEAST_SAMPLES / fastest, span.value / 2 ** doublings));
  moveTo(time - anchor * span.value);
}

function shiftChannels(by: number): void {
  middleChannel.value = firstChannel.value + (laneCount.value >> 1) + by;
}

function wheel({ deltaX, deltaY, offsetX }: WheelEvent): void {
  if (Math.abs(deltaX) > Math.abs(deltaY))
    moveTo(start.value + (deltaX / size.value.width) * span.value);
  else zoom(-deltaY / WHEEL_PIXELS_PER_DOUBLING, offsetX / size.value.width);
}

const keys = {
  ArrowLeft: () => moveTo(start.value - span.value),
  ArrowRight: () => moveTo(start.value + span.value),
  ArrowUp: () => shiftChannels(-1),
  ArrowDown: () => shiftChannels(1),
  PageUp: () => shiftChannels(-laneCount.value),
  PageDown: () => shiftChannels(laneCount.value),
  Home: () => moveTo(0),
  End: () => moveTo(duration),
  '+': () => zoom(1),
  '-': () => zoom(-1),
};

watch(
  () => props.jump,
  (jump) => {
    if (jump?.firstSample?.kind !== 'recording') return;
    middleChannel.value = jump.firstSample.channel;
    moveTo(jump.firstSample.time - span.value / 2);
  },
  { immediate: true },
);

const position = computed(() => {
  const label = (time: number): string => timeLabel(Number(time.toFixed(2)), timeUnit);
  return `${label(start.value)} to ${label(start.value + span.value)} of ${label(duration)}`;
});
</script>

<template>
  <div class="row">
    <button
      class="icon"
      aria-label="Earlier channels"
      title="Earlier channels"
      @click="keys.PageUp"
    >
      <ChevronUp :size="16" />
    </button>
    <button class="icon" aria-label="Later channels" title="Later channels" @click="keys.PageDown">
      <ChevronDown :size="16" />
    </button>
    <span class="grow figures">
      Channels {{ count(firstChannel + 1) }} to {{ count(firstChannel + laneCount) }} of
      {{ count(channels.length) }}
      <span v-if="timeUnit === 'samples'" class="muted"
        >· The file states no rate, so the axis counts samples.</span
      >
    </span>
    <StepButtons
      label="Amplitude"
      less="Smaller amplitude"
      more="Larger amplitude"
      @step="gain *= 2 ** $event"
    />
    <StepButtons label="Zoom" less="Zoom out" more="Zoom in" @step="zoom($event)" />
    <button @click="zoom(-Infinity)">Whole recording</button>
  </div>
  <PaneGroup
    label="Traces. Arrow keys move, plus and minus zoom."
    :keys="keys"
    :failure="loaded.failure"
    :pending="loaded.pending"
  >
    <div
      class="names"
      :style="{ paddingBottom: `${AXIS_HEIGHT}px`, width: `calc(${longestName}ch + 24px)` }"
    >
      <p
        class="caption heading"
        title="Each channel’s name, and what the height of its lane stands for"
      >
        Channel, scale
      </p>
      <p
        v-for="{ trace, range } in lanes"
        :key="trace.channel"
        class="lane"
        :class="{ bad: trace.differs?.includes(1) }"
      >
        <strong class="clipped" :title="shown(channels[trace.channel]?.name ?? '')">{{
          shown(channels[trace.channel]?.name ?? '')
        }}</strong>
        <span class="muted clipped"
          >{{ roughly(range) }} {{ shown(channels[trace.channel]?.unit ?? '') }}</span
        >
      </p>
    </div>
    <SidePane v-for="side in sides" :key="side" :side="side" :differs="differs">
      <PaintedCanvas
        :label="`${side} traces`"
        :paint="painterOf(side)"
        @resize="side === 'restored' && (size = $event)"
        @drag="moveTo(start - ($event.x / size.width) * span)"
        @wheel.prevent="wheel"
      />
    </SidePane>
  </PaneGroup>
  <PositionBar
    v-model="start"
    unit="page"
    label="Time"
    :text="position"
    :max="duration - span"
    :stride="span"
    :grain="span / SLIDER_STEPS_PER_PAGE"
  />
</template>

<style scoped>
.names {
  display: flex;
  flex-direction: column;
  min-width: 108px;
  max-width: 180px;
}

.names > p {
  padding: 0 10px;
}

.heading {
  height: var(--pane-heading);
  border-bottom: 1px solid var(--line);
  background: var(--sunken);
  line-height: var(--pane-heading);
  white-space: nowrap;
}

.lane {
  display: flex;
  flex: 1 1 0;
  flex-direction: column;
  justify-content: center;
  min-height: 0;
  font-size: 12px;
  line-height: 1.15;
}

.lane span {
  font-size: 11px;
}
</style>
