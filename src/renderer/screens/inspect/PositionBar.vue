<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { clamp } from '@vueuse/core';
import { computed } from 'vue';

const props = defineProps<{
  /** What one step is, such as `slice` or `page`. */
  unit: string;
  label: string;
  text: string;
  max: number;
  /** How far the buttons move, or what they do where pages differ in length. */
  stride: number | ((direction: number) => void);
  /** How finely the slider moves. */
  grain: number;
}>();
const position = defineModel<number>({ required: true });

/** The text's room only grows, so that the slider does not move under the pointer. */
const longestText = computed((before?: number) => Math.max(before ?? 0, props.text.length));

function step(direction: number): void {
  if (typeof props.stride === 'function') return props.stride(direction);
  position.value = clamp(position.value + direction * props.stride, 0, props.max);
}
</script>

<template>
  <div class="row">
    <button
      class="icon"
      :aria-label="`Previous ${unit}`"
      :title="`Previous ${unit}`"
      @click="step(-1)"
    >
      <ChevronLeft :size="16" />
    </button>
    <button class="icon" :aria-label="`Next ${unit}`" :title="`Next ${unit}`" @click="step(1)">
      <ChevronRight :size="16" />
    </button>
    <input
      class="grow"
      type="range"
      :max="max"
      :step="grain"
      :value="position"
      :disabled="max <= 0"
      :aria-label="label"
      :aria-valuetext="text"
      @input="position = ($event.target as HTMLInputElement).valueAsNumber"
    />
    <output class="number" :style="{ minWidth: `${longestText}ch` }" data-position>{{
      text
    }}</output>
    <slot />
  </div>
</template>
