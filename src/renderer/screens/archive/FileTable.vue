<script setup lang="ts">
import { ChevronDown, ChevronUp } from '@lucide/vue';
import { onKeyStroke } from '@vueuse/core';
import { onMounted, useTemplateRef, watch } from 'vue';
import { type Column, COLUMNS, type TableRow } from '../../../contract/archive.js';
import type { ArchiveRef } from '../../../contract/requests.js';
import { request } from '../../lib/bridge.js';
import { usePagedRows } from '../../lib/paged-rows.js';
import { useCommands } from '../../stores/commands.js';
import { useInspection } from '../../stores/inspection.js';
import { type Gesture, TEXT_COLUMNS, useTable } from '../../stores/table.js';
import FileTableRow from './FileTableRow.vue';
import TableTools from './TableTools.vue';

const ROW_HEIGHT = 28;
const ALL_THE_WAY = 2 ** 31;
const HEADINGS: Record<Column, string> = {
  path: 'Name',
  kind: 'Kind',
  mode: 'Mode',
  originalBytes: 'Original',
  frameBytes: 'Frames',
  ratio: 'Ratio',
  encodeMs: 'Encode',
  recoveryMs: 'Recovery',
  status: 'Check',
};

const props = defineProps<{ view: ArchiveRef }>();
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
  () => JSON.stringify({ ...table.query, folded: [] }),
  () => table.cursor === null && rows.scrollTo(0),
);

// Back from Inspect, the keyboard is where it was.
onMounted(() => table.cursor !== null && grid.value?.focus());
watch(
  () => [table.cursor, rows.total, rows.rowsInView],
  () => table.cursor !== null && rows.scrollTo(table.cursor.index),
  { flush: 'post' },
);

function sortOf(column: Column): 'ascending' | 'descending' | undefined {
  if (table.query.sort !== column) return undefined;
  return table.query.descending ? 'descending' : 'ascending';
}

function activate(row: TableRow): void {
  if (row.type === 'folder') table.fold(row, !row.open);
  else if (row.type === 'file' || row.type === 'series') {
    inspection.open(row.path, row.type === 'series');
  }
}

function gestureOf(event: MouseEvent | KeyboardEvent, withControl: Gesture): Gesture {
  if (event.shiftKey) return 'extend';
  return event.ctrlKey || event.metaKey ? withControl : 'select';
}

function move(by: number, event: KeyboardEvent): void {
  table.move(by, gestureOf(event, 'focus'));
}

const KEYS: Record<string, (event: KeyboardEvent) => unknown> = {
  ArrowDown: (event) => move(1, event),
  ArrowUp: (event) => move(-1, event),
  PageDown: (event) => move(rows.rowsInView, event),
  PageUp: (event) => move(-rows.rowsInView, event),
  Home: (event) => move(-ALL_THE_WAY, event),
  End: (event) => move(ALL_THE_WAY, event),
  ArrowRight: () => table.stepIn(),
  ArrowLeft: () => table.stepOut(),
  ' ': () => table.move(0, 'toggle'),
  a: ({ ctrlKey, metaKey }) => (ctrlKey || metaKey) && table.selectAll(),
  Enter: () => table.inTurn(() => table.cursor && activate(table.cursor.row)),
  Delete: () => table.inTurn(() => commands.run('remove')),
  Escape: () => table.inTurn(table.clear),
};

onKeyStroke(
  Object.keys(KEYS),
  (event) => {
    if (event.target !== grid.value || !rows.total) return;
    event.preventDefault();
    KEYS[event.key]?.(event);
  },
  { target: grid },
);
</script>

<template>
  <section class="card" aria-label="Files" :style="{ '--row-height': `${ROW_HEIGHT}px` }">
    <TableTools :rows="rows.total" />
    <div
      ref="grid"
      class="grid"
      role="treegrid"
      tabindex="0"
      aria-label="Files in the archive"
      aria-multiselectable="true"
      :data-busy="rows.loading || table.busy || undefined"
      :aria-rowcount="(rows.total ?? 0) + 1"
      :aria-activedescendant="
        rows.visible.some(({ index }) => index === table.cursor?.index)
          ? `row-${table.cursor?.index}`
          : undefined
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
          :class="{ cursor: row && row.id === table.cursor?.row.id }"
          :row="row"
          :flat="table.query.flat"
          :aria-rowindex="index + 2"
          :aria-selected="!!row && table.isSelected(row)"
          @click="row && table.pick(row, gestureOf($event, 'toggle'))"
          @dblclick="row && !rows.loading && activate(row)"
          @fold="row && table.fold(row, $event)"
        />
      </div>
    </div>
    <p v-if="rows.failure" class="empty bad" role="alert">{{ rows.failure.message }}</p>
    <p v-else-if="rows.total === 0" class="empty muted">Nothing matches.</p>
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
