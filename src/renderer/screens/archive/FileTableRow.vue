<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import type { TableRow } from '../../../contract/archive.js';
import CheckMark from '../../components/CheckMark.vue';
import PathText from '../../components/PathText.vue';
import { bytes, duration, ratio, shown } from '../../lib/format.js';
import { asideOf, hasFigures, iconOf, kindOf, statusLabelOf, titleOf } from './row-words.js';

defineProps<{ row: TableRow | undefined; flat: boolean }>();
defineEmits<{ fold: [open: boolean] }>();
</script>

<template>
  <div
    role="row"
    :data-type="row?.type"
    :aria-level="row && !flat ? row.above.length + 1 : 1"
    :aria-expanded="row?.open ?? undefined"
  >
    <div v-if="!row" role="gridcell" class="muted">…</div>
    <template v-else>
      <div
        role="gridcell"
        class="row name"
        :class="{ muted: row.type === 'omitted', nested: !flat }"
        :style="{ '--depth': row.above.length }"
      >
        <span
          v-if="row.open !== null"
          class="twisty muted"
          @click.stop="$emit('fold', !row.open)"
          @dblclick.stop
        >
          <component :is="row.open ? ChevronDown : ChevronRight" :size="15" />
        </span>
        <component :is="iconOf(row)" class="muted" :size="14" :stroke-width="1.7" />
        <PathText v-if="flat" :path="row.path" data-name />
        <span v-else class="clipped" :title="shown(row.path)" data-name>{{ titleOf(row) }}</span>
        <span v-if="row.contents" class="small muted clipped aside">{{ asideOf(row) }}</span>
      </div>
      <div role="gridcell" :title="row.format">{{ kindOf(row) }}</div>
      <div role="gridcell">{{ row.mode }}</div>
      <div role="gridcell" class="number">
        {{ hasFigures(row) ? bytes(row.originalBytes) : '' }}
      </div>
      <div role="gridcell" class="number">{{ hasFigures(row) ? bytes(row.frameBytes) : '' }}</div>
      <div role="gridcell" class="number">{{ ratio(row.originalBytes, row.frameBytes) }}</div>
      <div role="gridcell" class="number muted">{{ duration(row.encodeMs) }}</div>
      <div role="gridcell" class="number muted">{{ duration(row.recoveryMs) }}</div>
      <div role="gridcell" class="muted">
        <CheckMark v-if="row.status" :check="row.status" :label="statusLabelOf(row)" />
        <template v-else>{{ statusLabelOf(row) }}</template>
      </div>
    </template>
  </div>
</template>

<style scoped>
[role='row']:hover {
  background: var(--sunken);
}

[role='row'][aria-selected='true'] {
  background: var(--accent-soft);
}

[role='gridcell'] {
  min-width: 0;
  padding: 0 8px;
}

.name {
  gap: 6px;
}

.name.nested {
  padding-left: min(24px + var(--depth) * 16px, 60%);
}

.twisty {
  display: flex;
  margin: 0 -6px 0 -23px;
  padding: 5px 4px;
  cursor: pointer;
}

[data-type='folder'] [data-name] {
  font-weight: 500;
}

.aside {
  flex: 1;
}
</style>
