<script setup lang="ts">
import { ChevronDown, ChevronUp } from '@lucide/vue';
import { clamp } from '@vueuse/core';
import { computed, ref } from 'vue';
import { MOST_COLUMNS, type RecordingOverview } from '../../../contract/inspect.js';
import { count } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import { useQuery } from '../../lib/query.js';
import ChannelNames from './ChannelNames.vue';
import EventList from './EventList.vue';
import GoToField from './GoToField.vue';
import PaintedCanvas from './PaintedCanvas.vue';
import PaneGroup from './PaneGroup.vue';
import PositionBar from './PositionBar.vue';
import SegmentedChoice from '../../components/SegmentedChoice.vue';
import StepButtons from './StepButtons.vue';
import TraceCursor from './TraceCursor.vue';
import { useContext, usePlace } from './context.js';
import { useEvents } from './events.js';
import { WHEEL_PIXELS_PER_DOUBLING, roundStep, type Painter, type Point } from './geometry.js';
import { AXIS_HEIGHT, paintTraces } from './paint-traces.js';
import type { Side } from './sides.js';
import { clockLabel, dateLabel, parseTime, timeLabel } from './time-axis.js';
import { useLanes } from './trace-lanes.js';

const LEAST_LANE_HEIGHT = 36;
/** The first view shows about this many samples, and at most this many seconds. */
const FIRST_SAMPLES = 2000;
const FIRST_SECONDS = 5;
const LEAST_SAMPLES = 16;
const SLIDER_STEPS_PER_PAGE = 10;

const props = defineProps<{ recording: RecordingOverview; problem: string | null }>();
const { channels, duration, timeUnit } = props.recording;
const clock = timeUnit === 'seconds' ? props.recording.clock : null;
const { file, kept } = useContext();
const palette = usePalette();

const fastest = channels.reduce((most, { rate }) => Math.max(most, rate ?? 1), 0);
const firstSpan =
  timeUnit === 'samples'
    ? FIRST_SAMPLES
    : Math.min(FIRST_SECONDS, roundStep(FIRST_SAMPLES / fastest));
const span = kept('span', Math.min(firstSpan, duration));
const start = kept('start', 0);
const gain = kept('gain', 1);
const showsClock = kept('showsClock', 0);
const showsEvents = kept('showsEvents', false);
const axisClock = computed(() => (showsClock.value ? clock : null));
const size = ref({ width: 0, height: 0 });

const laneCount = computed(() =>
  clamp(Math.floor((size.value.height - AXIS_HEIGHT) / LEAST_LANE_HEIGHT), 1, channels.length),
);
/** Kept as the middle lane's channel, which stays in view whatever the height. */
const middleChannel = kept('middleChannel', 0);
const firstChannel = computed(() =>
  clamp(middleChannel.value - (laneCount.value >> 1), 0, channels.length - laneCount.value),
);

const inView = computed(() =>
  Array.from({ length: laneCount.value }, (_, lane) => firstChannel.value + lane),
);

const { listed, events } = useEvents();

const loaded = useQuery('traces', () =>
  size.value.width < 1
    ? null
    : {
        ...file(),
        start: start.value,
        end: start.value + span.value,
        columns: Math.min(MOST_COLUMNS, Math.round(size.value.width * devicePixelRatio)),
        channels: inView.value,
      },
);

const lanes = useLanes(
  () => loaded.value?.traces ?? [],
  () => gain.value,
  channels.length,
);
const hasOriginal = computed(() =>
  lanes.value[0] ? lanes.value[0].trace.original !== null : !props.problem,
);
const differs = computed(
  () =>
    loaded.value &&
    (lanes.value.some(({ trace }) => trace.differs?.includes(1)) ||
      events.value.difference.some(
        ({ time }) => time >= start.value && time < start.value + span.value,
      )),
);

const painterOf =
  (side: Side): Painter =>
  (context, canvasSize) => {
    if (!loaded.value) return;
    const view = { start: start.value, span: span.value, loaded: loaded.value, lanes: lanes.value };
    paintTraces(context, canvasSize, side, {
      ...view,
      recording: props.recording,
      events: events.value[side],
      clock: axisClock.value,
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

/** The time that was clicked or gone to, and the one under the pointer. */
const marked = kept<{ time: number; channel: number } | null>('markedTime', null);
const pointed = ref<Point | null>(null);
const markInView = computed(() => {
  const time = marked.value?.time ?? -Infinity;
  return time >= start.value && time <= start.value + span.value ? marked.value : null;
});
const timeAt = ({ x }: Point): number =>
  Math.round((start.value + (x / size.value.width) * span.value) * fastest) / fastest;
const cursor = computed(() =>
  pointed.value ? timeAt(pointed.value) : (markInView.value?.time ?? null),
);
const values = useQuery('channelValues', () =>
  cursor.value === null ? null : { ...file(), time: cursor.value, channels: inView.value },
);

function goTo(time: number, channel = marked.value?.channel ?? firstChannel.value): void {
  marked.value = { time, channel };
  pointed.value = null;
  moveTo(time - span.value / 2);
}

function pick(at: Point): void {
  const lane = Math.floor((at.y / (size.value.height - AXIS_HEIGHT)) * laneCount.value);
  marked.value = { time: timeAt(at), channel: inView.value[lane] ?? firstChannel.value };
}

function goToTime(text: string): string | undefined {
  const time = parseTime(text, duration, axisClock.value, start.value);
  if (!(time <= duration)) return `Give a time from ${label(0)} to ${label(duration)}.`;
  goTo(time);
}

/** Turns the page or, with Shift, moves the cursor by one sample. */
function step(direction: number, { shiftKey }: KeyboardEvent): void {
  if (!shiftKey) return moveTo(start.value + direction * span.value);
  const from = cursor.value ?? timeAt({ x: size.value.width / 2, y: 0 });
  const time = clamp(from + direction / fastest, 0, duration);
  marked.value = { time, channel: marked.value?.channel ?? firstChannel.value };
  pointed.value = null;
  if (!markInView.value) goTo(time);
}

const keys = {
  ArrowLeft: (event: KeyboardEvent) => step(-1, event),
  ArrowRight: (event: KeyboardEvent) => step(1, event),
  ArrowUp: () => shiftChannels(-1),
  ArrowDown: () => shiftChannels(1),
  PageUp: () => shiftChannels(-laneCount.value),
  PageDown: () => shiftChannels(laneCount.value),
  Home: () => moveTo(0),
  End: () => moveTo(duration),
  '+': () => zoom(1),
  '-': () => zoom(-1),
};

usePlace(
  'recording',
  () => ({
    place: {
      kind: 'recording',
      ...(markInView.value ?? { time: start.value, channel: firstChannel.value }),
    },
    isMarked: markInView.value !== null,
  }),
  ({ time, channel }) => {
    middleChannel.value = channel;
    goTo(time, channel);
  },
);

function label(time: number): string {
  const rounded = Number(time.toFixed(span.value < 1 ? 4 : 2));
  return axisClock.value ? clockLabel(rounded, axisClock.value) : timeLabel(rounded, timeUnit);
}

const position = computed(() => {
  const range = `${label(start.value)} to ${label(start.value + span.value)}`;
  return axisClock.value
    ? `${dateLabel(start.value, axisClock.value)} ${range}`
    : `${range} of ${label(duration)}`;
});
const cursorText = computed(() => {
  if (cursor.value === null) return '';
  const onClock = clock ? ` · ${clockLabel(cursor.value, clock)}` : '';
  return timeLabel(cursor.value, timeUnit) + onClock;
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
    <span class="grow figures clipped">
      Channels {{ count(firstChannel + 1) }} to {{ count(firstChannel + laneCount) }} of
      {{ count(channels.length) }}
      <span v-if="timeUnit === 'samples'" class="muted"
        >· The file states no rate, so the axis counts samples.</span
      >
    </span>
    <GoToField
      label="Go to"
      :example="timeUnit === 'samples' ? 'sample' : axisClock ? 'hh:mm:ss' : 's or m:ss'"
      :go="goToTime"
    />
    <StepButtons
      label="Amplitude"
      less="Smaller amplitude"
      more="Larger amplitude"
      @step="gain *= 2 ** $event"
    />
    <StepButtons label="Zoom" less="Zoom out" more="Zoom in" @step="zoom($event)" />
    <button @click="zoom(-Infinity)">Whole recording</button>
    <button
      :aria-pressed="showsEvents"
      :disabled="events.restored.length === 0"
      :title="
        listed.failure?.message ??
        (listed.value?.restored.events.length === 0
          ? 'This recording has no annotations, markers or triggers.'
          : undefined)
      "
      :data-busy="listed.pending || undefined"
      @click="showsEvents = !showsEvents"
    >
      Events
      <span class="muted figures">{{ listed.value ? count(events.restored.length) : '…' }}</span>
    </button>
  </div>
  <div class="middle">
    <PaneGroup
      label="Traces. Arrow keys move, with Shift the cursor; plus and minus zoom."
      :keys="keys"
      :loaded="loaded"
      :has-original="hasOriginal"
      :problem="hasOriginal ? null : (problem ?? 'The original can no longer be shown.')"
      :differs="differs"
    >
      <template #margin>
        <ChannelNames :lanes="lanes" :channels="channels" />
      </template>
      <template #default="{ side }">
        <PaintedCanvas
          :label="`${side} traces`"
          :paint="painterOf(side)"
          @resize="side === 'restored' && (size = $event)"
          @drag="moveTo(start - ($event.x / size.width) * span)"
          @hover="pointed = $event"
          @pick="pick"
          @wheel.prevent="wheel"
        >
          <TraceCursor
            v-if="cursor !== null"
            :side="side"
            :at="(cursor - start) / span"
            :time="cursorText"
            :values="values"
            :channels="channels"
          />
        </PaintedCanvas>
      </template>
    </PaneGroup>
    <EventList
      v-if="showsEvents && listed.value"
      :list="listed.value.restored"
      :label="label"
      @go="goTo"
    />
  </div>
  <PositionBar
    v-model="start"
    unit="page"
    label="Time"
    :text="position"
    :max="duration - span"
    :stride="span"
    :grain="span / SLIDER_STEPS_PER_PAGE"
  >
    <SegmentedChoice
      v-if="clock"
      v-model="showsClock"
      label="Time axis"
      :choices="['Elapsed', 'Clock']"
    />
    <span v-else-if="timeUnit === 'seconds'" class="small muted number"
      >· no start time in the file</span
    >
  </PositionBar>
</template>

<style scoped>
.middle {
  display: flex;
  flex: 1;
  gap: inherit;
  min-height: 0;
}
</style>
