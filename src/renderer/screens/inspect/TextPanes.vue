<script setup lang="ts" generic="Item">
import { computed } from 'vue';
import type { Sides } from '../../../contract/inspect.js';
import type { Query } from '../../lib/query.js';
import PaneGroup from './PaneGroup.vue';
import type { Size } from './geometry.js';
import type { Side } from './sides.js';
import { lineOf, type Notation, type Run } from './text-lines.js';
import type { TextPage } from './text-page.js';
import TextLines from './TextLines.vue';
import TextMargin from './TextMargin.vue';

const WHEEL_LINES = 3;

const props = defineProps<{
  label: string;
  loaded: Query<Sides<ArrayLike<Item>> & { offset: number }>;
  problem: string | null;
  notation: Notation<Item>;
  page: TextPage;
}>();
const emit = defineEmits<{ move: [offset: number]; resize: [size: Size] }>();

const starts = computed(() => {
  const { original, restored = [] } = props.loaded.value ?? {};
  const symbols = Math.max(original?.length ?? 0, restored.length);
  return Array.from(
    { length: Math.ceil(symbols / props.page.perLine) },
    (_, line) => line * props.page.perLine,
  );
});

function linesOf(side: Side): Run[][] {
  const { loaded, page, notation } = props;
  const sides = loaded.value;
  if (!sides) return [];
  const { start = 0, end = 0 } = page.marked ?? {};
  const isMarked = (index: number): boolean =>
    sides.offset + index >= start && sides.offset + index < end;
  return starts.value.map((from) =>
    lineOf(sides, side, from, page.perLine, notation.columns, isMarked),
  );
}

const lines = {
  original: computed(() => linesOf('original')),
  restored: computed(() => linesOf('restored')),
  difference: computed(() => linesOf('difference')),
};

const differs = computed(() => {
  if (!props.loaded.value) return null;
  const { original, restored } = props.loaded.value;
  if (!original) return false;
  return (
    original.length !== restored.length ||
    Array.from(original).some((symbol, at) => symbol !== restored[at])
  );
});

const moveBy = (symbols: number): void => emit('move', props.page.offset + symbols);
const keys = {
  ArrowUp: () => moveBy(-props.page.perLine),
  ArrowDown: () => moveBy(props.page.perLine),
  PageUp: () => moveBy(-props.page.length),
  PageDown: () => moveBy(props.page.length),
  Home: () => emit('move', 0),
  End: () => emit('move', props.page.lastOffset),
};
</script>

<template>
  <PaneGroup
    :label="`${label}. Arrow keys, Page Up and Page Down move.`"
    :keys="keys"
    :loaded="loaded"
    :has-original="loaded.value ? loaded.value.original !== null : !problem"
    :problem="problem"
    :differs="differs"
    @wheel.prevent="moveBy(Math.sign($event.deltaY) * WHEEL_LINES * page.perLine)"
  >
    <template #margin>
      <TextMargin
        :labels="starts.map((from) => notation.label((loaded.value?.offset ?? 0) + from))"
      />
    </template>
    <template #default="{ side }">
      <TextLines
        :lines="lines[side].value"
        :class="{ muted: side === 'difference' }"
        @resize="side === 'restored' && emit('resize', $event)"
      />
    </template>
  </PaneGroup>
</template>
