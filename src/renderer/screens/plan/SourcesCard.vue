<script setup lang="ts">
import { FolderInput, X } from '@lucide/vue';
import { computed } from 'vue';
import PathText from '../../components/PathText.vue';
import { nameOf, plural, shown } from '../../lib/format.js';
import { usePlan } from '../../stores/plan.js';

const plan = usePlan();
const holders = computed(
  () => new Map(plan.survey.value?.nested.map(({ source, within }) => [source, nameOf(within)])),
);
</script>

<template>
  <section class="card stack" aria-label="Sources">
    <div class="row">
      <FolderInput class="muted" :size="17" />
      <h2>{{ plural(plan.sources.length, 'source') }}</h2>
    </div>
    <ul>
      <li v-for="source in plan.sources" :key="source" class="row">
        <PathText class="grow" :path="source" />
        <span v-if="holders.has(source)" class="small muted number">
          Already part of {{ holders.get(source) }}
        </span>
        <button
          class="quiet compact muted"
          title="Take out of this plan"
          :aria-label="`Take ${shown(source)} out of this plan`"
          @click="plan.removeSource(source)"
        >
          <X :size="14" />
        </button>
      </li>
    </ul>
  </section>
</template>

<style scoped>
section {
  flex: none;
}

ul {
  max-height: 144px;
  overflow: auto;
}
</style>
