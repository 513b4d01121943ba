<script setup lang="ts">
import { computed } from 'vue';
import BusyNote from '../../components/BusyNote.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import NameList from '../../components/NameList.vue';
import { plural } from '../../lib/format.js';
import { erasedNames } from '../../lib/outcome-notices.js';
import { useQuery } from '../../lib/query.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';
import { useTable } from '../../stores/table.js';
import PartsToRecall from './PartsToRecall.vue';

const { summary, view } = useArchive();
const { selection } = useTable();
const actions = useArchiveActions();
const preview = useQuery('previewRemoval', () => view && selection && { ...view, selection });

const rewriting = computed(() => {
  if (!summary?.set)
    return 'The archive is written anew and verified before it takes the old one’s place.';
  const parts = preview.value ? plural(preview.value.rewritten, 'part') : 'the parts concerned';
  return `The set gets a new index, and ${parts} will be written anew. Copies of the old parts, as on tape, still hold these files.`;
});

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
    :blocked="!preview.value || !!preview.value.absent"
    @confirm="selection && preview.value && actions.remove(selection, preview.value)"
  >
    <p>
      These are erased from every commit, with their names and earlier versions.
      <strong>This cannot be undone.</strong> {{ rewriting }}
    </p>
    <template v-if="preview.value">
      <PartsToRecall
        v-if="preview.value.absent"
        :absent="preview.value.absent"
        then="Nothing is erased before that."
      />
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
