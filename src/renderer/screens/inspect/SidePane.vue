<script setup lang="ts">
import { inject } from 'vue';
import PathText from '../../components/PathText.vue';
import { ORIGINAL_SOURCE, type Side } from './sides.js';

const NAMES = { original: 'Original', restored: 'Restored', difference: 'Difference' };

defineProps<{
  side: Side;
  /** Whether anything in view differs; null until it has been read. */
  differs: boolean | null;
}>();
const source = inject(ORIGINAL_SOURCE, () => '');
</script>

<template>
  <div class="pane" :data-side="side">
    <h2 class="row">
      {{ NAMES[side] }}
      <template v-if="side === 'original'">
        <span class="muted">read from</span>
        <PathText class="muted" :path="source()" />
      </template>
      <span v-else-if="side === 'restored'" class="muted clipped">decoded from the archive</span>
      <span v-else-if="differs" class="bad">marked in red</span>
      <span v-else-if="differs === false" class="good">none in view</span>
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
  gap: 5px;
  overflow: hidden;
  height: var(--pane-heading);
  padding: 0 10px;
  border-bottom: 1px solid var(--line);
  background: var(--sunken);
  font-size: 13px;
  white-space: nowrap;
}

span {
  font-size: 12px;
  font-weight: 400;
}
</style>
