<script setup lang="ts">
import { computed } from 'vue';
import { PAGE_ROWS, type Page } from '../../../contract/paging.js';
import type { Outcome } from '../../../contract/replies.js';
import type { EventList, RecordingEvent } from '../../../contract/inspect.js';
import { count, precisely, shown } from '../../lib/format.js';
import PickList from './PickList.vue';
import { useContext } from './context.js';

const props = defineProps<{ list: EventList; label: (time: number) => string }>();
const emit = defineEmits<{ go: [time: number] }>();
const { kept } = useContext();
const search = kept('eventSearch', '');
const selected = kept<number | null>('event', null);

const found = computed(() =>
  props.list.events
    .map((event, number) => ({ ...event, number }))
    .filter(({ text }) => text.toLowerCase().includes(search.value.trim().toLowerCase())),
);

async function fetch(offset: number): Promise<Outcome<Page<RecordingEvent & { number: number }>>> {
  return {
    ok: true,
    value: { total: found.value.length, rows: found.value.slice(offset, offset + PAGE_ROWS) },
  };
}

function select(number: number): void {
  selected.value = number;
  emit('go', props.list.events[number]?.time ?? 0);
}
</script>

<template>
  <PickList
    v-model:search="search"
    class="events"
    noun="event"
    :version="list.events.length"
    :fetch="fetch"
    :selected="selected"
    @select="select"
  >
    <template #default="{ row }">
      <span class="number muted time">{{ label(row.time) }}</span>
      <span class="grow clipped" :title="shown(row.text)">{{ shown(row.text) }}</span>
      <span v-if="row.duration > 0" class="number muted" title="Its duration"
        >+{{ precisely(row.duration) }}</span
      >
    </template>
    <template #foot>
      <p v-if="!list.isWhole" class="small warn foot">
        Only the first {{ count(list.events.length) }} are listed.
      </p>
    </template>
  </PickList>
</template>

<style scoped>
.events {
  flex: none;
  width: 240px;
}

.time {
  min-width: 56px;
}

.foot {
  padding: 4px 10px;
}
</style>
