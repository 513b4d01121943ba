<script setup lang="ts" generic="Choice extends string">
import { FileArchive } from '@lucide/vue';
import { useId } from 'vue';
import type { FileTally } from '../../../contract/plan.js';
import type { Forecast } from '../../../contract/vocabulary.js';
import BusyNote from '../../components/BusyNote.vue';
import { bytes, forecast, plural } from '../../lib/format.js';
import type { Query } from '../../lib/query.js';

const props = defineProps<{
  title: string;
  /** The files that the choice concerns. */
  found: FileTally;
  choices: { choice: Choice; label: string; text: string }[];
  times: Query<Forecast<Choice>[]>;
}>();
const chosen = defineModel<Choice>();
const id = useId();

function costsOf(choice: Choice): string[] {
  const trial = props.times.value?.find((other) => other.choice === choice);
  if (!trial) return ['–', '–', '–'];
  return [bytes(trial.archiveBytes), forecast(trial.packMs), forecast(trial.restoreMs)];
}
</script>

<template>
  <section class="card stack" :aria-labelledby="id">
    <div class="row">
      <FileArchive class="muted" :size="17" />
      <h2 :id="id">{{ title }}</h2>
      <span class="grow muted"
        >{{ plural(found.files, 'file') }} of those above, {{ bytes(found.bytes) }}</span
      >
      <span v-if="times.failure" class="small warn">They could not be timed.</span>
      <BusyNote v-else-if="!times.value || times.pending" class="small"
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
        <tr v-for="{ choice, label, text } in choices" :key="choice">
          <td>
            <label class="choice">
              <input v-model="chosen" type="radio" :name="id" :value="choice" />
              <span>{{ label }}</span>
              <span class="small muted">{{ text }}</span>
            </label>
          </td>
          <td v-for="(cost, index) in costsOf(choice)" :key="index" class="number">{{ cost }}</td>
        </tr>
      </tbody>
    </table>
  </section>
</template>
