<script setup lang="ts">
import { ref, useTemplateRef } from 'vue';
import type { PlannedFile } from '../../../contract/plan.js';
import type { DataKind, Mode } from '../../../contract/vocabulary.js';
import ModalDialog from '../../components/ModalDialog.vue';
import PathText from '../../components/PathText.vue';
import { request } from '../../lib/bridge.js';
import { bytes, shown } from '../../lib/format.js';
import { usePagedRows } from '../../lib/paged-rows.js';
import { KINDS, MODES_OF_KIND } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';

const ROW_HEIGHT = 44;

const props = defineProps<{ kind: DataKind }>();
const plan = usePlan();
const search = ref('');

const files = usePagedRows({
  scroller: useTemplateRef('scroller'),
  rowHeight: ROW_HEIGHT,
  headerHeight: 0,
  key: () => search.value,
  fetch: (offset) =>
    request('plannedFiles', { ...plan.scanned, kind: props.kind, search: search.value, offset }),
});

function factsOf({ format, summary, reason }: PlannedFile): string {
  return shown([format, summary, reason].filter(Boolean).join(' · '));
}

function override(path: string, event: Event): void {
  const { value } = event.target as HTMLSelectElement;
  plan.override(path, props.kind, value === '' ? undefined : (value as Mode));
}
</script>

<template>
  <ModalDialog :title="`${KINDS[kind].many}: a mode for a single file`" wide>
    <input v-model="search" type="search" placeholder="Search paths" aria-label="Search paths" />
    <div ref="scroller" class="scroller" :data-busy="files.loading || undefined">
      <p v-if="files.failure" class="centred bad">{{ files.failure.message }}</p>
      <p v-else-if="files.total === 0" class="centred muted">No path matches.</p>
      <ul :style="files.listStyle">
        <li
          v-for="{ index, row } in files.visible"
          :key="index"
          class="row"
          :style="{ height: `${ROW_HEIGHT}px` }"
        >
          <template v-if="row">
            <div class="grow">
              <PathText :path="row.path" />
              <p class="small muted clipped" :title="factsOf(row)">{{ factsOf(row) }}</p>
            </div>
            <span class="number">{{ bytes(row.bytes) }}</span>
            <select
              :value="plan.overrideOf(row.path) ?? ''"
              :aria-label="`Mode for ${shown(row.path)}`"
              @change="override(row.path, $event)"
            >
              <option value="">As the rest ({{ plan.choices.coding.modeByKind[kind] }})</option>
              <option v-for="mode in MODES_OF_KIND[kind]" :key="mode">{{ mode }}</option>
            </select>
          </template>
        </li>
      </ul>
    </div>
  </ModalDialog>
</template>

<style scoped>
.scroller {
  height: 55vh;
  overflow: auto;
  overflow-anchor: none;
  border: 1px solid var(--line);
  border-radius: 6px;
}

li {
  gap: 14px;
  padding: 0 10px;
  border-bottom: 1px solid var(--line);
}
</style>
