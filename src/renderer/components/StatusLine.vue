<script setup lang="ts">
import { Cpu, WifiOff } from '@lucide/vue';
import { computed, ref } from 'vue';
import { nameOf, plural } from '../lib/format.js';
import { useArchive } from '../stores/archive.js';
import { useDevice } from '../stores/device.js';
import BusyNote from './BusyNote.vue';
import SpeedDialog from './SpeedDialog.vue';

const archive = useArchive();
const { doctor } = useDevice();
const showsSpeeds = ref(false);

const device = computed(() => {
  if (!doctor.value) return doctor.failure?.message ?? 'Starting…';
  const { cards, threads } = doctor.value;
  const cpu = `the CPU, ${plural(threads, 'thread')}`;
  return cards.length > 0
    ? `Using ${cpu}, and ${cards.join(' and ')} for large jobs.`
    : `Using ${cpu}.`;
});
</script>

<template>
  <footer class="row small muted">
    <Cpu :size="14" />
    <span class="clipped" :title="device" :data-busy="doctor.pending || undefined">{{
      device
    }}</span>
    <button class="quiet" @click="showsSpeeds = true">Test speed</button>
    <span class="grow" />
    <BusyNote v-if="archive.opening">Opening {{ nameOf(archive.opening) }}…</BusyNote>
    <WifiOff :size="14" />
    <span>Nothing leaves this computer</span>
  </footer>
  <SpeedDialog v-if="showsSpeeds" @close="showsSpeeds = false" />
</template>

<style scoped>
footer {
  flex: none;
  height: 26px;
  padding: 0 var(--margin);
  border-top: 1px solid var(--line);
  background: var(--surface);
}

button {
  height: 24px;
}
</style>
