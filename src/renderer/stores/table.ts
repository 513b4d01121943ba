import { defineStore } from 'pinia';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import type { ArchiveSummary, Column, PlacedRow, TableRow } from '../../contract/archive.js';
import { covers, type IdRange, merged, without } from '../../contract/id-ranges.js';
import type { Selection, TableQuery } from '../../contract/requests.js';
import { request } from '../lib/bridge.js';
import { useQuery } from '../lib/query.js';
import { differsInParts, useArchive } from './archive.js';

export const TEXT_COLUMNS: Column[] = ['path', 'kind', 'mode', 'status'];

/** What going to a row does to the selection. `focus` leaves it alone. */
export type Gesture = 'select' | 'extend' | 'toggle' | 'focus';

const EVERY_ROW: IdRange = [0, Number.MAX_SAFE_INTEGER];

function firstQuery(): TableQuery {
  return {
    filter: { search: '', kind: null, status: null },
    sort: 'path',
    descending: false,
    flat: false,
    allOpen: null,
    folded: [],
  };
}

/** What the archive's table shows, and which of its rows are selected. */
export const useTable = defineStore('table', () => {
  const archive = useArchive();
  const query = reactive(firstQuery());
  /** The row that the keyboard is on, and whose details are shown. */
  const cursor = shallowRef<PlacedRow | null>(null);
  const ranges = shallowRef<IdRange[]>([]);
  let anchor: number | null = null;

  const selection = computed((): Selection | null =>
    ranges.value.length > 0 ? { filter: query.filter, ranges: ranges.value } : null,
  );
  const counted = useQuery(
    'tally',
    () => archive.view && selection.value && { ...archive.view, selection: selection.value },
  );
  const tally = computed(() => selection.value && counted.value);

  let queue: Promise<unknown> = Promise.resolve();
  const waiting = ref(0);
  const busy = computed(() => waiting.value > 0 || counted.pending);
  /** Counts the times that the selection was cleared, which outdates any answer on its way. */
  let clearings = 0;

  /** Only the service knows the rows' order, so each key and click waits for those before it. */
  function inTurn(action: () => unknown): void {
    waiting.value++;
    queue = queue
      .then(action)
      .catch(reportError)
      .finally(() => waiting.value--);
  }

  function clear(): void {
    clearings++;
    cursor.value = anchor = null;
    ranges.value = [];
  }

  /** Under a filter by check, other rows are shown once parts have come or gone. */
  function keepsRows(now: ArchiveSummary | null, before: ArchiveSummary | null): boolean {
    return differsInParts(now, before) && !query.filter.status;
  }

  function isSelected({ id, end }: TableRow): boolean {
    return covers(ranges.value, [id, end]);
  }

  async function rangesAfter(gesture: Gesture, row: TableRow): Promise<IdRange[]> {
    const own: IdRange = [row.id, row.end];
    if (gesture === 'focus') return ranges.value;
    if (gesture === 'toggle') {
      if (!isSelected(row)) return merged([...ranges.value, own]);
      // The folders above it are no longer selected as a whole.
      return [own, ...row.above.map((id): IdRange => [id, id + 1])].reduce(without, ranges.value);
    }
    if (gesture === 'select' || anchor === null || anchor === row.id || !archive.view) return [own];
    const outcome = await request('spanRows', { ...archive.view, query, from: anchor, to: row.id });
    return outcome.ok ? outcome.value : ranges.value;
  }

  async function goTo(from: number | null, by: number, gesture: Gesture): Promise<void> {
    if (!archive.view) return;
    const began = clearings;
    const outcome = await request('seekRow', { ...archive.view, query, from, by });
    if (!outcome.ok || !outcome.value) return;
    const { row } = outcome.value;
    const after = await rangesAfter(gesture, row);
    if (began !== clearings) return;
    cursor.value = outcome.value;
    ranges.value = after;
    if (gesture === 'select' || gesture === 'toggle' || anchor === null) anchor = row.id;
  }

  function pick(row: TableRow, gesture: Gesture): void {
    inTurn(() => goTo(row.id, 0, gesture));
  }

  function move(by: number, gesture: Gesture): void {
    inTurn(() => goTo(cursor.value?.row.id ?? null, by, gesture));
  }

  function selectAll(): void {
    inTurn(() => (ranges.value = [EVERY_ROW]));
  }

  function sortBy(column: Column): void {
    query.descending = query.sort === column ? !query.descending : !TEXT_COLUMNS.includes(column);
    query.sort = column;
  }

  async function setOpen({ id, open: before }: TableRow, open: boolean): Promise<void> {
    if (before === null) return;
    query.folded = [...new Map(query.folded).set(id, open)];
    // The view follows the cursor, which may be far away.
    if (cursor.value) await goTo(id, 0, 'focus');
  }

  function fold(row: TableRow, open: boolean): void {
    inTurn(() => setOpen(row, open));
  }

  function foldAll(open: boolean | null): void {
    Object.assign(query, { allOpen: open, folded: [] });
  }

  /** Opens the cursor's row or, if that is open, goes to its first. */
  function stepIn(): void {
    inTurn(() => {
      const row = cursor.value?.row;
      return row && (row.open ? goTo(row.id, 1, 'select') : setOpen(row, true));
    });
  }

  /** Closes the cursor's row or, if that is not open, goes to the one that it lies in. */
  function stepOut(): void {
    inTurn(() => {
      const row = cursor.value?.row;
      const parent = query.flat ? undefined : row?.above.at(-1);
      if (row?.open) return setOpen(row, false);
      return parent !== undefined && goTo(parent, 0, 'select');
    });
  }

  // What a filter hides must not stay selected, and what it finds must not stay hidden.
  watch(
    () => JSON.stringify(query.filter),
    () => {
      clear();
      foldAll(null);
    },
    { flush: 'sync' },
  );
  watch(
    () => [query.sort, query.descending, query.flat, query.allOpen, query.folded.length === 0],
    () => inTurn(() => cursor.value && goTo(cursor.value.row.id, 0, 'focus')),
  );
  watch(
    () => archive.summary,
    (now, before) => keepsRows(now, before) || clear(),
    { flush: 'sync' },
  );
  watch(
    [() => archive.summary?.archive, () => archive.summary?.digest],
    () => Object.assign(query, firstQuery()),
    { flush: 'sync' },
  );

  return {
    query,
    cursor,
    selection,
    /** How many ranges of rows are selected. */
    selected: computed(() => ({ size: ranges.value.length })),
    tally,
    busy,
    inTurn,
    clear,
    keepsRows,
    isSelected,
    pick,
    move,
    selectAll,
    sortBy,
    fold,
    foldAll,
    stepIn,
    stepOut,
  };
});
