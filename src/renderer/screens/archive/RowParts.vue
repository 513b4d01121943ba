<!-- The parts that hold a row of the table. -->
<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { computed } from 'vue';
import CheckMark from '../../components/CheckMark.vue';
import { count, plural } from '../../lib/format.js';
import { copyNames, PART_WORDS } from '../../lib/part-words.js';
import { useArchive } from '../../stores/archive.js';

const SHOWN_PARTS = 20;

const props = defineProps<{ names: string[] }>();
const archive = useArchive();
const parts = computed(() => {
  const shown = new Set(props.names.slice(0, SHOWN_PARTS));
  return archive.summary?.set?.parts.filter(({ name }) => shown.has(name)) ?? [];
});
</script>

<template>
  <div class="row">
    <h3 class="caption">In {{ plural(names.length, 'part') }}</h3>
    <button
      class="quiet compact muted"
      aria-label="Copy the names of its parts"
      @click="copyNames(names)"
    >
      <Copy :size="12" />
    </button>
  </div>
  <ul aria-label="Its parts">
    <li v-for="{ name, status } in parts" :key="name" class="row">
      <span class="grow figures clipped">{{ name }}</span>
      <CheckMark :check="PART_WORDS[status].mark" :label="PART_WORDS[status].label" />
    </li>
    <li v-if="names.length > parts.length" class="muted">
      and {{ count(names.length - parts.length) }} more
    </li>
  </ul>
</template>

<style scoped>
ul {
  margin-bottom: 6px;
}

button {
  margin-block: -4px;
}
</style>
