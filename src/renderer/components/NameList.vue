<!-- A list of any length under its count, which can be scrolled to its end and saved. -->
<script setup lang="ts">
import { ref, useTemplateRef } from 'vue';
import { PAGE_ROWS } from '../../contract/paging.js';
import type { ListedName } from '../../contract/requests.js';
import { ask, request } from '../lib/bridge.js';
import { count, nameOf, shown } from '../lib/format.js';
import { usePagedRows } from '../lib/paged-rows.js';
import type { NamedList } from '../stores/shell.js';

const LINE_HEIGHT = 20;

/** The label follows the count, as in "3 skipped". */
const props = defineProps<NamedList>();
const hasReasons = typeof props.names.rows[0] === 'object';
const rowHeight = LINE_HEIGHT * (hasReasons ? 2 : 1);

const rows = usePagedRows<ListedName>({
  scroller: useTemplateRef('scroller'),
  rowHeight,
  headerHeight: 0,
  key: () => props.names.list ?? props.names.rows,
  async fetch(offset) {
    const { list, rows: first } = props.names;
    if (list !== undefined) return request('names', { list, offset });
    const value = { total: first.length, rows: first.slice(offset, offset + PAGE_ROWS) };
    return { ok: true, value };
  },
});

const saving = ref<{ tone: 'muted' | 'bad'; text: string } | null>(null);

async function save(): Promise<void> {
  const { label, names } = props;
  const output = await ask('chooseListFile', { label });
  if (!output) return;
  const outcome = await request('saveNames', { names: names.list ?? names.rows, output });
  saving.value = outcome.ok
    ? { tone: 'muted', text: `Saved as ${nameOf(output)}.` }
    : { tone: 'bad', text: outcome.failure.message };
}
</script>

<template>
  <section class="stack" :data-busy="rows.loading || undefined">
    <div class="row">
      <h3>{{ count(names.total) }} {{ label }}</h3>
      <span class="grow small wrapped outcome" :class="saving?.tone" role="status">
        {{ saving?.text }}
      </span>
      <slot />
      <button type="button" class="compact" @click="save">Save list…</button>
    </div>
    <div ref="scroller" class="small scroller" tabindex="0" role="group" :aria-label="label">
      <ul :style="{ ...rows.listStyle, lineHeight: `${LINE_HEIGHT}px` }">
        <li
          v-for="{ index, row } in rows.visible"
          :key="index"
          :style="{ height: `${rowHeight}px` }"
          :aria-posinset="index + 1"
          :aria-setsize="names.total"
        >
          <template v-if="typeof row === 'object'">
            {{ shown(row.path) }}
            <p class="muted reason">{{ shown(row.reason) }}</p>
          </template>
          <template v-else>{{ shown(row ?? '…') }}</template>
        </li>
      </ul>
    </div>
    <p v-if="rows.failure" class="small bad" role="alert">{{ rows.failure.message }}</p>
  </section>
</template>

<style scoped>
section {
  flex: none;
  gap: 4px;
}

.outcome {
  text-align: right;
}

.scroller {
  max-height: 30vh;
  padding: 5px 10px;
  overflow: auto;
  overflow-anchor: none;
  border-radius: 6px;
  background: var(--sunken);
  white-space: nowrap;
}

.reason {
  padding-left: 12px;
}
</style>
