<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import { MOST_SOUGHT_BASES } from '../../../contract/inspect.js';
import BusyNote from '../../components/BusyNote.vue';
import { request } from '../../lib/bridge.js';
import { count, shown } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useContext, usePlace } from './context.js';
import GoToField from './GoToField.vue';
import PickList from './PickList.vue';
import PositionBar from './PositionBar.vue';
import SharingStrip from './SharingStrip.vue';
import { baseHue, type Notation } from './text-lines.js';
import { useTextPage } from './text-page.js';
import TextPanes from './TextPanes.vue';

const GROUP = 10;
const ONLY_IN = { original: 'only in the original', restored: 'only in the archive' };

const BASES: Notation<string> = {
  perLine: (characters) => GROUP * Math.max(1, Math.floor((characters + 1) / (GROUP + 1))),
  columns: [
    {
      width: 1,
      write: String,
      after: (place) => ((place + 1) % GROUP === 0 ? ' ' : ''),
      colour: (base) => (props.isProtein ? '' : baseHue(base)),
    },
  ],
  label: (offset) => count(offset + 1),
};

const props = defineProps<{ problem: string | null; isProtein: boolean }>();
const { file, kept } = useContext();
const record = kept('record', 0);
const search = kept('recordSearch', '');
const total = ref(Infinity);
const page = useTextPage('bases', BASES, () => total.value);
const loaded = useQuery('bases', () => ({
  ...file(),
  record: record.value,
  offset: page.offset,
  length: page.length,
}));
const row = computed(() => loaded.value?.record);
const isCurrent = computed(() => row.value?.number === record.value);
watch([row, record], () => (total.value = isCurrent.value ? (row.value?.length ?? 0) : Infinity));

const position = computed(() => {
  const length = row.value?.length ?? 0;
  const shownAt = (place: number): string => count(Math.min(length, place));
  return `${shownAt(page.offset + 1)} to ${shownAt(page.offset + page.length)} of ${count(length)}`;
});
const absence = computed(() =>
  row.value?.onlyIn === 'restored' ? 'The original has no such record.' : props.problem,
);

function select(number: number): void {
  record.value = number;
  page.restart();
}

// The original may have lost the record that only it had.
watch(row, (now) => now && !loaded.pending && !isCurrent.value && select(now.number));

function mark(number: number, start: number, length?: number): void {
  record.value = number;
  page.mark(start, length);
}

usePlace(
  'genome',
  () => ({
    place: { kind: 'genome', record: record.value, position: page.here.offset },
    isMarked: page.here.isMarked,
  }),
  (place) => mark(place.record, place.position),
);

async function goToRegion(text: string): Promise<string | undefined> {
  const found = await request('findRegion', { ...file(), text, record: record.value });
  if (!found.ok) return found.failure.message;
  const { start, end } = found.value;
  // A position alone reaches to the record's end, but means one base here.
  const hasEnd = /-[^:-]*\d[^:-]*$/.test(text) && /:|^[\d,.]/.test(text);
  mark(found.value.record, start, hasEnd ? end - start : 1);
}

const isSearching = ref(false);
async function findBases(text: string): Promise<string | undefined> {
  const bases = text.replace(/\s/g, '');
  if (bases.length > MOST_SOUGHT_BASES) return `Give at most ${count(MOST_SOUGHT_BASES)} bases.`;
  if (isSearching.value) return undefined;
  const position = page.here.offset + Number(page.here.isMarked);
  isSearching.value = true;
  const found = await request('findBases', {
    ...file(),
    bases,
    from: { kind: 'genome', record: record.value, position },
  });
  isSearching.value = false;
  if (!found.ok) return found.failure.message;
  if (!found.value) return 'No record of the archive’s copy has that on its stored strand.';
  mark(found.value.record, found.value.position, bases.length);
}
</script>

<template>
  <div class="overview">
    <PickList
      v-slot="{ row }"
      v-model:search="search"
      noun="record"
      :version="file()"
      :fetch="(offset) => request('records', { ...file(), search, offset })"
      :selected="record"
      @select="select"
    >
      <span class="number muted">{{ count(row.number + 1) }}</span>
      <span class="grow clipped" :title="shown(row.header)">{{ shown(row.name) }}</span>
      <span v-if="row.onlyIn" class="bad clipped">{{ ONLY_IN[row.onlyIn] }}</span>
      <span class="number muted">{{ count(row.length) }}</span>
    </PickList>
    <section class="card stack" aria-label="This record">
      <div class="row">
        <h2 class="grow clipped" :title="shown(row?.header ?? '')">
          {{ shown(row?.header ?? '') }}
        </h2>
        <BusyNote v-if="isSearching">Searching…</BusyNote>
        <GoToField
          class="bases"
          label="Find bases"
          example="such as ACGT"
          repeats
          :go="findBases"
        />
        <GoToField class="region" label="Go to" example="name:1,500" :go="goToRegion" />
      </div>
      <SharingStrip
        v-if="row?.onlyIn !== 'original'"
        :file="isCurrent ? file() : null"
        :record="record"
        :total="row?.length ?? 0"
        :page="page"
        @go="page.show"
      />
    </section>
  </div>
  <TextPanes
    label="Bases"
    :loaded="loaded"
    :problem="absence"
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

section[aria-label='This record'] {
  gap: 6px;
  padding-block: 8px;
}

.bases {
  --field-width: 120px;
}

.region {
  --field-width: 170px;
}
</style>
