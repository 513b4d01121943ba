<script setup lang="ts">
import { ref } from 'vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useTable } from '../../stores/table.js';
import ScopeChoice from './ScopeChoice.vue';

const { selection } = useTable();
const actions = useArchiveActions();
const onlySelected = ref(selection !== null);
</script>

<template>
  <ModalDialog
    title="Restore"
    confirm="Choose a folder…"
    @confirm="actions.chooseTarget((onlySelected && selection) || undefined)"
  >
    <ScopeChoice v-model="onlySelected" />
    <p class="small muted">
      Choose the folder itself, or the one that should hold it. Nothing that is there is replaced
      before you have seen a list.
    </p>
  </ModalDialog>
</template>
