<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import type { TableRow } from '../../../contract/archive.js';
import CheckMark from '../../components/CheckMark.vue';
import PathText from '../../components/PathText.vue';
import { bytes, count, duration, folderOf, ratio } from '../../lib/format.js';
import { KINDS } from '../../lib/words.js';

defineProps<{ row: TableRow | undefined }>();
defineEmits<{ expand: [expanded: boolean] }>();
</script>

<template>
  <div role="row" :aria-level="row?.inGroup ? 2 : 1" :aria-expanded="row?.group?.expanded">
    <div v-if="!row" role="gridcell" class="muted">…</div>
    <template v-else>
      <div v-if="row.group" role="gridcell" class="row series">
        <span class="twisty" @click.stop="$emit('expand', !row.group.expanded)" @dblclick.stop>
          <component :is="row.group.expanded ? ChevronDown : ChevronRight" :size="15" />
        </span>
        <PathText :path="folderOf(row.path)" />
        <span class="badge">series of {{ count(row.group.files) }}</span>
      </div>
      <div v-else role="gridcell" :class="{ member: row.inGroup }">
        <PathText :path="row.path" :name-only="row.inGroup" />
      </div>
      <div role="gridcell" :title="row.format">
        {{ row.type === 'link' ? 'Link' : KINDS[row.kind].one }}
      </div>
      <div role="gridcell">{{ row.mode }}</div>
      <div role="gridcell" class="number">{{ bytes(row.originalBytes) }}</div>
      <div role="gridcell" class="number">{{ bytes(row.frameBytes) }}</div>
      <div role="gridcell" class="number">{{ ratio(row.originalBytes, row.frameBytes) }}</div>
      <div role="gridcell" class="number muted">{{ duration(row.encodeMs) }}</div>
      <div role="gridcell" class="number muted">{{ duration(row.recoveryMs) }}</div>
      <!-- A tick would seem to vouch for the data that the link points to. -->
      <div v-if="row.type === 'link'" role="gridcell" class="muted">Link only</div>
      <div v-else role="gridcell"><CheckMark :check="row.check" /></div>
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

.series {
  gap: 0;
}

.twisty {
  display: flex;
  margin-left: -8px;
  padding: 5px 3px 5px 5px;
  cursor: pointer;
}

.member {
  padding-left: 32px;
}

.badge {
  flex: none;
  margin-left: 8px;
  padding: 0 7px;
  border: 1px solid var(--line);
  border-radius: 9px;
  color: var(--muted);
  font-size: 11px;
}
</style>
