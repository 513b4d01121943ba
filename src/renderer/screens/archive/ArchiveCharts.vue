<script setup lang="ts">
import { computed } from 'vue';
import type { ArchiveSummary } from '../../../contract/archive.js';
import BarChart, { type LabelledBar } from '../../components/BarChart.vue';
import { bytes, duration } from '../../lib/format.js';
import { KINDS } from '../../lib/words.js';

const props = defineProps<{ summary: ArchiveSummary }>();

function barsOf(
  values: Record<string, number>,
  figureOf: (value: number) => string,
): LabelledBar[] {
  return Object.entries(values).map(([label, value]) => ({
    label,
    value,
    figure: figureOf(value),
  }));
}

const charts = computed(() => {
  const { kinds, modelBytes, payloadBytes, commitBytes, parityPercent, packed } = props.summary;
  const sizes = kinds.map(({ kind, originalBytes, frameBytes }) => ({
    label: KINDS[kind].many,
    value: frameBytes,
    before: originalBytes,
    figure: `${bytes(originalBytes)} → ${bytes(frameBytes)}`,
  }));
  const rest = parityPercent > 0 ? 'Repair, other' : 'Other';
  const restBytes = commitBytes - modelBytes - payloadBytes;
  const parts = barsOf({ Payload: payloadBytes, Model: modelBytes, [rest]: restBytes }, bytes);
  const { scan = 0, code = 0, commit = 0, readBack = 0 } = packed?.stageMs ?? {};
  const job = props.summary.commit > 1 ? 'Last packing' : 'Time';
  const stages = { Scan: scan, 'Code, check': code, Commit: commit, 'Read back': readBack };
  return [
    { title: 'Size by kind', bars: sizes, otherwise: 'This archive holds no data.' },
    { title: 'What the archive’s bytes are', bars: parts, otherwise: '' },
    {
      title: packed ? `${job} by stage, ${duration(packed.elapsedMs)} in all` : 'Time by stage',
      bars: packed ? barsOf(stages, duration) : [],
      otherwise: 'Known only to the app that packed it.',
    },
  ];
});
</script>

<template>
  <div class="charts">
    <section v-for="({ title, bars, otherwise }, index) in charts" :key="index" class="card stack">
      <h2 class="caption">{{ title }}</h2>
      <BarChart v-if="bars.length > 0" :title="title" :bars="bars" />
      <p v-else class="centred small muted">{{ otherwise }}</p>
    </section>
  </div>
</template>

<style scoped>
.charts {
  display: grid;
  grid-template-columns: 1.4fr 1fr 1fr;
  gap: inherit;
}

section {
  gap: 2px;
  padding-block: 10px 8px;
}
</style>
