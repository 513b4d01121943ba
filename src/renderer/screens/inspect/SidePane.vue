<script setup lang="ts">
import PathText from '../../components/PathText.vue';
import { useContext } from './context.js';
import type { Side } from './sides.js';

const NAMES = { original: 'Original', restored: 'Restored', difference: 'Difference' };

defineProps<{
  side: Side;
  /** Whether anything in view differs; null until it has been read, or where another pane says so. */
  differs: boolean | null;
}>();
const { source } = useContext();
</script>

<template>
  <div class="pane" :data-side="side">
    <h2 class="row">
      {{ NAMES[side] }}
      <template v-if="side === 'original'">
        <span class="muted">read from</span>
        <PathText class="muted" :path="source()" />
      </template>
      <span v-else-if="side === 'restored'" class="muted clipped grow"
        >decoded from the archive</span
      >
      <span v-if="differs" class="bad" data-verdict>marked in red</span>
      <span v-else-if="differs === false" class="good" data-verdict>
        {{ side === 'difference' ? 'none in view' : 'no difference in view' }}
      </span>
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
