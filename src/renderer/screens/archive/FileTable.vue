<script setup lang="ts">
import { ChevronDown, ChevronUp } from '@lucide/vue';
import { onKeyStroke } from '@vueuse/core';
import { onMounted, useTemplateRef, watch } from 'vue';
import { type Column, COLUMNS } from '../../../contract/archive.js';
import type { ArchiveRef } from '../../../contract/requests.js';
import { request } from '../../lib/bridge.js';
import { usePagedRows } from '../../lib/paged-rows.js';
import { useCommands } from '../../stores/commands.js';
import { useInspection } from '../../stores/inspection.js';
import { TEXT_COLUMNS, useTable } from '../../stores/table.js';
import FileTableRow from './FileTableRow.vue';
import TableTools from './TableTools.vue';

const ROW_HEIGHT = 28;
const HEADINGS: Record<Column, string> = {
  path: 'Path',
  kind: 'Kind',
  mode: 'Mode',
  originalBytes: 'Original',
  frameBytes: 'Frames',
  ratio: 'Ratio',
  encodeMs: 'Encode',
  recoveryMs: 'Recovery',
  check: 'Check',
};

const props = defineProps<{ view: ArchiveRef; hasSeries: boolean }>();
const table = useTable();
const commands = useCommands();
const inspection = useInspection();
const grid = useTemplateRef('grid');

const rows = usePagedRows({
  scroller: grid,
  rowHeight: ROW_HEIGHT,
  headerHeight: ROW_HEIGHT,
  key: () => [props.view, table.query],
  fetch: (offset) => request('rows', { ...props.view, query: table.query, offset }),
});

watch(
  () => JSON.stringify({ ...table.query, expanded: [] }),
  () => rows.scrollTo(0),
);

// Back from Inspect, the keyboard is where it was.
onMounted(() => table.cursor !== null && grid.value?.focus());
watch(
  () => [rows.total, rows.rowsInView],
  () => table.cursor !== null && rows.scrollTo(table.cursor),
  { flush: 'post' },
);

function sortOf(column: Column): 'ascending' | 'descending' | undefined {
  if (table.query.sort !== column) return undefined;
  return table.query.descending ? 'descending' : 'ascending';
}

function expand(index: number, expanded: boolean): void {
  const group = rows.rowAt(index)?.group;
  if (group) table.expand(index, group.series, expanded);
}

function inspect(index: number): void {
  const row = rows.rowAt(index);
  if (row?.type === 'file' && !rows.loading) inspection.open(row.path, row.group !== null);
}

function click(index: number, event: MouseEvent): void {
  if (event.shiftKey) table.extendTo(index);
  else if (event.ctrlKey || event.metaKey) table.toggle(index);
  else table.select(index);
}

function move(to: number, event: KeyboardEvent): void {
  const index = Math.max(0, Math.min(to, (rows.total ?? 0) - 1));
  if (event.shiftKey) table.extendTo(index);
  else if (event.ctrlKey || event.metaKey) table.cursor = index;
  else table.select(index);
  rows.scrollTo(index);
}

const KEYS: Record<string, (at: number, event: KeyboardEvent) => unknown> = {
  ArrowDown: (at, event) => move(at + 1, event),
  ArrowUp: (at, event) => move(at - 1, event),
  PageDown: (at, event) => move(at + rows.rowsInView, event),
  PageUp: (at, event) => move(at - rows.rowsInView, event),
  Home: (_at, event) => move(0, event),
  End: (_at, event) => move(Infinity, event),
  ArrowRight: (at) => expand(at, true),
  ArrowLeft: (at) => expand(at, false),
  ' ': (at) => table.toggle(Math.max(0, at)),
  a: (_at, { ctrlKey, metaKey }) =>
    (ctrlKey || metaKey) && table.selectRange(0, (rows.total ?? 1) - 1),
  Enter: inspect,
  Delete: () => commands.run('remove'),
  Escape: () => table.clear(),
};

onKeyStroke(
  Object.keys(KEYS),
  (event) => {
    if (event.target !== grid.value || !rows.total) return;
    event.preventDefault();
    KEYS[event.key]?.(table.cursor ?? -1, event);
  },
  { target: grid },
);
</script>

<template>
  <section class="card" aria-label="Files" :style="{ '--row-height': `${ROW_HEIGHT}px` }">
    <TableTools :rows="rows.total" :has-series="hasSeries" />
    <div
      ref="grid"
      class="grid"
      role="treegrid"
      tabindex="0"
      aria-label="Files in the archive"
      aria-multiselectable="true"
      :data-busy="rows.loading || undefined"
      :aria-rowcount="(rows.total ?? 0) + 1"
      :aria-activedescendant="
        rows.visible.some(({ index }) => index === table.cursor) ? `row-${table.cursor}` : undefined
      "
    >
      <div class="line headings" role="row" aria-rowindex="1">
        <div
          v-for="column in COLUMNS"
          :key="column"
          role="columnheader"
          :aria-sort="sortOf(column)"
        >
          <button
            class="quiet"
            :class="{ reversed: !TEXT_COLUMNS.includes(column) }"
            @click="table.sortBy(column)"
          >
            {{ HEADINGS[column] }}
            <component
              :is="table.query.descending ? ChevronDown : ChevronUp"
              v-if="sortOf(column)"
              :size="12"
            />
          </button>
        </div>
      </div>
      <div role="rowgroup" :style="rows.listStyle">
        <FileTableRow
          v-for="{ index, row } in rows.visible"
          :id="`row-${index}`"
          :key="index"
          class="line"
          :class="{ cursor: index === table.cursor }"
          :row="row"
          :aria-rowindex="index + 2"
          :aria-selected="table.selected.has(index)"
          @click="click(index, $event)"
          @dblclick="inspect(index)"
          @expand="expand(index, $event)"
        />
      </div>
    </div>
    <p v-if="rows.failure" class="empty bad" role="alert">{{ rows.failure.message }}</p>
    <p v-else-if="rows.total === 0" class="empty muted">No file matches.</p>
  </section>
</template>

<style scoped>
section {
  position: relative;
  display: flex;
  flex-direction: column;
  padding: 0;
  overflow: hidden;
}

.grid {
  flex: 1;
  overflow: auto;
  overflow-anchor: none;
  outline-offset: -2px;
  user-select: none;
  contain: strict;
}

.line {
  display: grid;
  grid-template-columns:
    minmax(160px, 8fr) repeat(2, minmax(88px, 1.1fr)) repeat(2, minmax(78px, 1fr))
    minmax(66px, 1fr) repeat(2, minmax(80px, 1fr)) 146px;
  align-items: center;
  height: var(--row-height);
  padding: 0 4px;
  border-bottom: 1px solid var(--line);
}

.line > :deep(:last-child) {
  margin-left: 10px;
}

.headings {
  position: sticky;
  top: 0;
  z-index: 1;
  background: var(--sunken);
}

.headings button {
  justify-content: flex-start;
  gap: 2px;
  width: 100%;
  height: 24px;
  padding: 0 7px;
  color: var(--muted);
  font-size: 12px;
}

.headings .reversed {
  flex-direction: row-reverse;
}

[aria-sort] > button.quiet {
  color: var(--text);
}

.grid:focus-visible:has(.cursor) {
  outline: none;
}

.grid:focus-visible .cursor {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}

.empty {
  position: absolute;
  inset: 55% var(--margin) auto;
  text-align: center;
}
</style>
