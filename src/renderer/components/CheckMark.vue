<script setup lang="ts">
import { Check as Tick, CircleDashed, CloudOff, Minus, TriangleAlert, X } from '@lucide/vue';
import type { Component } from 'vue';
import type { Status } from '../../contract/archive.js';
import { STATUS_WORDS } from '../lib/words.js';

const ICONS: Record<Status, Component> = {
  damaged: X,
  changed: TriangleAlert,
  skipped: TriangleAlert,
  absent: CloudOff,
  unchecked: CircleDashed,
  'content-matched': Tick,
  identical: Tick,
  excluded: Minus,
  earlier: Minus,
};

defineProps<{ check: Status; label?: string }>();
</script>

<template>
  <span class="row mark" :class="STATUS_WORDS[check].tone">
    <component :is="ICONS[check]" :size="13" :stroke-width="2.5" />
    {{ label ?? STATUS_WORDS[check].label }}
  </span>
</template>

<style scoped>
.mark {
  gap: 4px;
  white-space: nowrap;
}
</style>
