<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { sentence, shown } from '../../lib/format.js';
import type { Query } from '../../lib/query.js';
import { useContext } from './context.js';
import { type Keys, useKeys } from './keys.js';
import SidePane from './SidePane.vue';
import type { Side } from './sides.js';

const props = defineProps<{
  label: string;
  keys: Keys;
  loaded: Pick<Query<unknown>, 'failure' | 'pending'>;
  hasOriginal: boolean;
  /** Why the original, or a part of it, is not shown. */
  problem: string | null;
  /** Whether anything in view differs; null until it has been read. */
  differs: boolean | null;
}>();
const { file, expectsDifferences, onDifferenceSeen } = useContext();
useKeys(() => props.keys);

/** Once open, the Difference pane stays: closing it would change what is in view. */
const hasDiffered = ref(false);
watch(
  () => file().reading,
  () => (hasDiffered.value = false),
);
watch(
  () => props.differs && !props.loaded.pending,
  (differs) => {
    if (!differs) return;
    hasDiffered.value = true;
    onDifferenceSeen();
  },
);

/** The restored data is never drawn in the original's place. */
const sides = computed((): Side[] => {
  if (!props.hasOriginal) return ['restored'];
  const isOpen = hasDiffered.value || expectsDifferences();
  return isOpen ? ['original', 'restored', 'difference'] : ['original', 'restored'];
});
const verdictOn = (side: Side): boolean | null =>
  props.hasOriginal && side === sides.value.at(-1) ? props.differs : null;
</script>

<template>
  <div
    class="card group"
    role="group"
    tabindex="0"
    :aria-label="label"
    :data-busy="loaded.pending || undefined"
  >
    <div class="panes">
      <slot name="margin" />
      <SidePane v-for="side in sides" :key="side" :side="side" :differs="verdictOn(side)">
        <slot :side="side" />
      </SidePane>
    </div>
    <p v-if="problem" class="small problem" data-problem>
      {{ shown(problem) }} {{ hasOriginal ? '' : 'Only the restored data is shown.' }}
    </p>
    <p
      v-if="loaded.failure && loaded.failure.kind !== 'cancelled'"
      class="centred bad"
      role="alert"
    >
      {{ sentence(loaded.failure.message) }}
    </p>
  </div>
</template>

<style scoped>
.group {
  --pane-heading: 30px;
  position: relative;
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
  padding: 0;
  overflow: hidden;
}

.panes {
  display: flex;
  flex: 1;
  min-height: 0;
}

.panes > :deep(* + *) {
  border-left: 1px solid var(--line);
}

.panes > :deep([data-side] + [data-side]) {
  box-sizing: content-box;
  border-left-width: 6px;
}

.problem {
  padding: 4px 10px;
  border-top: 1px solid var(--line);
  background: var(--warn-soft);
}

[role='alert'] {
  position: absolute;
  inset: 0;
  background: var(--surface);
}
</style>
