<script setup lang="ts">
import { Ruler } from '@lucide/vue';
import type { InferredLayout } from '../../../contract/plan.js';
import PathText from '../../components/PathText.vue';
import { count, sentence, shown } from '../../lib/format.js';
import { usePlan } from '../../stores/plan.js';

defineProps<{ layouts: InferredLayout[] }>();
const plan = usePlan();

/** An empty field goes back to what was inferred. */
function correct({ inferred }: InferredLayout, event: Event): void {
  const field = event.target as HTMLInputElement;
  field.value = field.value.trim() || inferred;
  plan.choices.scan.layouts[inferred] = field.value;
}
</script>

<template>
  <section class="card stack" aria-labelledby="headerless">
    <div class="row">
      <Ruler class="muted" :size="17" />
      <h2 id="headerless">Files without a header</h2>
    </div>
    <p class="muted">
      Their layout was inferred, and you can correct it. A wrong one costs size, never data.
    </p>
    <div v-for="layout in layouts" :key="layout.inferred" class="row">
      <div class="grow">
        <p class="row">
          <PathText :path="layout.example" />
          <span v-if="layout.files > 1" class="number muted"
            >and {{ count(layout.files - 1) }} more</span
          >
        </p>
        <p v-if="layout.problem" class="small bad" role="alert">
          {{ sentence(shown(layout.problem)) }}
        </p>
        <p v-else class="small muted">{{ layout.summary }}</p>
      </div>
      <input
        class="mono small"
        type="text"
        size="38"
        :value="plan.choices.scan.layouts[layout.inferred] ?? layout.inferred"
        :aria-label="`Layout of ${shown(layout.example)}`"
        @change="correct(layout, $event)"
      />
    </div>
  </section>
</template>
