<script setup lang="ts">
import type { FileRow } from '../../../contract/archive.js';
import CheckMark from '../../components/CheckMark.vue';
import PathText from '../../components/PathText.vue';
import { bytes, ratio } from '../../lib/format.js';

defineProps<{ files: FileRow[] }>();
</script>

<template>
  <section class="card" aria-label="Latest finished files">
    <table class="data-table">
      <thead>
        <tr>
          <th class="path">Latest finished files</th>
          <th>Mode</th>
          <th class="number">Original</th>
          <th class="number">Frames</th>
          <th class="number">Ratio</th>
          <th class="check">Check</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(file, index) in files" :key="index">
          <td><PathText :path="file.path" /></td>
          <td>{{ file.mode }}</td>
          <td class="number">{{ bytes(file.originalBytes) }}</td>
          <td class="number">{{ bytes(file.frameBytes) }}</td>
          <td class="number">{{ ratio(file.originalBytes, file.frameBytes) }}</td>
          <td class="check"><CheckMark :check="file.check" /></td>
        </tr>
      </tbody>
    </table>
    <p v-if="files.length === 0" class="centred muted">
      Files appear here as they pass their check.
    </p>
  </section>
</template>

<style scoped>
section {
  flex: 3 1 0;
  min-height: 0;
  padding: 8px;
  overflow: clip;
  contain: strict;
}

table {
  table-layout: fixed;
}

th.path {
  width: 48%;
}

.data-table .check {
  width: 150px;
  padding-left: 24px;
}
</style>
