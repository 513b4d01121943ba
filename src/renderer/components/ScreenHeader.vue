<script setup lang="ts">
import { ArrowLeft } from '@lucide/vue';
import { onMounted, useTemplateRef } from 'vue';

defineProps<{ title: string; subtitle?: string; back?: string }>();
defineEmits<{ back: [] }>();

// A new screen announces itself, and the Tab key starts from its top.
const heading = useTemplateRef('heading');
onMounted(() => {
  if (document.activeElement === document.body) heading.value?.focus();
});
</script>

<template>
  <header class="row">
    <button v-if="back" class="quiet icon" :aria-label="back" :title="back" @click="$emit('back')">
      <ArrowLeft :size="17" />
    </button>
    <div class="grow">
      <h1 ref="heading" class="clipped" tabindex="-1">{{ title }}</h1>
      <p v-if="subtitle" class="small muted clipped" :title="subtitle">{{ subtitle }}</p>
    </div>
    <slot />
  </header>
</template>

<style scoped>
header {
  flex: none;
  gap: 6px;
  height: 54px;
  padding: 0 var(--margin);
  border-bottom: 1px solid var(--line);
  background: var(--surface);
}

h1 {
  line-height: 1.3;
  outline: none;
}

.icon {
  margin-left: -6px;
}
</style>
