<script setup lang="ts">
import { clamp } from '@vueuse/core';
import { useTemplateRef, watch } from 'vue';
import type { FileRef } from '../../../contract/requests.js';
import { request } from '../../lib/bridge.js';
import { count, plural, shown } from '../../lib/format.js';
import { usePagedRows } from '../../lib/paged-rows.js';

const ROW_HEIGHT = 24;

const props = defineProps<{ file: FileRef; selected: number }>();
const emit = defineEmits<{ select: [record: number] }>();

const records = usePagedRows({
  scroller: useTemplateRef('scroller'),
  rowHeight: ROW_HEIGHT,
  headerHeight: 0,
  key: () => props.file,
  fetch: (offset) => request('records', { ...props.file, offset }),
});
watch(
  () => [props.selected, records.total, records.rowsInView],
  () => records.scrollTo(props.selected),
  { flush: 'post' },
);

function move(by: number): void {
  emit('select', clamp(props.selected + by, 0, (records.total ?? 1) - 1));
}
</script>

<template>
  <section class="card" aria-labelledby="records">
    <h2 id="records" class="caption">
      {{ records.total === null ? 'Records' : plural(records.total, 'record') }}
    </h2>
    <div
      ref="scroller"
      class="scroller"
      role="listbox"
      tabindex="0"
      aria-label="Records"
      :aria-activedescendant="
        records.visible.some(({ index }) => index === selected) ? `record-${selected}` : undefined
      "
      @keydown.up.prevent="move(-1)"
      @keydown.down.prevent="move(1)"
      @keydown.page-up.prevent="move(-records.rowsInView)"
      @keydown.page-down.prevent="move(records.rowsInView)"
      @keydown.home.prevent="move(-Infinity)"
      @keydown.end.prevent="move(Infinity)"
    >
      <div :style="records.listStyle">
        <div
          v-for="{ index, row } in records.visible"
          :id="`record-${index}`"
          :key="index"
          class="row small"
          role="option"
          :aria-selected="index === selected"
          :style="{ height: `${ROW_HEIGHT}px` }"
          @click="emit('select', index)"
        >
          <span class="number muted">{{ count(index + 1) }}</span>
          <span class="grow clipped">{{ shown(row?.name ?? '…') }}</span>
          <span v-if="row" class="number muted">{{ count(row.length) }}</span>
        </div>
      </div>
    </div>
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex-direction: column;
  padding: 0;
  overflow: hidden;
}

h2 {
  padding: 6px 10px 4px;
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
