<script setup lang="ts">
import { computed, ref, useTemplateRef } from 'vue';
import { PAGE_ROWS } from '../../../contract/paging.js';
import type { PartState, ShownPart } from '../../../contract/sets.js';
import CheckMark from '../../components/CheckMark.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { bytes, count, plural } from '../../lib/format.js';
import { usePagedRows } from '../../lib/paged-rows.js';
import { copyNames, PART_WORDS } from '../../lib/part-words.js';
import { useArchive } from '../../stores/archive.js';

const ROW_HEIGHT = 26;

const archive = useArchive();
const all = computed(() => archive.summary?.set?.parts ?? []);
const only = ref<PartState | null>(null);
const having = (status: PartState | null): ShownPart[] =>
  all.value.filter((part) => !status || part.status === status);
const parts = computed(() => having(only.value));
const statuses = computed(() =>
  (Object.keys(PART_WORDS) as PartState[])
    .map((status) => ({ status, parts: having(status).length }))
    .filter(({ status, parts }) => parts > 0 || status === only.value),
);
const size = computed(() => parts.value.reduce((sum, part) => sum + part.bytes, 0));

const rows = usePagedRows<ShownPart>({
  scroller: useTemplateRef('scroller'),
  rowHeight: ROW_HEIGHT,
  headerHeight: ROW_HEIGHT,
  key: () => [archive.revision, only.value],
  fetch: async (offset) => ({
    ok: true,
    value: { total: parts.value.length, rows: parts.value.slice(offset, offset + PAGE_ROWS) },
  }),
});
</script>

<template>
  <ModalDialog title="Parts" wide>
    <p>
      Each part is an archive that opens alone. A new one takes at most
      {{ bytes(archive.summary?.set?.partSize ?? 0) }}. The set’s ID is
      {{ archive.summary?.set?.id }}.
    </p>
    <div class="row">
      <select v-model="only" aria-label="Filter by status">
        <option :value="null">All parts</option>
        <option v-for="{ status, parts: amount } in statuses" :key="status" :value="status">
          {{ PART_WORDS[status].label }} ({{ count(amount) }})
        </option>
      </select>
      <span class="grow number muted" role="status">
        {{ plural(parts.length, 'part') }}, {{ bytes(size) }}
      </span>
      <button type="button" class="compact" @click="copyNames(parts.map(({ name }) => name))">
        Copy names
      </button>
    </div>
    <div
      ref="scroller"
      class="scroller"
      role="table"
      tabindex="0"
      aria-label="Parts of the set"
      :aria-rowcount="parts.length + 1"
      :style="{ '--row-height': `${ROW_HEIGHT}px` }"
      :data-busy="rows.loading || undefined"
    >
      <div class="line caption headings" role="row" aria-rowindex="1">
        <span role="columnheader">Name</span>
        <span role="columnheader" class="number">Commit</span>
        <span role="columnheader" class="number">Files</span>
        <span role="columnheader" class="number">Size</span>
        <span role="columnheader">Status</span>
      </div>
      <div role="rowgroup" :style="rows.listStyle">
        <div
          v-for="{ index, row } in rows.visible"
          :key="index"
          class="line"
          role="row"
          :aria-rowindex="index + 2"
        >
          <span role="cell" class="figures clipped">{{ row?.name ?? '…' }}</span>
          <template v-if="row">
            <span role="cell" class="number">{{ row.commit }}</span>
            <span role="cell" class="number">{{ count(row.files) }}</span>
            <span role="cell" class="number">{{ bytes(row.bytes) }}</span>
            <CheckMark
              role="cell"
              :check="PART_WORDS[row.status].mark"
              :label="PART_WORDS[row.status].label"
            />
          </template>
        </div>
      </div>
    </div>
  </ModalDialog>
</template>

<style scoped>
.scroller {
  max-height: 50vh;
  overflow: auto;
  overflow-anchor: none;
  border: 1px solid var(--line);
  border-radius: 6px;
}

.line {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 70px 90px 90px 150px;
  align-items: center;
  gap: 16px;
  height: var(--row-height);
  padding: 0 10px;
  border-top: 1px solid var(--line);
}

.line > :last-child {
  margin-left: 16px;
}

.headings {
  position: sticky;
  top: 0;
  border-top: 0;
  background: var(--sunken);
}
</style>
