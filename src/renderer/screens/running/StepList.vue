<script setup lang="ts">
import { Check } from '@lucide/vue';
import type { StepProgress } from '../../../contract/steps.js';

defineProps<{ step: StepProgress }>();
</script>

<template>
  <ol class="row small" aria-label="Steps">
    <li
      v-for="(name, index) in step.names"
      :key="name"
      class="row"
      :class="{ muted: index !== step.index, passed: index < step.index }"
      :aria-current="index === step.index ? 'step' : undefined"
    >
      <span class="mark figures">
        <Check v-if="index < step.index" :size="12" aria-label="Done:" role="img" />
        <template v-else>{{ index + 1 }}</template>
      </span>
      {{ name }}
    </li>
  </ol>
</template>

<style scoped>
ol {
  flex-wrap: wrap;
  gap: 4px 20px;
  margin: 0 0 4px;
  padding: 0 0 10px;
  border-bottom: 1px solid var(--line);
}

li {
  gap: 6px;
}

.mark {
  display: grid;
  width: 20px;
  height: 20px;
  place-items: center;
  border: 1px solid var(--edge);
  border-radius: 50%;
}

.passed .mark {
  border-color: transparent;
  background: var(--accent-soft);
  color: var(--accent);
}

[aria-current] {
  font-weight: 600;
}

[aria-current] .mark {
  border-color: var(--accent);
  background: var(--accent);
  color: var(--on-accent);
}
</style>
