<script setup lang="ts">
import { computed, ref } from 'vue';
import type { KindPlan } from '../../../contract/plan.js';
import { bytes, count, plural, shown } from '../../lib/format.js';
import { KINDS } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';
import FilesDialog from './FilesDialog.vue';
import ModeComparison from './ModeComparison.vue';

const SHOWN_FINDINGS = 4;

const props = defineProps<{ found: KindPlan }>();
const plan = usePlan();
const listing = ref(false);

const words = computed(() => KINDS[props.found.kind]);
const findings = computed(() => props.found.findings.rows.slice(0, SHOWN_FINDINGS));
const unlisted = computed(() =>
  findings.value.reduce((left, { files }) => left - files, props.found.files),
);
const overrides = computed(() => plan.overridesIn(props.found.kind));
</script>

<template>
  <section class="card stack" :aria-label="words.many">
    <div class="row">
      <component :is="words.icon" class="kind" :size="17" />
      <h2>{{ words.many }}</h2>
      <span class="grow muted">{{ plural(found.files, 'file') }}, {{ bytes(found.bytes) }}</span>
      <span v-if="overrides > 0" class="small">{{ count(overrides) }} overridden</span>
      <button class="compact" @click="listing = true">Files…</button>
    </div>
    <ul class="findings">
      <li v-for="(finding, index) in findings" :key="index">
        <span class="clipped">{{ finding.format || 'No known format' }}</span>
        <span class="clipped muted" :title="shown(finding.summary)">{{
          shown(finding.summary)
        }}</span>
        <span class="number muted">
          {{ plural(finding.files, 'file')
          }}{{
            finding.series > 0 && finding.files > 1 ? ` in ${count(finding.series)} series` : ''
          }}
        </span>
        <span class="number">{{ bytes(finding.bytes) }}</span>
      </li>
      <li v-if="unlisted > 0" class="small muted">and {{ plural(unlisted, 'other file') }}</li>
    </ul>
    <div class="row">
      <select
        v-model="plan.choices.coding.modeByKind[found.kind]"
        :aria-label="`Mode for ${words.many.toLowerCase()}`"
      >
        <option v-for="{ mode } in found.modes" :key="mode" :value="mode">Mode: {{ mode }}</option>
      </select>
      <p class="grow muted">
        {{
          found.modes.find(({ mode }) => mode === plan.choices.coding.modeByKind[found.kind])
            ?.description
        }}
      </p>
    </div>
    <ModeComparison v-if="plan.choices.comparing" :kind="found.kind" />
    <FilesDialog v-if="listing" :kind="found.kind" @close="listing = false" />
  </section>
</template>

<style scoped>
.kind {
  color: var(--accent);
}

.findings li {
  display: grid;
  grid-template-columns: 120px minmax(0, 1fr) auto 64px;
  gap: 10px;
  padding: 1px 0;
}

select {
  flex: none;
  width: 146px;
}
</style>
