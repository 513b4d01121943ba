<script setup lang="ts">
import { Minus, Plus } from '@lucide/vue';

defineProps<{ label: string; less: string; more: string }>();
defineEmits<{ step: [direction: 1 | -1] }>();
</script>

<template>
  <span class="row steps">
    <span class="muted">{{ label }}</span>
    <button class="icon" :aria-label="less" :title="less" @click="$emit('step', -1)">
      <Minus :size="14" />
    </button>
    <button class="icon" :aria-label="more" :title="more" @click="$emit('step', 1)">
      <Plus :size="14" />
    </button>
  </span>
</template>

<style scoped>
.steps {
  flex: none;
  gap: 4px;
}

.muted {
  margin-inline: 6px 2px;
}
</style>
