<script setup lang="ts">
import type { ChartData, ChartOptions } from 'chart.js';
import { computed } from 'vue';
import { Scatter } from 'vue-chartjs';
import type { DataKind } from '../../../contract/vocabulary.js';
import BusyNote from '../../components/BusyNote.vue';
import { STILL_CHART, valueAxis } from '../../lib/charts.js';
import { bytes, duration, ratio } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import { KINDS } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';
import { forecastOf } from './forecast.js';
import { pointLabels } from './point-labels.js';

const props = defineProps<{ kind: DataKind }>();
const plan = usePlan();
const palette = usePalette();

const trials = computed(() =>
  (plan.comparison.value ?? [])
    .filter(({ kind, mode }) => kind === props.kind && plan.modesOf(kind).includes(mode))
    .map((trial) => ({ ...trial, ...forecastOf(trial) }))
    .sort((a, b) => a.bytes - b.bytes),
);

const data = computed((): ChartData<'scatter'> => ({
  datasets: trials.value.map(({ mode, ms, bytes: size }) => {
    const chosen = mode === plan.choices.coding.modeByKind[props.kind];
    const color = chosen ? palette.value.accent : palette.value.muted;
    const point = { backgroundColor: color, borderColor: color, pointRadius: chosen ? 4.5 : 3 };
    return { label: mode, data: [{ x: ms, y: size }], ...point };
  }),
}));

const options = computed((): ChartOptions<'scatter'> => ({
  ...STILL_CHART,
  scales: { x: valueAxis(palette.value, duration), y: valueAxis(palette.value, bytes) },
}));
</script>

<template>
  <div class="comparison">
    <p v-if="plan.comparison.failure" class="bad">{{ plan.comparison.failure.message }}</p>
    <BusyNote v-else-if="!plan.comparison.value || plan.comparison.pending"
      >Coding a sample in every mode…</BusyNote
    >
    <template v-else-if="trials[0]">
      <div class="stack">
        <p class="caption">
          Size against time, from a sample of {{ bytes(trials[0].sampleBytes) }}
        </p>
        <div class="chart">
          <Scatter
            :data="data"
            :options="options"
            :plugins="[pointLabels]"
            :aria-label="`${KINDS[kind].many}: size against time, as in the table`"
          />
        </div>
      </div>
      <table class="data-table small">
        <thead>
          <tr>
            <th>Mode</th>
            <th class="number">Size</th>
            <th class="number">Ratio</th>
            <th class="number">Time</th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="trial in trials" :key="trial.mode">
            <td>
              <label class="choice">
                <input
                  v-model="plan.choices.coding.modeByKind[kind]"
                  type="radio"
                  :name="kind"
                  :value="trial.mode"
                />
                <span>{{ trial.mode }}</span>
              </label>
            </td>
            <td class="number">{{ bytes(trial.bytes) }}</td>
            <td class="number">{{ ratio(trial.totalBytes, trial.bytes) }}</td>
            <td class="number">{{ duration(trial.ms) }}</td>
          </tr>
        </tbody>
      </table>
    </template>
    <p v-else class="muted">
      No mode would change these files' size: they are empty, or gzip files that are stored whole.
    </p>
  </div>
</template>

<style scoped>
.comparison {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 280px;
  gap: var(--gap);
  margin-top: 4px;
  padding-top: 10px;
  border-top: 1px solid var(--line);
}

.chart {
  min-height: 160px;
}

table {
  align-self: start;
}
</style>
