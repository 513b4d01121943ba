<script setup lang="ts">
import { onMounted, ref } from 'vue';

const LATEST_MS = 500;

// A chart is slow to set up. Done with its screen's first frame, that would stall the window.
const ready = ref(false);
onMounted(() => requestIdleCallback(() => (ready.value = true), { timeout: LATEST_MS }));
</script>

<template>
  <div class="chart" :data-busy="!ready || undefined"><slot v-if="ready" /></div>
</template>
