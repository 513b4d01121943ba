<script setup lang="ts">
import { useResizeObserver } from '@vueuse/core';
import { computed, useTemplateRef } from 'vue';
import type { Size } from './geometry.js';
import { layered, type Run } from './text-lines.js';
import { TEXT_METRICS } from './text-page.js';

const props = defineProps<{ lines: Run[][] }>();
const emit = defineEmits<{ resize: [size: Size] }>();

const text = computed(() => layered(props.lines));
useResizeObserver(
  useTemplateRef('box'),
  ([entry]) =>
    entry && emit('resize', { width: entry.target.clientWidth, height: entry.target.clientHeight }),
);
</script>

<template>
  <div ref="box" class="lines mono" :style="TEXT_METRICS">
    <div v-for="(runs, line) in text.lines" :key="line">
      <component
        :is="run.differs ? 'mark' : 'span'"
        v-for="(run, index) in runs"
        :key="index"
        :class="[run.hue, { sought: run.marked }]"
        >{{ run.text }}</component
      >
    </div>
    <div
      v-for="[hue, layer] in text.layers"
      :key="hue"
      class="layer"
      :class="hue"
      aria-hidden="true"
      v-text="layer"
    />
  </div>
</template>

<style scoped>
.lines {
  flex: 1;
  font-size: 12px;
  white-space: pre;
  contain: strict;
}

.layer {
  position: absolute;
  inset: 0;
  padding: inherit;
  pointer-events: none;
  user-select: none;
}

.unpainted {
  color: transparent;
}

.base-a {
  color: light-dark(#146c2e, #6fd48b);
}

.base-c {
  color: light-dark(#1b52c4, #82b1ff);
}

.base-g {
  color: light-dark(#8a5200, #eebb55);
}

.base-t,
.base-u {
  color: light-dark(#a3207e, #f29ad8);
}

.sought {
  border-radius: 2px;
  outline: 2px solid var(--accent);
  font-weight: 700;
}

mark {
  border-radius: 2px;
  background: var(--bad);
  color: var(--on-accent);
}
</style>
