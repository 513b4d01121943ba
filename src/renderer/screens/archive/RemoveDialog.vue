<script setup lang="ts">
import { computed } from 'vue';
import BusyNote from '../../components/BusyNote.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import NameList from '../../components/NameList.vue';
import { erasedNames } from '../../lib/outcome-notices.js';
import { useQuery } from '../../lib/query.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';
import { useTable } from '../../stores/table.js';

const { view } = useArchive();
const { selection } = useTable();
const actions = useArchiveActions();
const preview = useQuery('previewRemoval', () => view && selection && { ...view, selection });

const lists = computed(() => {
  if (!preview.value) return [];
  const { files, folders, omitted } = preview.value;
  return Object.entries({ file: files, folder: folders, 'left-out name': omitted })
    .filter(([, names]) => names.total > 0)
    .map(([noun, names]) => ({ names, label: `${noun}${names.total === 1 ? '' : 's'} to erase` }));
});
</script>

<template>
  <ModalDialog
    title="Remove from the archive"
    :confirm="preview.value ? `Erase ${erasedNames(preview.value)}` : 'Erase'"
    dangerous
    wide
    :blocked="!preview.value"
    @confirm="selection && preview.value && actions.remove(selection, preview.value)"
  >
    <p>
      These are erased from every commit, with their names and earlier versions.
      <strong>This cannot be undone.</strong> The archive is written anew and verified before it
      takes the old one’s place.
    </p>
    <template v-if="preview.value">
      <NameList v-for="{ names, label } in lists" :key="label" :names="names" :label="label" />
      <template v-if="preview.value.copiesKept.total > 0">
        <p class="warn">These files have the same bytes as one of them, and stay:</p>
        <NameList :names="preview.value.copiesKept" label="to stay" />
      </template>
    </template>
    <p v-else-if="preview.failure" class="bad" role="alert">{{ preview.failure.message }}</p>
    <BusyNote v-else>Listing the names…</BusyNote>
  </ModalDialog>
</template>
