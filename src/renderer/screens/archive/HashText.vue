<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { ask } from '../../lib/bridge.js';

defineProps<{ label: string; hash: string }>();
</script>

<template>
  <div>
    <div class="row">
      <h3 class="caption">{{ label }}</h3>
      <button
        class="quiet compact muted"
        :aria-label="`Copy the ${label}`"
        @click="ask('copy', { text: hash })"
      >
        <Copy :size="12" />
      </button>
    </div>
    <p class="mono wrapped" data-hash>{{ hash }}</p>
  </div>
</template>

<style scoped>
p {
  max-width: 32.5ch;
  font-size: 11.5px;
  user-select: all;
}
</style>
