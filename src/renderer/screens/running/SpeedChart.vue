<script setup lang="ts">
import { refThrottled } from '@vueuse/core';
import type { ChartData, ChartOptions } from 'chart.js';
import { computed, toRef } from 'vue';
import { Line } from 'vue-chartjs';
import ChartBox from '../../components/ChartBox.vue';
import { STILL_CHART, valueAxis } from '../../lib/charts.js';
import { bytes, duration } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import type { SpeedPoint } from '../../lib/throughput.js';

const REDRAW_MS = 400;
const LEAST_SPAN_MS = 4000;
const LEAST_SPEED = 1e6;

const props = defineProps<{ speeds: SpeedPoint[] }>();
const speeds = refThrottled(toRef(props, 'speeds'), REDRAW_MS);
const palette = usePalette();

const data = computed((): ChartData<'line'> => ({
  datasets: [
    {
      label: 'Speed',
      data: speeds.value,
      borderColor: palette.value.accent,
      backgroundColor: `${palette.value.accent}22`,
      borderWidth: 1.5,
      pointRadius: 0,
      fill: true,
    },
  ],
}));

const options = computed((): ChartOptions<'line'> => ({
  ...STILL_CHART,
  scales: {
    x: { ...valueAxis(palette.value, duration), type: 'linear', suggestedMax: LEAST_SPAN_MS },
    y: { ...valueAxis(palette.value, (speed) => `${bytes(speed)}/s`), suggestedMax: LEAST_SPEED },
  },
}));
</script>

<template>
  <section class="card stack" aria-labelledby="throughput">
    <h2 id="throughput" class="caption">Throughput</h2>
    <ChartBox><Line :data="data" :options="options" aria-label="Speed over time" /></ChartBox>
  </section>
</template>

<style scoped>
section {
  flex: 2 1 0;
  min-height: 0;
  max-height: 420px;
}
</style>
