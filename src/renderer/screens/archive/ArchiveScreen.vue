<script setup lang="ts">
import { useEventListener } from '@vueuse/core';
import { computed } from 'vue';
import LastNotice from '../../components/LastNotice.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import OpenedNotices from '../../components/OpenedNotices.vue';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';
import { useCommands } from '../../stores/commands.js';
import { useTable } from '../../stores/table.js';
import ArchiveCharts from './ArchiveCharts.vue';
import ArchiveHeader from './ArchiveHeader.vue';
import ArchiveVerdict from './ArchiveVerdict.vue';
import EncryptCopyDialog from './EncryptCopyDialog.vue';
import KeysDialog from './KeysDialog.vue';
import { concernsOf } from './concerns.js';
import ExportDialog from './ExportDialog.vue';
import FileDetails from './FileDetails.vue';
import FileTable from './FileTable.vue';
import PartsDialog from './PartsDialog.vue';
import ProtectDialog from './ProtectDialog.vue';
import RemoveDialog from './RemoveDialog.vue';
import ReplaceDialog from './ReplaceDialog.vue';
import ReportDialog from './ReportDialog.vue';
import RestoreDialog from './RestoreDialog.vue';
import UnfinishedAddition from './UnfinishedAddition.vue';
import { hasFaultyIndex } from './verdict.js';

const DIALOGS = {
  restore: RestoreDialog,
  replace: ReplaceDialog,
  remove: RemoveDialog,
  protect: ProtectDialog,
  encrypt: EncryptCopyDialog,
  keys: KeysDialog,
  export: ExportDialog,
  report: ReportDialog,
  parts: PartsDialog,
};

const archive = useArchive();
const actions = useArchiveActions();
const commands = useCommands();
const table = useTable();
const remedy = computed(() => {
  if (archive.summary && hasFaultyIndex(archive.summary))
    return archive.reindexAction(archive.summary.archive);
  if (!archive.summary?.protection) return { label: 'Verify now', run: () => actions.verify() };
  return archive.canRepair ? { label: 'Repair…', run: actions.repair } : undefined;
});
const openSet = (): Promise<void> => commands.openSet(archive.summary?.archive);
const concerns = computed(() =>
  archive.summary ? concernsOf(archive.summary, remedy.value, openSet, actions.clearOldParts) : [],
);

// While the user was in another program, the file may have been moved or replaced.
useEventListener('focus', archive.refresh);
</script>

<template>
  <template v-if="archive.summary && archive.view">
    <ArchiveHeader :summary="archive.summary" />
    <div class="screen">
      <LastNotice />
      <OpenedNotices />
      <NoticeBox v-for="notice in concerns" :key="notice.title" :notice="notice" />
      <UnfinishedAddition
        v-if="archive.summary.set"
        :key="`job ${archive.revision}`"
        :path="archive.summary.archive"
      />
      <ArchiveVerdict :summary="archive.summary" />
      <div :key="archive.revision" class="body" :class="{ detailed: table.cursor !== null }">
        <ArchiveCharts class="charts" :summary="archive.summary" />
        <FileTable class="table" :view="archive.view" />
        <FileDetails class="details" :view="archive.view" />
      </div>
    </div>
    <component :is="DIALOGS[actions.dialog]" v-if="actions.dialog" @close="actions.dialog = null" />
  </template>
</template>

<style scoped>
.screen {
  gap: 10px;
  overflow: auto;
}

.body {
  display: grid;
  flex: 1;
  grid-template: 'charts charts' 150px 'table details' minmax(200px, 1fr) / minmax(0, 1fr) 380px;
  gap: var(--gap);
  min-height: 0;
}

.charts {
  grid-area: charts;
}

.table {
  grid-area: table;
}

.details {
  grid-area: details;
}

/* With no room beside the table, a row's details take the place of the charts. */
@media (width < 1400px) {
  .body {
    grid-template: 'charts' 136px 'table' minmax(200px, 1fr) / minmax(0, 1fr);
    gap: 10px;
  }

  .details {
    grid-area: charts;
  }

  .detailed .charts,
  .body:not(.detailed) .details {
    display: none;
  }
}
</style>
