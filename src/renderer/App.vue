<script setup lang="ts">
import { useDropZone } from '@vueuse/core';
import { type Component, onErrorCaptured } from 'vue';
import type { Screen } from '../contract/events.js';
import ReindexDialog from './components/ReindexDialog.vue';
import StatusLine from './components/StatusLine.vue';
import UnlockDialog from './components/UnlockDialog.vue';
import ArchiveScreen from './screens/archive/ArchiveScreen.vue';
import InspectScreen from './screens/inspect/InspectScreen.vue';
import PlanScreen from './screens/plan/PlanScreen.vue';
import RunningScreen from './screens/running/RunningScreen.vue';
import ResumeDialog from './screens/start/ResumeDialog.vue';
import StartScreen from './screens/start/StartScreen.vue';
import { useArchive } from './stores/archive.js';
import { useCommands } from './stores/commands.js';
import { useShell } from './stores/shell.js';
import { useUnfinished } from './stores/unfinished.js';
import { useUnlock } from './stores/unlock.js';

const SCREENS: Record<Screen, Component> = {
  start: StartScreen,
  plan: PlanScreen,
  running: RunningScreen,
  archive: ArchiveScreen,
  inspect: InspectScreen,
};

const archive = useArchive();
const commands = useCommands();
const shell = useShell();
const unfinished = useUnfinished();
const unlock = useUnlock();
const { isOverDropZone } = useDropZone(document.body, (files) =>
  window.coldframe.drop(files ?? []),
);

onErrorCaptured((error) => {
  shell.notice = { tone: 'bad', title: 'The window ran into a fault.', text: error.message };
});
</script>

<template>
  <div class="app" :class="{ dropping: isOverDropZone && commands.screen !== 'running' }">
    <main :data-screen="commands.screen">
      <component :is="SCREENS[commands.screen]" />
    </main>
    <StatusLine />
    <ResumeDialog
      v-if="unfinished.offered"
      :key="unfinished.offered.fingerprint"
      :job="unfinished.offered"
      @close="unfinished.offered = null"
    />
    <ReindexDialog
      v-if="archive.toReindex"
      :set="archive.toReindex"
      @close="archive.toReindex = null"
    />
    <UnlockDialog
      v-if="unlock.asking"
      :key="unlock.asking.path"
      :lock="unlock.asking"
      @close="unlock.asking = null"
    />
  </div>
</template>

<style scoped>
.app,
main {
  display: flex;
  flex-direction: column;
}

.app {
  height: 100vh;
}

main {
  flex: 1;
  min-height: 0;
}

.dropping::after {
  position: fixed;
  inset: 0;
  border: 3px solid var(--accent);
  content: '';
  pointer-events: none;
}
</style>
