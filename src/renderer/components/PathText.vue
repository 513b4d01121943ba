<script setup lang="ts">
import { computed } from 'vue';
import { shown } from '../lib/format.js';

const props = defineProps<{ path: string; nameOnly?: boolean }>();

const text = computed(() => shown(props.path));
const nameStart = computed(() => text.value.lastIndexOf('/') + 1);
</script>

<template>
  <span class="path" :title="text">
    <span v-if="!nameOnly" class="folder clipped muted"
      ><bdi>{{ text.slice(0, nameStart) }}</bdi></span
    >
    <span class="name clipped">{{ text.slice(nameStart) }}</span>
  </span>
</template>

<style scoped>
.path {
  display: flex;
  min-width: 0;
}

/* The start of the folder gives way first: the end of a path says the most. */
.folder {
  direction: rtl;
}

.name {
  flex: none;
  max-width: 100%;
}
</style>
