<script setup lang="ts">
import { type Side, SIDE_HEADINGS } from './sides.js';

defineProps<{
  side: Side;
  /** Whether anything in view differs. */
  differs: boolean;
}>();
</script>

<template>
  <div class="pane" :data-side="side">
    <h2 class="clipped">
      {{ SIDE_HEADINGS[side].name }}
      <span v-if="side !== 'difference'" class="muted">{{ SIDE_HEADINGS[side].source }}</span>
      <span v-else-if="differs" class="bad">marked in red</span>
      <span v-else class="good">none in view</span>
    </h2>
    <slot />
  </div>
</template>

<style scoped>
.pane {
  display: flex;
  flex: 1 1 0;
  flex-direction: column;
  min-width: 0;
}

h2 {
  flex: none;
  height: var(--pane-heading);
  padding: 0 10px;
  border-bottom: 1px solid var(--line);
  background: var(--sunken);
  font-size: 13px;
  line-height: var(--pane-heading);
}

span {
  margin-left: 2px;
  font-size: 12px;
  font-weight: 400;
}
</style>
