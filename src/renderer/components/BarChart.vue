<script setup lang="ts">
import { Chart, type ChartData, type ChartOptions, type ScaleOptions } from 'chart.js';
import { computed } from 'vue';
import { Bar } from 'vue-chartjs';
import { STILL_CHART } from '../lib/charts.js';
import { usePalette } from '../lib/palette.js';
import ChartBox from './ChartBox.vue';

export interface LabelledBar {
  label: string;
  value: number;
  /** A pale bar behind the value, for what it was before. */
  before?: number;
  figure: string;
}

const props = defineProps<{ title: string; bars: LabelledBar[] }>();
const palette = usePalette();
const LABEL_GAP = 10;
const BAR = { grouped: false, maxBarThickness: 12, minBarLength: 2, borderRadius: 2 };

const data = computed((): ChartData<'bar', (number | null)[]> => {
  const { bars } = props;
  return {
    labels: bars.map((bar) => bar.label),
    datasets: [
      { ...BAR, data: bars.map((bar) => bar.value), backgroundColor: palette.value.accent },
      { ...BAR, data: bars.map((bar) => bar.before ?? null), backgroundColor: palette.value.edge },
    ],
  };
});

function labelAxis(color: string): ScaleOptions<'category'> {
  return {
    offset: true,
    border: { display: false },
    grid: { display: false, drawTicks: false },
    ticks: { color, autoSkip: false, crossAlign: 'far' },
    // Left alone, Chart.js cuts labels that take more than a quarter of the width.
    afterFit(axis) {
      axis.ctx.font = `${Chart.defaults.font.size}px ${palette.value.sans}`;
      const widths = axis.ticks.map(({ label }) => axis.ctx.measureText(String(label)).width);
      axis.width = Math.max(0, ...widths) + LABEL_GAP;
    },
  };
}

const options = computed((): ChartOptions<'bar'> => ({
  ...STILL_CHART,
  indexAxis: 'y',
  scales: {
    x: { display: false, bounds: 'data', beginAtZero: true },
    y: { ...labelAxis(palette.value.muted), type: 'category' },
    figures: {
      ...labelAxis(palette.value.text),
      type: 'category',
      axis: 'y',
      position: 'right',
      labels: props.bars.map((bar) => bar.figure),
    },
  },
}));

const description = computed(
  () => `${props.title}. ${props.bars.map((bar) => `${bar.label}: ${bar.figure}`).join('; ')}`,
);
</script>

<template>
  <ChartBox>
    <Bar :data="data" :options="options" :aria-label="description" />
  </ChartBox>
</template>
