<script setup lang="ts">
import { ref } from 'vue';
import type { Selection } from '../../../contract/requests.js';
import ModalDialog from '../../components/ModalDialog.vue';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useTable } from '../../stores/table.js';
import { useAbsentParts } from './absent-parts.js';
import PartsToRecall from './PartsToRecall.vue';
import ScopeChoice from './ScopeChoice.vue';

const { selection } = useTable();
const actions = useArchiveActions();
const onlySelected = ref(selection !== null);
const chosen = (): Selection | undefined => (onlySelected.value && selection) || undefined;
const absent = useAbsentParts(chosen);
</script>

<template>
  <ModalDialog title="Restore" confirm="Choose a folder…" @confirm="actions.chooseTarget(chosen())">
    <ScopeChoice v-model="onlySelected" />
    <PartsToRecall
      v-if="absent.value"
      :absent="absent.value"
      then="Any other files can be restored now."
    />
    <p class="small muted">
      Choose the folder itself, or the one that should hold it. Nothing that is there is replaced
      before you have seen a list.
    </p>
  </ModalDialog>
</template>
