<script setup lang="ts">
import BusyNote from '../../components/BusyNote.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import NameList from '../../components/NameList.vue';
import { plural } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';
import { useTable } from '../../stores/table.js';

const { view } = useArchive();
const { selection } = useTable();
const actions = useArchiveActions();
const preview = useQuery('previewRemoval', () => view && selection && { ...view, selection });
</script>

<template>
  <ModalDialog
    title="Remove from the archive"
    :confirm="preview.value ? `Erase ${plural(preview.value.removed.total, 'file')}` : 'Erase'"
    dangerous
    :blocked="!preview.value"
    @confirm="selection && preview.value && actions.remove(selection, preview.value)"
  >
    <p>
      These files and their earlier versions are erased. <strong>This cannot be undone.</strong> The
      archive is written anew and verified before it takes the old one’s place.
    </p>
    <template v-if="preview.value">
      <NameList :names="preview.value.removed" label="to erase" />
      <template v-if="preview.value.copiesKept.total > 0">
        <p class="warn">These files have the same bytes as one of them, and stay:</p>
        <NameList :names="preview.value.copiesKept" label="to stay" />
      </template>
    </template>
    <p v-else-if="preview.failure" class="bad" role="alert">{{ preview.failure.message }}</p>
    <BusyNote v-else>Listing the files…</BusyNote>
  </ModalDialog>
</template>
