<script setup lang="ts">
import { bytes } from '../lib/format.js';
import { useQuery } from '../lib/query.js';
import BusyNote from './BusyNote.vue';
import ModalDialog from './ModalDialog.vue';

const speeds = useQuery('timeDevices', () => ({}), { slow: true });

const rate = (perSecond: number | null): string =>
  perSecond === null ? '' : `${bytes(perSecond)}/s`;
</script>

<template>
  <ModalDialog title="The speed of this computer" wide>
    <p class="small muted">
      Each codec alone, on synthetic data in memory. A GPU's figures include the transfers. A job
      also reads, hashes and checks, so it is slower.
    </p>
    <p v-if="speeds.failure" class="bad">{{ speeds.failure.message }}</p>
    <BusyNote v-else-if="!speeds.value">Timing each device…</BusyNote>
    <table v-else class="data-table">
      <thead>
        <tr>
          <th>Mode</th>
          <th>Device</th>
          <th class="number">Encoding</th>
          <th class="number">Recovery</th>
          <th>Bytes</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="speed in speeds.value" :key="speed.mode + speed.device">
          <td>{{ speed.mode }}</td>
          <td>{{ speed.device }}</td>
          <td class="number">{{ rate(speed.encodeBytesPerSecond) }}</td>
          <td class="number">{{ rate(speed.recoverBytesPerSecond) }}</td>
          <td :class="speed.agrees ? 'good' : 'bad'">{{ speed.agrees ? 'Agree' : 'Failed' }}</td>
        </tr>
      </tbody>
    </table>
  </ModalDialog>
</template>
