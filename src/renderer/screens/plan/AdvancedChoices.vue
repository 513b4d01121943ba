<script setup lang="ts">
import { bytes, sentence } from '../../lib/format.js';
import { useDevice } from '../../stores/device.js';
import { usePlan } from '../../stores/plan.js';

const MEMORY_CHOICES = [256e6, 512e6, 1e9, 2e9, 4e9, 8e9, 16e9];
const cores = navigator.hardwareConcurrency;

const { choices } = usePlan();
const { doctor } = useDevice();

function exclude(event: Event): void {
  const globs = (event.target as HTMLInputElement).value.split(';');
  choices.scan.exclude = globs.map((glob) => glob.trim()).filter((glob) => glob !== '');
}
</script>

<template>
  <details class="card">
    <summary><strong>Advanced</strong></summary>
    <div class="pairs">
      <label for="device">Device</label>
      <select id="device" v-model="choices.coding.device">
        <option value="auto">Automatic</option>
        <option value="cpu">CPU only</option>
        <option value="cuda">NVIDIA GPU</option>
      </select>
      <p v-if="choices.coding.device === 'cuda' && doctor.value?.reason" class="small warn note">
        {{ sentence(`No GPU can be used: ${doctor.value.reason}`) }}
      </p>
      <label for="threads">Threads</label>
      <select id="threads" v-model="choices.coding.threads">
        <option :value="undefined">One per core</option>
        <option v-for="threads in cores" :key="threads" :value="threads">{{ threads }}</option>
      </select>
      <label for="memory">Memory</label>
      <select id="memory" v-model="choices.coding.memory">
        <option :value="undefined">Default</option>
        <option v-for="memory in MEMORY_CHOICES" :key="memory" :value="memory">
          {{ bytes(memory) }}
        </option>
      </select>
      <label for="chunk">Chunk size</label>
      <select id="chunk" v-model="choices.coding.chunkBytes">
        <option :value="65536">64 KiB</option>
        <option :value="8192">8 KiB</option>
      </select>
      <label for="banks">Bank form</label>
      <select id="banks" v-model="choices.coding.banks">
        <option value="split">Split</option>
        <option value="classic">Classic</option>
      </select>
      <label for="exclude">Leave out</label>
      <input
        id="exclude"
        type="text"
        placeholder="*.tmp; scratch"
        :value="choices.scan.exclude.join('; ')"
        @change="exclude"
      />
    </div>
    <label class="choice">
      <input v-model="choices.scan.followLinks" type="checkbox" />
      <span>Follow links</span>
      <span class="small muted">Packs the data that a link points to.</span>
    </label>
  </details>
</template>

<style scoped>
.pairs {
  gap: 6px var(--gap);
  margin: 10px 0;
}

.note {
  grid-column: 2;
}
</style>
