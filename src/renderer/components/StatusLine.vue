<script setup lang="ts">
import { Cpu, WifiOff } from '@lucide/vue';
import { computed } from 'vue';
import { nameOf, plural } from '../lib/format.js';
import { useArchive } from '../stores/archive.js';
import { useDevice } from '../stores/device.js';
import BusyNote from './BusyNote.vue';

const archive = useArchive();
const { doctor } = useDevice();

const device = computed(() => {
  if (!doctor.value) return doctor.failure?.message ?? 'Starting…';
  const { gpu, threads } = doctor.value;
  const cpu = `the CPU, ${plural(threads, 'thread')}`;
  return gpu ? `Using ${cpu}. ${gpu} is available.` : `Using ${cpu}.`;
});
</script>

<template>
  <footer class="row small muted">
    <Cpu :size="14" />
    <span class="grow clipped" :title="device" :data-busy="doctor.pending || undefined">{{
      device
    }}</span>
    <BusyNote v-if="archive.opening">Opening {{ nameOf(archive.opening) }}…</BusyNote>
    <WifiOff :size="14" />
    <span>Nothing leaves this computer</span>
  </footer>
</template>

<style scoped>
footer {
  flex: none;
  height: 26px;
  padding: 0 var(--margin);
  border-top: 1px solid var(--line);
  background: var(--surface);
}
</style>
