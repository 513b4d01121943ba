<script setup lang="ts" generic="Item">
import { useResizeObserver } from '@vueuse/core';
import { computed, shallowRef } from 'vue';
import type { Sides } from '../../../contract/inspect.js';
import type { Query } from '../../lib/query.js';
import PaneGroup from './PaneGroup.vue';
import type { Size } from './geometry.js';
import type { Side } from './sides.js';
import { layered, lineOf, type Notation, type Run } from './text-lines.js';
import { LINE_HEIGHT, PADDING, type TextPage } from './text-page.js';

const WHEEL_LINES = 3;

const props = defineProps<{
  label: string;
  loaded: Query<Sides<ArrayLike<Item>> & { offset: number }>;
  problem: string | null;
  notation: Notation<Item>;
  page: TextPage;
}>();
const emit = defineEmits<{ move: [offset: number]; resize: [size: Size] }>();

const restoredBox = shallowRef<HTMLElement | null>(null);
useResizeObserver(
  restoredBox,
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
  if (!sides) return [];
  const { start = 0, end = 0 } = page.marked ?? {};
  const isMarked = (index: number): boolean =>
    sides.offset + index >= start && sides.offset + index < end;
  return starts.value.map((from) =>
    lineOf(sides, side, from, page.perLine, notation.columns, isMarked),
  );
}

const texts = {
  original: computed(() => layered(linesOf('original'))),
  restored: computed(() => layered(linesOf('restored'))),
  difference: computed(() => layered(linesOf('difference'))),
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
const metrics = { lineHeight: `${LINE_HEIGHT}px`, padding: `${PADDING}px` };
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
      <div class="offsets mono muted number" :style="metrics">
        <div v-for="from in starts" :key="from">
          {{ notation.label((loaded.value?.offset ?? 0) + from) }}
        </div>
      </div>
    </template>
    <template #default="{ side }">
      <div
        :ref="(box) => side === 'restored' && (restoredBox = box as HTMLElement | null)"
        class="lines mono"
        :class="{ muted: side === 'difference' }"
        :style="metrics"
      >
        <div v-for="(runs, line) in texts[side].value.lines" :key="line">
          <component
            :is="run.differs ? 'mark' : 'span'"
            v-for="(run, index) in runs"
            :key="index"
            :class="[run.hue, { sought: run.marked }]"
            >{{ run.text }}</component
          >
        </div>
        <div
          v-for="[hue, text] in texts[side].value.layers"
          :key="hue"
          class="layer"
          :class="hue"
          aria-hidden="true"
          v-text="text"
        />
      </div>
    </template>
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

.layer {
  position: absolute;
  inset: 0;
  padding: inherit;
  pointer-events: none;
  user-select: none;
}

.unpainted {
  color: transparent;
}

.base-a {
  color: light-dark(#146c2e, #6fd48b);
}

.base-c {
  color: light-dark(#1b52c4, #82b1ff);
}

.base-g {
  color: light-dark(#8a5200, #eebb55);
}

.base-t,
.base-u {
  color: light-dark(#a3207e, #f29ad8);
}

.sought {
  border-radius: 2px;
  outline: 2px solid var(--accent);
  font-weight: 700;
}

mark {
  border-radius: 2px;
  background: var(--bad);
  color: var(--on-accent);
}
</style>
