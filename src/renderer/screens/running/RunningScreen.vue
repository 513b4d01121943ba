<script setup lang="ts">
import { useIntervalFn, useTimestamp } from '@vueuse/core';
import { computed } from 'vue';
import type { Progress } from '../../../contract/vocabulary.js';
import ScreenHeader from '../../components/ScreenHeader.vue';
import { bytes, count, forecast } from '../../lib/format.js';
import { JOB_WORDS, useJob } from '../../stores/job.js';
import FinishedFiles from './FinishedFiles.vue';
import SpeedChart from './SpeedChart.vue';
import StepList from './StepList.vue';

const STAGES: Record<Progress['stage'], string> = {
  scanning: 'Looking through the folders',
  unzipping: 'Working out how to rebuild compressed files',
  packing: 'Coding each file, and comparing its decoded copy',
  checking: 'Reading the archive back from the disk',
  verifying: 'Decoding each file, and checking its SHA-256',
  restoring: 'Writing each file, and checking its SHA-256',
  comparing: 'Comparing the archive with the folder',
  protecting: 'Computing the repair data',
  repairing: 'Mending the archive from its repair data',
};

const job = useJob();
const now = useTimestamp({ scheduler: (tick) => useIntervalFn(tick, 500) });
const progress = computed(() => job.current?.progress);

const step = computed(() => job.current?.step);
const hasSteps = computed(() => (step.value?.names.length ?? 0) > 1);

const heading = computed(() => {
  if (!progress.value || !step.value) return 'Starting';
  const { index, names, pass } = step.value;
  const doing = STAGES[progress.value.stage];
  if (!hasSteps.value) return pass > 1 ? `Pass ${pass}: ${doing}` : doing;
  return `Step ${index + 1} of ${names.length}${pass > 1 ? `, pass ${pass}` : ''}: ${doing}`;
});

const fraction = computed(() =>
  progress.value?.totalBytes
    ? Math.min(1, progress.value.doneBytes / progress.value.totalBytes)
    : 0,
);

const figures = computed(() => {
  const { doneBytes = 0, totalBytes = 0, doneFiles = 0, totalFiles = 0 } = progress.value ?? {};
  const speed = job.current?.bytesPerSecond;
  const filesSoFar = doneFiles > 0 ? count(doneFiles) : '–';
  return {
    Done: totalBytes > 0 ? `${bytes(doneBytes)} of ${bytes(totalBytes)}` : '–',
    Files: totalFiles > 0 ? `${count(doneFiles)} of ${count(totalFiles)}` : filesSoFar,
    Speed: speed ? `${bytes(speed)}/s` : '–',
    [hasSteps.value ? 'Time left in this step' : 'Time left']: speed
      ? forecast((1000 * Math.max(0, totalBytes - doneBytes)) / speed)
      : '–',
    Elapsed: forecast(now.value - (job.current?.began ?? now.value)),
  };
});
</script>

<template>
  <template v-if="job.current">
    <ScreenHeader
      :title="`${JOB_WORDS[job.current.name].doing} ${job.current.subject}`"
      subtitle="The computer stays awake until this is done."
    >
      <button :disabled="job.current.cancelling" @click="job.cancel()">
        {{ job.current.cancelling ? 'Cancelling…' : 'Cancel' }}
      </button>
    </ScreenHeader>
    <div class="screen">
      <section class="card stack" aria-label="Progress">
        <StepList v-if="step && hasSteps" :step="step" />
        <div class="row">
          <h2 class="grow" aria-live="polite">
            {{ heading }}
          </h2>
          <strong class="number percent">{{ Math.floor(100 * fraction) }}%</strong>
        </div>
        <progress :value="fraction" aria-label="Bytes done" />
        <dl>
          <div v-for="(figure, label) in figures" :key="label">
            <dt class="caption">{{ label }}</dt>
            <dd class="figures">{{ figure }}</dd>
          </div>
        </dl>
      </section>
      <SpeedChart :speeds="job.current.speeds" />
      <FinishedFiles
        v-if="['pack', 'add'].includes(job.current.name)"
        :files="job.current.finished"
      />
    </div>
  </template>
</template>

<style scoped>
.percent {
  font-size: 22px;
  line-height: 1.1;
}

dl {
  display: grid;
  grid-template-columns: 1.4fr 1.4fr 1fr 1fr 1fr;
  margin-top: 4px;
}

dd {
  font-size: 16px;
}
</style>
