<script setup lang="ts">
import { computed } from 'vue';
import type { GzipChoice } from '../../../contract/plan.js';
import BusyNote from '../../components/BusyNote.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { bytes, forecast, nameOf, plural, ratio, sentence, shown } from '../../lib/format.js';
import { PARITY_CHOICES } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';
import type { Notice } from '../../stores/shell.js';
import { forecastOfPlan } from './forecast.js';

/** A name, a hash and attributes. The trials leave them out, and they outweigh very small files. */
const CATALOG_BYTES_PER_FILE = 100;

const plan = usePlan();
const { choices, destination, estimate, survey } = plan;

/** The trials code what is inside a gzip file, but do not work out how to rebuild it. */
const rebuildingMs = computed(() => {
  const msOf = (wanted: GzipChoice): number =>
    plan.gzipTimes.value?.find(({ choice }) => choice === wanted)?.packMs ?? 0;
  return choices.coding.gzip === 'exact' ? Math.max(0, msOf('exact') - msOf('content')) : 0;
});

const expected = computed(() => {
  if (!estimate.value || !plan.hasFiles) return null;
  const { bytes: size, ms } = forecastOfPlan(estimate.value, choices.coding.modeByKind);
  const catalog = CATALOG_BYTES_PER_FILE * (survey.value?.files ?? 0);
  return { bytes: (size + catalog) * (1 + plan.parity / 100), ms: ms + rebuildingMs.value };
});

const caution = computed((): Notice | null => {
  if (!destination.value) return null;
  const { problem, freeBytes, exists } = destination.value;
  if (problem) {
    return { tone: 'bad', title: 'Nothing can be written there.', text: sentence(shown(problem)) };
  }
  if (exists && !plan.adding) {
    return plan.mayOverwrite
      ? {
          tone: 'warn',
          title: 'A file of this name exists.',
          text: 'Packing replaces it for good.',
        }
      : { tone: 'bad', title: 'A file of this name exists.', text: 'Choose another name.' };
  }
  if (estimate.failure) {
    return {
      tone: 'warn',
      title: 'No estimate could be made.',
      text: sentence(estimate.failure.message),
    };
  }
  if (expected.value && freeBytes !== null && expected.value.bytes > freeBytes) {
    return {
      tone: 'warn',
      title: 'It may not fit.',
      text: 'Free some space, or choose another disk.',
    };
  }
  return null;
});

const ready = computed(
  () => plan.hasFiles && !survey.pending && !!destination.value && caution.value?.tone !== 'bad',
);
</script>

<template>
  <div class="card stack destination">
    <div class="row">
      <h2 class="grow">{{ plan.adding ? 'Add to' : 'Save as' }}</h2>
      <button v-if="!plan.adding" class="compact" @click="plan.chooseOutput()">Change…</button>
    </div>
    <p class="wrapped">
      <strong>{{ nameOf(plan.output) }}</strong>
      <span class="place small muted">{{ shown(plan.output) }}</span>
    </p>
    <NoticeBox v-if="caution" :notice="caution" />
    <dl class="pairs">
      <dt>Estimated size</dt>
      <dd class="number">
        <BusyNote v-if="estimate.pending">Trying a sample…</BusyNote>
        <template v-else-if="expected">
          <span class="muted"
            >{{ ratio(survey.value?.originalBytes ?? 0, expected.bytes) }} ·
          </span>
          <strong>{{ bytes(expected.bytes) }}</strong>
        </template>
        <template v-else>–</template>
      </dd>
      <dt>Free space</dt>
      <dd class="number">
        {{ destination.value?.freeBytes == null ? '–' : bytes(destination.value.freeBytes) }}
      </dd>
      <dt>Estimated time</dt>
      <dd class="number">{{ expected && !estimate.pending ? forecast(expected.ms) : '–' }}</dd>
    </dl>

    <label v-if="plan.adding" class="choice">
      <input v-model="choices.replace" type="checkbox" />
      <span>Take files that have changed</span>
      <span class="small muted">Earlier commits keep the old versions.</span>
    </label>
    <div v-else class="row repair-data">
      <label class="choice grow">
        <input v-model="choices.withParity" type="checkbox" />
        <span>Add repair data</span>
        <span class="small muted">It can mend later damage.</span>
      </label>
      <select
        v-model="choices.parity"
        aria-label="Amount of repair data"
        :disabled="!choices.withParity"
      >
        <option v-for="amount in PARITY_CHOICES" :key="amount" :value="amount">
          {{ amount }}%
        </option>
      </select>
    </div>
    <label v-if="destination.value?.resumable && !plan.adding" class="choice">
      <input v-model="choices.resume" type="checkbox" />
      <span>Resume the interrupted job</span>
      <span class="small muted">What it saved is checked again, and kept.</span>
    </label>

    <button class="primary large" :disabled="!ready" @click="plan.start()">
      {{ plan.adding ? 'Add' : 'Pack' }}
      {{ survey.value && plan.hasFiles ? plural(survey.value.files, 'file') : '' }}
    </button>
    <p class="small muted">
      Every file is restored and compared before it counts. Your originals are only read.
    </p>
  </div>
</template>

<style scoped>
.destination {
  gap: 10px;
}

.place {
  display: block;
}

dl {
  padding: 10px 0;
  border-block: 1px solid var(--line);
}

dd > .row {
  justify-content: flex-end;
}
</style>
