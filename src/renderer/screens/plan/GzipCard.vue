<script setup lang="ts">
import { FileArchive } from '@lucide/vue';
import { GZIP_CHOICES, type GzipChoice, type PlanSummary } from '../../../contract/plan.js';
import BusyNote from '../../components/BusyNote.vue';
import { bytes, forecast, plural } from '../../lib/format.js';
import { usePlan } from '../../stores/plan.js';

const WORDS: Record<GzipChoice, { label: string; text: string }> = {
  exact: {
    label: 'Give back the same .gz',
    text: 'Shrinks what is inside if the gzip can be rebuilt bit for bit, or else keeps it as it is.',
  },
  content: {
    label: 'Keep only the content',
    text: 'Comes back uncompressed, without .gz. The gzip is not kept.',
  },
  store: { label: 'Keep it as it is', text: 'Gives back the same .gz, and saves nothing.' },
};

defineProps<{ gzip: PlanSummary['gzip'] }>();
const plan = usePlan();

function costsOf(choice: GzipChoice): string[] {
  const trial = plan.gzipTimes.value?.find((other) => other.choice === choice);
  if (!trial) return ['–', '–', '–'];
  return [bytes(trial.archiveBytes), forecast(trial.packMs), forecast(trial.restoreMs)];
}
</script>

<template>
  <section class="card stack" aria-labelledby="gzipped">
    <div class="row">
      <FileArchive class="muted" :size="17" />
      <h2 id="gzipped">Gzipped files</h2>
      <span class="grow muted"
        >{{ plural(gzip.files, 'file') }} of those above, {{ bytes(gzip.bytes) }}</span
      >
      <span v-if="plan.gzipTimes.failure" class="small warn">They could not be timed.</span>
      <BusyNote v-else-if="!plan.gzipTimes.value || plan.gzipTimes.pending" class="small"
        >Timing each choice…</BusyNote
      >
    </div>
    <table class="data-table">
      <thead>
        <tr>
          <th>Choice</th>
          <th v-for="heading in ['Size', 'To pack', 'To restore']" :key="heading" class="number">
            {{ heading }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="choice in GZIP_CHOICES" :key="choice">
          <td>
            <label class="choice">
              <input v-model="plan.choices.coding.gzip" type="radio" name="gzip" :value="choice" />
              <span>{{ WORDS[choice].label }}</span>
              <span class="small muted">{{ WORDS[choice].text }}</span>
            </label>
          </td>
          <td v-for="(cost, index) in costsOf(choice)" :key="index" class="number">{{ cost }}</td>
        </tr>
      </tbody>
    </table>
  </section>
</template>
