<script setup lang="ts">
import type { Failure } from '../../../contract/replies.js';
import { sentence } from '../../lib/format.js';

const props = defineProps<{
  label: string;
  /** What each key does, by its `KeyboardEvent.key`. */
  keys: Record<string, (event: KeyboardEvent) => unknown>;
  failure: Failure | null;
  pending: boolean;
}>();

function press(event: KeyboardEvent): void {
  const act = props.keys[event.key];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(event);
}
</script>

<template>
  <div
    class="card panes"
    role="group"
    tabindex="0"
    :aria-label="label"
    :data-busy="pending || undefined"
    @keydown="press"
  >
    <slot />
    <p v-if="failure" class="centred bad" role="alert">{{ sentence(failure.message) }}</p>
  </div>
</template>

<style scoped>
.panes {
  --pane-heading: 30px;
  position: relative;
  display: flex;
  flex: 1;
  min-height: 0;
  padding: 0;
  overflow: hidden;
}

.panes > :deep(* + *) {
  border-left: 1px solid var(--line);
}

.panes > :deep([data-side] + [data-side]) {
  box-sizing: content-box;
  border-left-width: 6px;
}

p {
  position: absolute;
  inset: 0;
  background: var(--surface);
}
</style>
