import { useElementSize, useEventListener } from '@vueuse/core';
import { computed, type CSSProperties, reactive, type Ref, ref, shallowRef, watch } from 'vue';
import { type Page, PAGE_ROWS } from '../../contract/paging.js';
import type { Failure, Outcome } from '../../contract/replies.js';

/** Browsers cap an element's height. A longer list scrolls faster than its bar. */
const TALLEST_LIST = 30_000_000;
const SPARE_ROWS = 4;

export interface PagedRows<Row> {
  /** Null until the first page has come. */
  total: number | null;
  failure: Failure | null;
  loading: boolean;
  visible: { index: number; row: Row | undefined }[];
  rowsInView: number;
  /** For the element that is as tall as all rows, and holds the visible ones. */
  listStyle: CSSProperties;
  rowAt(index: number): Row | undefined;
  scrollTo(index: number): void;
}

export interface PagedSource<Row> {
  scroller: Ref<HTMLElement | null>;
  rowHeight: number;
  /** The height of a header that sticks to the scroller's top. */
  headerHeight: number;
  /** The rows are fetched anew when this changes. */
  key: () => unknown;
  fetch(offset: number): Promise<Outcome<Page<Row>>>;
}

/** A scrolling list that holds only the pages in view. */
export function usePagedRows<Row>(source: PagedSource<Row>): PagedRows<Row> {
  const { scroller, rowHeight } = source;
  const key = computed(() => JSON.stringify(source.key()));
  const loaded = shallowRef({
    key: '',
    total: null as number | null,
    pages: new Map<number, Row[]>(),
  });
  const failure = shallowRef<Failure | null>(null);
  const scrollTop = ref(0);
  useEventListener(scroller, 'scroll', () => (scrollTop.value = scroller.value?.scrollTop ?? 0));

  const { height } = useElementSize(scroller);
  const viewHeight = computed(() => Math.max(0, height.value - source.headerHeight));
  const rowsInView = computed(() => Math.floor(viewHeight.value / rowHeight));
  const total = computed(() => loaded.value.total ?? 0);
  const listHeight = computed(() => Math.min(total.value * rowHeight, TALLEST_LIST));
  const speed = computed(() =>
    listHeight.value < TALLEST_LIST
      ? 1
      : (total.value * rowHeight - viewHeight.value) / (TALLEST_LIST - viewHeight.value),
  );
  const top = computed(() => scrollTop.value * speed.value);
  const first = computed(() => Math.floor(top.value / rowHeight));
  const end = computed(() => first.value + rowsInView.value + SPARE_ROWS);
  const pageOf = (index: number): number => Math.floor(index / PAGE_ROWS);
  const wanted = computed(() => [...new Set([pageOf(first.value), pageOf(end.value)])]);

  const loading = ref(false);
  async function load(): Promise<void> {
    if (loading.value) return;
    loading.value = true;
    for (;;) {
      const asked = key.value;
      const kept = loaded.value.key === asked ? loaded.value.pages : new Map<number, Row[]>();
      const page = wanted.value.find((number) => !kept.has(number));
      if (page === undefined) break;
      const outcome = await source.fetch(page * PAGE_ROWS);
      failure.value = outcome.ok ? null : outcome.failure;
      if (!outcome.ok) break;
      const near = [...kept].filter(([number]) => Math.abs(number - page) <= 1);
      const pages = new Map([...near, [page, outcome.value.rows]]);
      loaded.value = { key: asked, total: outcome.value.total, pages };
    }
    loading.value = false;
  }
  watch([key, wanted], load, { immediate: true });

  const rowAt = (index: number): Row | undefined =>
    loaded.value.pages.get(pageOf(index))?.[index % PAGE_ROWS];

  return reactive({
    total: computed(() => loaded.value.total),
    failure,
    loading,
    rowsInView,
    visible: computed(() =>
      Array.from(
        { length: Math.max(0, Math.min(end.value, total.value) - first.value) },
        (_, i) => ({
          index: first.value + i,
          row: rowAt(first.value + i),
        }),
      ),
    ),
    listStyle: computed(() => ({
      height: `${listHeight.value}px`,
      paddingTop: `${Math.min(listHeight.value, scrollTop.value - (top.value % rowHeight))}px`,
      overflowY: 'clip',
    })),
    rowAt,
    scrollTo(index: number) {
      const highest = (index + 1) * rowHeight - viewHeight.value;
      const target = Math.min(Math.max(top.value, highest), index * rowHeight);
      scroller.value?.scrollTo({ top: target / speed.value });
    },
  }) as PagedRows<Row>;
}
