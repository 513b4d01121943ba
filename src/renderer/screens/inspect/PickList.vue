<script setup lang="ts" generic="Row extends { number: number }">
import { clamp } from '@vueuse/core';
import { computed, useId, useTemplateRef, watch } from 'vue';
import type { Page } from '../../../contract/paging.js';
import type { Outcome } from '../../../contract/replies.js';
import { count, plural } from '../../lib/format.js';
import { usePagedRows } from '../../lib/paged-rows.js';

const ROW_HEIGHT = 24;

const props = defineProps<{
  /** What one row is, such as `record`. */
  noun: string;
  /** The rows are fetched anew when this changes. */
  version: unknown;
  fetch: (offset: number) => Promise<Outcome<Page<Row>>>;
  /** A row's number is its place in the list that no search has shortened. */
  selected: number | null;
}>();
const search = defineModel<string>('search', { required: true });
const emit = defineEmits<{ select: [number: number] }>();
const id = useId();

const rows = usePagedRows({
  scroller: useTemplateRef('scroller'),
  rowHeight: ROW_HEIGHT,
  headerHeight: 0,
  key: () => [props.version, search.value],
  fetch: (offset) => props.fetch(offset),
});
const inView = computed(
  () => rows.visible.find(({ row }) => row?.number === props.selected)?.index,
);
const place = computed(() => (search.value ? inView.value : props.selected) ?? -1);
watch(
  () => [props.selected, rows.total, rows.rowsInView],
  () => rows.scrollTo(Math.max(0, place.value)),
  { flush: 'post' },
);

async function move(by: number): Promise<void> {
  const page = await props.fetch(clamp(place.value + by, 0, Math.max(0, (rows.total ?? 0) - 1)));
  if (page.ok && page.value.rows[0]) emit('select', page.value.rows[0].number);
}

const heading = computed(() => {
  if (rows.total === null) return '';
  return search.value ? `${count(rows.total)} found` : plural(rows.total, props.noun);
});
</script>

<template>
  <section class="card" :aria-label="`The ${noun}s`" :data-busy="rows.loading || undefined">
    <div class="row top">
      <span class="caption number">{{ heading }}</span>
      <input
        v-model="search"
        class="grow small"
        type="text"
        spellcheck="false"
        placeholder="Search"
        :aria-label="`Search the ${noun}s`"
        @keydown.enter="move(rows.loading ? -Infinity : 1)"
      />
    </div>
    <div
      ref="scroller"
      class="scroller"
      role="listbox"
      tabindex="0"
      :aria-label="`${noun}s`"
      :aria-activedescendant="inView === undefined ? undefined : `${id}-${inView}`"
      @keydown.up.prevent="move(-1)"
      @keydown.down.prevent="move(1)"
    >
      <div :style="rows.listStyle">
        <div
          v-for="{ index, row } in rows.visible"
          :id="`${id}-${index}`"
          :key="index"
          class="row small"
          role="option"
          :aria-selected="index === inView"
          :style="{ height: `${ROW_HEIGHT}px` }"
          @click="row && emit('select', row.number)"
        >
          <slot v-if="row" :row="row" />
          <template v-else>…</template>
        </div>
      </div>
    </div>
    <slot name="foot" />
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex-direction: column;
  padding: 0;
  overflow: hidden;
}

.top {
  flex: none;
  height: 30px;
  padding: 0 3px 0 10px;
  border-bottom: 1px solid var(--line);
  background: var(--sunken);
}

.top input[type='text'] {
  height: 24px;
}

.scroller {
  flex: 1;
  overflow: auto;
  overflow-anchor: none;
  outline-offset: -2px;
}

[role='option'] {
  padding: 0 10px;
  cursor: pointer;
}

[aria-selected='true'] {
  background: var(--accent-soft);
}
</style>
