import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import type { Column } from '../../contract/archive.js';
import type { Selection, TableQuery } from '../../contract/requests.js';
import { useArchive } from './archive.js';

export const TEXT_COLUMNS: Column[] = ['path', 'kind', 'mode', 'check'];

function firstQuery(): TableQuery {
  return {
    search: '',
    kind: null,
    check: null,
    sort: 'path',
    descending: false,
    grouped: true,
    expanded: [],
  };
}

/** What the archive's table shows, and which of its rows are selected. */
export const useTable = defineStore('table', () => {
  const archive = useArchive();
  const query = reactive(firstQuery());
  /** The row that the keyboard is on, and whose details are shown. */
  const cursor = ref<number | null>(null);
  const selected = shallowRef<ReadonlySet<number>>(new Set());
  let anchor = 0;

  const selection = computed((): Selection | null =>
    selected.value.size > 0 ? { query, rows: [...selected.value] } : null,
  );

  function clear(): void {
    cursor.value = null;
    selected.value = new Set();
  }

  function select(row: number): void {
    cursor.value = anchor = row;
    selected.value = new Set([row]);
  }

  function selectRange(from: number, to: number): void {
    const first = Math.min(from, to);
    selected.value = new Set(Array.from({ length: Math.abs(to - from) + 1 }, (_, i) => first + i));
  }

  function extendTo(row: number): void {
    if (cursor.value === null) anchor = row;
    cursor.value = row;
    selectRange(anchor, row);
  }

  function toggle(row: number): void {
    const rows = new Set(selected.value);
    if (!rows.delete(row)) rows.add(row);
    cursor.value = anchor = row;
    selected.value = rows;
  }

  function sortBy(column: Column): void {
    query.descending = query.sort === column ? !query.descending : !TEXT_COLUMNS.includes(column);
    query.sort = column;
  }

  function expand(row: number, series: number, expanded: boolean): void {
    const others = query.expanded.filter((other) => other !== series);
    query.expanded = expanded ? [...others, series] : others;
    select(row);
  }

  // Rows are selected by their place, which means nothing once the order has changed.
  watch([query, () => archive.summary], clear, { flush: 'sync' });
  watch(
    [() => archive.summary?.archive, () => archive.summary?.digest],
    () => Object.assign(query, firstQuery()),
    { flush: 'sync' },
  );

  return {
    query,
    cursor,
    selected,
    selection,
    clear,
    select,
    selectRange,
    extendTo,
    toggle,
    sortBy,
    expand,
  };
});
