<script setup lang="ts">
import { Boxes, FlaskConical, FolderDown, FolderOpen, Package } from '@lucide/vue';
import icon from '../../../../assets/icon.svg';
import BusyNote from '../../components/BusyNote.vue';
import LastNotice from '../../components/LastNotice.vue';
import OpenedNotices from '../../components/OpenedNotices.vue';
import { useCommands } from '../../stores/commands.js';
import RecentArchives from './RecentArchives.vue';
import UnfinishedJobs from './UnfinishedJobs.vue';

const commands = useCommands();
</script>

<template>
  <div class="start">
    <div class="column stack">
      <header class="row">
        <img :src="icon" alt="" width="52" height="52" />
        <div>
          <h1>Coldframe</h1>
          <p class="muted">Smaller archives of lab data, with every byte checked.</p>
        </div>
      </header>
      <LastNotice />
      <OpenedNotices />
      <section class="target centred" aria-labelledby="drop-here">
        <FolderDown :size="34" :stroke-width="1.4" />
        <h2 id="drop-here">Drop folders here to archive them</h2>
        <p class="muted">
          EEG and ECG recordings, CT and MR volumes, genomes, and whatever lies beside them.
        </p>
        <div class="row buttons">
          <button class="primary large" @click="commands.run('chooseFolders')">
            <FolderOpen :size="17" /> Choose folders
          </button>
          <button class="large" @click="commands.run('openArchive')">
            <Package :size="17" /> Open archive
          </button>
          <button class="large" title="A folder of parts" @click="commands.run('openSet')">
            <Boxes :size="17" /> Open set
          </button>
        </div>
        <BusyNote v-if="commands.writingSample" class="sample">Making sample data…</BusyNote>
        <button v-else class="quiet sample" @click="commands.run('sample')">
          <FlaskConical :size="15" /> Try it on sample data
        </button>
      </section>
      <UnfinishedJobs />
      <RecentArchives />
    </div>
  </div>
</template>

<style scoped>
.start {
  display: flex;
  flex: 1;
  padding: 24px;
  overflow: auto;
}

.column {
  gap: 18px;
  width: 720px;
  margin: auto;
}

header {
  gap: 14px;
}

h1 {
  font-size: 24px;
  line-height: 1.2;
  letter-spacing: -0.01em;
}

.target {
  gap: 6px;
  padding: clamp(20px, 5vh, 64px) 24px clamp(14px, 4vh, 56px);
  border: 1.5px dashed var(--edge);
  border-radius: 14px;
  background: var(--surface);
}

.target > svg,
.sample {
  color: var(--accent);
}

h2 {
  font-size: 17px;
}

.buttons {
  margin: 14px 0 4px;
}

.sample {
  height: 30px;
}
</style>
