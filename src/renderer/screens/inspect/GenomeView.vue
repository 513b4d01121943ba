<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { Comparison } from '../../../contract/inspect.js';
import type { FileRef } from '../../../contract/requests.js';
import { count, shown } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import GoToField from './GoToField.vue';
import PositionBar from './PositionBar.vue';
import RecordList from './RecordList.vue';
import SharingStrip from './SharingStrip.vue';
import type { Notation } from './text-lines.js';
import { useTextPage } from './text-page.js';
import TextPanes from './TextPanes.vue';

const GROUP = 10;

const BASES: Notation<string> = {
  perLine: (characters) => GROUP * Math.max(1, Math.floor((characters + 1) / (GROUP + 1))),
  columns: [{ width: 1, write: String, after: (place) => ((place + 1) % GROUP === 0 ? ' ' : '') }],
  label: (offset) => count(offset + 1),
};

const props = defineProps<{ file: FileRef; jump: Comparison | null }>();
const record = ref(0);
const total = ref(0);
const page = useTextPage(BASES, () => total.value);
const loaded = useQuery('bases', () => ({
  ...props.file,
  record: record.value,
  offset: page.offset,
  length: page.length,
}));
watch(
  () => loaded.value,
  (bases) => (total.value = bases?.record.length ?? 0),
);
const isCurrent = computed(() => loaded.value?.number === record.value);
const position = computed(() => {
  const shownAt = (place: number): string => count(Math.min(total.value, place));
  return `${shownAt(page.offset + 1)} to ${shownAt(page.offset + page.length)} of ${count(total.value)}`;
});

function select(number: number, position = 0): void {
  record.value = number;
  page.show(position);
}

watch(
  () => props.jump,
  (jump) =>
    jump?.firstSample?.kind === 'genome' &&
    select(jump.firstSample.record, jump.firstSample.position),
  { immediate: true },
);
</script>

<template>
  <div class="overview">
    <RecordList :file="file" :selected="record" @select="select" />
    <section class="card stack" aria-label="This record">
      <div class="row">
        <h2 class="grow clipped" :title="shown(loaded.value?.record.header ?? '')">
          {{ shown(loaded.value?.record.header ?? '') }}
        </h2>
        <GoToField label="Go to base" :min="1" :max="total" @go="page.show($event - 1)" />
      </div>
      <SharingStrip
        :file="isCurrent ? file : null"
        :record="record"
        :total="total"
        :page="page"
        @go="page.show"
      />
    </section>
  </div>
  <TextPanes
    label="Bases"
    :loaded="loaded"
    :notation="BASES"
    :page="page"
    @move="page.offset = $event"
    @resize="page.size = $event"
  />
  <PositionBar
    v-model="page.offset"
    unit="page"
    label="Position"
    :text="position"
    :max="page.lastOffset"
    :stride="page.length"
    :grain="page.perLine"
  />
</template>

<style scoped>
.overview {
  display: grid;
  grid-template: clamp(128px, 17vh, 180px) / minmax(280px, 1fr) minmax(0, 2.4fr);
  gap: inherit;
}

section {
  gap: 6px;
  padding-block: 8px;
}
</style>
