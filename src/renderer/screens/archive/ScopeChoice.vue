<script setup lang="ts">
import { bytes, plural } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import { useTable } from '../../stores/table.js';
import { contentsText } from './row-words.js';

const onlySelected = defineModel<boolean>({ required: true });
const { summary } = useArchive();
const table = useTable();
const { selection } = table;
</script>

<template>
  <label class="choice">
    <input v-model="onlySelected" type="radio" name="what" :value="false" />
    <span>Everything</span>
    <span v-if="summary" class="small muted"
      >{{ plural(summary.files, 'file') }}, {{ bytes(summary.originalBytes) }}</span
    >
  </label>
  <label class="choice">
    <input v-model="onlySelected" type="radio" name="what" :value="true" :disabled="!selection" />
    <span>The selection</span>
    <span class="small muted">{{
      table.tally ? contentsText(table.tally) : 'No row is selected.'
    }}</span>
  </label>
</template>
