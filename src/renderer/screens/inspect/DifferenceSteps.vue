<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed } from 'vue';
import { count, plural } from '../../lib/format.js';
import { type Place, useContext } from './context.js';
import { useKeys } from './keys.js';

const props = defineProps<{
  /** Where each difference starts, in order. */
  places: Place[];
  /** The files that bytes may lie in, in order. */
  files: string[];
}>();
const { here, target } = useContext();
const fileNumbers = computed(() => new Map(props.files.map((path, number) => [path, number])));

function coordinatesOf(place: Place): number[] {
  if (place.kind === 'recording') return [place.time];
  if (place.kind === 'volume') return [place.slice, place.y, place.x];
  if (place.kind === 'genome') return [place.record, place.position];
  return [fileNumbers.value.get(place.path) ?? 0, place.offset];
}

/** The differences before the view's place, and whether the next of them is that place's mark. */
const standing = computed(() => {
  const now = here.value ? coordinatesOf(here.value.place) : [];
  const order = (place: Place | undefined): number =>
    place
      ? (coordinatesOf(place)
          .map((value, axis) => value - (now[axis] ?? 0))
          .find(Boolean) ?? 0)
      : 1;
  const passed = props.places.findLastIndex((place) => order(place) < 0) + 1;
  return { passed, isOnOne: !!here.value?.isMarked && order(props.places[passed]) === 0 };
});
const previous = computed(() => props.places[standing.value.passed - 1]);
const next = computed(() => props.places[standing.value.passed + Number(standing.value.isOnOne)]);
const text = computed(() =>
  standing.value.isOnOne
    ? `Difference ${count(standing.value.passed + 1)} of ${count(props.places.length)}`
    : plural(props.places.length, 'difference'),
);

function go(place: Place | undefined): void {
  if (place) target.value = place;
}
useKeys(() => ({ n: () => go(next.value), p: () => go(previous.value) }));
</script>

<template>
  <div class="row steps">
    <output class="bad number" data-differences>{{ text }}</output>
    <button
      class="icon"
      aria-label="Previous difference"
      title="Previous difference (P)"
      :disabled="!previous"
      @click="go(previous)"
    >
      <ChevronLeft :size="16" />
    </button>
    <button
      class="icon"
      aria-label="Next difference"
      title="Next difference (N)"
      :disabled="!next"
      @click="go(next)"
    >
      <ChevronRight :size="16" />
    </button>
  </div>
</template>

<style scoped>
.steps {
  flex: none;
  gap: 4px;
  margin-right: 8px;
}

output {
  margin-right: 4px;
}
</style>
