<script setup lang="ts">
import { computed } from 'vue';
import type { GreyWindow } from './slice-picture.js';

const props = defineProps<{ presets: Record<string, GreyWindow>; unit: string }>();
const grey = defineModel<GreyWindow>({ required: true });

const preset = computed({
  get: () =>
    Object.entries(props.presets).find(
      ([, { centre, width }]) => centre === grey.value.centre && width === grey.value.width,
    )?.[0] ?? '',
  set: (name) => (grey.value = props.presets[name] ?? grey.value),
});

function change(part: keyof GreyWindow, event: Event): void {
  const value = (event.target as HTMLInputElement).valueAsNumber;
  if (Number.isFinite(value) && (part === 'centre' || value > 0)) {
    grey.value = { ...grey.value, [part]: value };
  }
}
</script>

<template>
  <select v-model="preset" aria-label="Window preset">
    <option value="" disabled>Custom</option>
    <option v-for="(_, name) in presets" :key="name">{{ name }}</option>
  </select>
  <label class="row">
    <span class="muted">Level</span>
    <input type="number" step="any" :value="grey.centre" @change="change('centre', $event)" />
  </label>
  <label class="row">
    <span class="muted">Window</span>
    <input type="number" step="any" min="0" :value="grey.width" @change="change('width', $event)" />
  </label>
  <span class="muted">{{ unit }}</span>
</template>

<style scoped>
label {
  gap: 6px;
  margin-left: 6px;
}

input[type='number'] {
  width: 76px;
  padding-right: 4px;
}
</style>
