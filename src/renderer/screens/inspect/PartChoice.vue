<script setup lang="ts">
import type { FilePart } from '../../../contract/inspect.js';
import { bytes, count, shown } from '../../lib/format.js';

defineProps<{ parts: FilePart[] }>();
const chosen = defineModel<string>({ required: true });
</script>

<template>
  <label class="row">
    <span class="muted">It holds {{ count(parts.length) }} arrays or files. Show</span>
    <select v-model="chosen" aria-label="Array or file to show">
      <option v-for="{ id, name, bytes: size } in parts" :key="id" :value="id">
        {{ shown(name) }} ({{ bytes(size) }})
      </option>
    </select>
  </label>
</template>

<style scoped>
label {
  flex: none;
}

span {
  flex: none;
}

select {
  min-width: 0;
}
</style>
