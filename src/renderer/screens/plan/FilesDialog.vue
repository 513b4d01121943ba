<!-- Every file of one kind, or every headerless file, with the choices that can be made for it alone. -->
<script setup lang="ts">
import { computed, ref, shallowRef, useTemplateRef } from 'vue';
import { factsOf, type PlannedFile } from '../../../contract/plan.js';
import type { DataKind, Mode } from '../../../contract/vocabulary.js';
import ModalDialog from '../../components/ModalDialog.vue';
import PathText from '../../components/PathText.vue';
import { ask, request } from '../../lib/bridge.js';
import { bytes, nameOf, plural, shown } from '../../lib/format.js';
import { usePagedRows } from '../../lib/paged-rows.js';
import { KINDS } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';
import LayoutDialog from './LayoutDialog.vue';

const ROW_HEIGHT = 44;

const props = defineProps<{ kind: DataKind | 'headerless' }>();
defineEmits<{ close: [] }>();
const plan = usePlan();
const search = ref('');
const editing = shallowRef<PlannedFile | null>(null);
const saved = ref('');

const title = props.kind === 'headerless' ? 'Files without a header' : KINDS[props.kind].many;
const selection = computed(() => ({ ...plan.scanned, kind: props.kind, search: search.value }));

const files = usePagedRows({
  scroller: useTemplateRef('scroller'),
  rowHeight: ROW_HEIGHT,
  headerHeight: 0,
  key: () => selection.value,
  fetch: (offset) => request('plannedFiles', { ...selection.value, offset }),
});

function override({ path, kind }: PlannedFile, event: Event): void {
  const { value } = event.target as HTMLSelectElement;
  plan.override(path, kind, value === '' ? undefined : (value as Mode));
}

async function save(): Promise<void> {
  const output = await ask('chooseListFile', { label: title });
  if (!output) return;
  const outcome = await request('savePlanned', { ...selection.value, output });
  saved.value = outcome.ok ? `Saved as ${nameOf(output)}.` : outcome.failure.message;
}
</script>

<template>
  <ModalDialog :title="title" wide @close="$emit('close')">
    <div class="row">
      <input
        v-model="search"
        class="grow"
        type="search"
        placeholder="Search paths"
        aria-label="Search paths"
      />
      <span class="muted figures">{{ plural(files.total ?? 0, 'file') }}</span>
      <button type="button" @click="save">Save list…</button>
    </div>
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
              <p class="small muted clipped" :title="shown(factsOf(row))">
                {{ shown(factsOf(row)) }}
              </p>
            </div>
            <button
              v-if="row.group"
              type="button"
              class="compact"
              :aria-label="`Layout of ${shown(row.path)}`"
              @click="editing = row"
            >
              Layout…
            </button>
            <span class="number size">{{ bytes(row.bytes) }}</span>
            <select
              :value="plan.overrideOf(row.path) ?? ''"
              :aria-label="`Mode for ${shown(row.path)}`"
              @change="override(row, $event)"
            >
              <option value="">As the rest ({{ plan.choices.coding.modeByKind[row.kind] }})</option>
              <option v-for="mode in plan.modesOf(row.kind)" :key="mode">{{ mode }}</option>
            </select>
          </template>
        </li>
      </ul>
    </div>
    <p v-if="saved" class="small muted wrapped" role="status">{{ saved }}</p>
  </ModalDialog>
  <LayoutDialog
    v-if="editing?.group"
    :path="editing.path"
    :layout="editing.layout"
    :group="editing.group"
    alone
    @close="editing = null"
  />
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

.size {
  width: 60px;
}
</style>
