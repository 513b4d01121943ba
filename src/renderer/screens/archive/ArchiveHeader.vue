<script setup lang="ts">
import { computed } from 'vue';
import type { ArchiveSummary } from '../../../contract/archive.js';
import type { Command } from '../../../contract/events.js';
import ScreenHeader from '../../components/ScreenHeader.vue';
import { nameOf, shown } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import { useCommands } from '../../stores/commands.js';
import { useOpened } from '../../stores/opened.js';

const ACTIONS: { command: Command; label: string; hint: string }[] = [
  { command: 'verify', label: 'Verify', hint: 'Decode every file and check its SHA-256' },
  {
    command: 'compare',
    label: 'Compare…',
    hint: 'Compare the archive with a folder, byte by byte',
  },
  { command: 'add', label: 'Add…', hint: 'Add folders to this archive' },
  { command: 'protect', label: 'Protect…', hint: 'Add repair data' },
  { command: 'repair', label: 'Repair…', hint: 'Write a mended copy of a damaged archive' },
  { command: 'report', label: 'Report…', hint: 'Save a report or a list of checksums' },
  { command: 'export', label: 'Export…', hint: 'Save files as a zip, a tar or a new archive' },
  {
    command: 'openFolder',
    label: 'Open as a folder',
    hint: 'Let other programs read its files, without restoring them',
  },
  { command: 'restore', label: 'Restore…', hint: 'Get files back' },
];

defineProps<{ summary: ArchiveSummary }>();
const archive = useArchive();
const commands = useCommands();
const opened = useOpened();
const offered = computed(() =>
  ACTIONS.filter(({ command }) => command !== 'repair' || archive.canRepair).filter(
    ({ command }) => command !== 'openFolder' || opened.canMount,
  ),
);
</script>

<template>
  <ScreenHeader
    :title="nameOf(summary.archive)"
    :subtitle="shown(summary.archive)"
    back="Back to Start"
    @back="commands.run('home')"
  >
    <button
      v-for="{ command, label, hint } in offered"
      :key="command"
      :class="{ primary: command === 'restore' }"
      :title="hint"
      :disabled="!commands.applies(command)"
      @click="commands.run(command)"
    >
      {{ label }}
    </button>
  </ScreenHeader>
</template>
