<script setup lang="ts">
import { X } from '@lucide/vue';
import { nameOf } from '../../lib/format.js';

defineProps<{ path: string }>();
</script>

<template>
  <button
    class="quiet icon muted"
    title="Take off this list. The file stays."
    :aria-label="`Take ${nameOf(path)} off this list`"
  >
    <X :size="14" />
  </button>
</template>
