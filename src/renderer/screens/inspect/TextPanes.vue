<script setup lang="ts" generic="Item">
import { computed, useTemplateRef } from 'vue';
import { useResizeObserver } from '@vueuse/core';
import type { Sides } from '../../../contract/inspect.js';
import type { Query } from '../../lib/query.js';
import type { Size } from './geometry.js';
import PaneGroup from './PaneGroup.vue';
import SidePane from './SidePane.vue';
import { type Side, sidesOf } from './sides.js';
import { lineOf, type Notation, type Run } from './text-lines.js';
import { LINE_HEIGHT, PADDING, type TextPage } from './text-page.js';

const WHEEL_LINES = 3;

const props = defineProps<{
  label: string;
  loaded: Query<Sides<ArrayLike<Item>> & { offset: number }>;
  notation: Notation<Item>;
  page: TextPage;
}>();
const emit = defineEmits<{ move: [offset: number]; resize: [size: Size] }>();

const boxes = useTemplateRef<HTMLElement[]>('boxes');
useResizeObserver(
  computed(() => boxes.value?.find((box) => box.parentElement?.dataset.side === 'restored')),
  ([entry]) =>
    entry && emit('resize', { width: entry.target.clientWidth, height: entry.target.clientHeight }),
);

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
  return sides
    ? starts.value.map((from) => lineOf(sides, side, from, page.perLine, notation.columns))
    : [];
}

const panes = computed(() =>
  sidesOf(props.loaded.value?.original !== null).map((side) => ({ side, lines: linesOf(side) })),
);
const differs = computed(
  () => props.loaded.value && !!panes.value[0]?.lines.flat().some(({ marked }) => marked),
);

const moveBy = (symbols: number): void => emit('move', props.page.offset + symbols);
const keys = {
  ArrowUp: () => moveBy(-props.page.perLine),
  ArrowDown: () => moveBy(props.page.perLine),
  PageUp: () => moveBy(-props.page.length),
  PageDown: () => moveBy(props.page.length),
  Home: () => emit('move', 0),
  End: () => emit('move', props.page.lastOffset),
};
const metrics = { lineHeight: `${LINE_HEIGHT}px`, padding: `${PADDING}px` };
</script>

<template>
  <PaneGroup
    :label="`${label}. Arrow keys, Page Up and Page Down move.`"
    :keys="keys"
    :failure="loaded.failure"
    :pending="loaded.pending"
    @wheel.prevent="moveBy(Math.sign($event.deltaY) * WHEEL_LINES * page.perLine)"
  >
    <div class="offsets mono muted number" :style="metrics">
      <div v-for="from in starts" :key="from">
        {{ notation.label((loaded.value?.offset ?? 0) + from) }}
      </div>
    </div>
    <SidePane v-for="{ side, lines } in panes" :key="side" :side="side" :differs="differs">
      <div
        ref="boxes"
        class="lines mono"
        :class="{ muted: side === 'difference' }"
        :style="metrics"
      >
        <div v-for="(runs, line) in lines" :key="line">
          <component
            :is="marked ? 'mark' : 'span'"
            v-for="({ text, marked }, index) in runs"
            :key="index"
            >{{ text }}</component
          >
        </div>
      </div>
    </SidePane>
  </PaneGroup>
</template>

<style scoped>
.offsets {
  flex: none;
  width: 96px;
  border-top: var(--pane-heading) solid var(--sunken);
  font-size: 12px;
}

.lines {
  flex: 1;
  font-size: 12px;
  white-space: pre;
  contain: strict;
}

mark {
  border-radius: 2px;
  background: var(--bad);
  color: var(--on-accent);
}
</style>
