<script setup lang="ts">
import type { NamedList } from '../stores/shell.js';
import { count, describeName } from '../lib/format.js';

defineProps<NamedList>();
</script>

<template>
  <ul class="small wrapped" tabindex="0" :aria-label="label">
    <li v-for="(name, index) in names.rows" :key="index">{{ describeName(name) }}</li>
    <li v-if="names.total > names.rows.length" class="muted">
      and {{ count(names.total - names.rows.length) }} more
    </li>
  </ul>
</template>

<style scoped>
ul {
  flex: none;
  max-height: 40vh;
  padding: 6px 10px;
  overflow: auto;
  border-radius: 6px;
  background: var(--sunken);
}

li {
  padding: 2px 0;
}
</style>
