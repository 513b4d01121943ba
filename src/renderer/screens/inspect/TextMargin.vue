<script setup lang="ts">
import { TEXT_METRICS } from './text-page.js';

defineProps<{ labels: string[] }>();
</script>

<template>
  <div class="offsets mono muted number" :style="TEXT_METRICS">
    <div v-for="(label, line) in labels" :key="line">{{ label }}</div>
  </div>
</template>

<style scoped>
.offsets {
  flex: none;
  width: 96px;
  border-top: var(--pane-heading) solid var(--sunken);
  font-size: 12px;
  white-space: pre;
}
</style>
