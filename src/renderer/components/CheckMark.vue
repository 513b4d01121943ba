<script setup lang="ts">
import { Check as Tick, CircleDashed, X } from '@lucide/vue';
import type { Check } from '../../contract/vocabulary.js';
import { CHECK_WORDS } from '../lib/words.js';

const ICONS = { identical: Tick, 'content-matched': Tick, damaged: X, unchecked: CircleDashed };

defineProps<{ check: Check }>();
</script>

<template>
  <span class="row mark" :class="CHECK_WORDS[check].tone">
    <component :is="ICONS[check]" :size="13" :stroke-width="2.5" />
    {{ CHECK_WORDS[check].label }}
  </span>
</template>

<style scoped>
.mark {
  gap: 4px;
  white-space: nowrap;
}
</style>
