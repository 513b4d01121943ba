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
</script>

<template>
  <ModalDialog
    title="Restore"
    confirm="Choose a folder…"
    @confirm="actions.chooseTarget((onlySelected && selection) || undefined)"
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
    <p class="small muted">
      Choose the folder itself, or the one that should hold it. Nothing that is there is replaced
      before you have seen a list.
    </p>
  </ModalDialog>
</template>
