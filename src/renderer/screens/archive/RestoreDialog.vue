<script setup lang="ts">
import { ref } from 'vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { bytes, plural } from '../../lib/format.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';
import { useTable } from '../../stores/table.js';
import { contentsText } from './row-words.js';

const { summary } = useArchive();
const table = useTable();
const { selection } = table;
const actions = useArchiveActions();
const onlySelected = ref(selection !== null);
const force = ref(false);
</script>

<template>
  <ModalDialog
    title="Restore"
    confirm="Choose a folder…"
    @confirm="actions.restore((onlySelected && selection) || undefined, force)"
  >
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
    <label class="choice">
      <input v-model="force" type="checkbox" />
      <span>Replace files that are there with other content</span>
      <span class="small muted">Otherwise they are left alone, and listed.</span>
    </label>
  </ModalDialog>
</template>
