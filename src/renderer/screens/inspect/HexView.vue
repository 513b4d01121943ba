<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { InspectedFile } from '../../../contract/inspect.js';
import { count, nameOf, plural, shown } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useContext, usePlace } from './context.js';
import GoToField from './GoToField.vue';
import PositionBar from './PositionBar.vue';
import type { Notation } from './text-lines.js';
import { useTextPage } from './text-page.js';
import TextPanes from './TextPanes.vue';

/** Two digits, a space, and the byte as a character. */
const CHARACTERS_PER_BYTE = 4;
const LINE_LENGTHS = [32, 16, 8];
const SHORTEST_LINE = 4;

const HEX: Notation<number> = {
  perLine: (characters) =>
    LINE_LENGTHS.find((bytes) => bytes * CHARACTERS_PER_BYTE < characters) ?? SHORTEST_LINE,
  columns: [
    { width: 2, write: (byte) => byte.toString(16).padStart(2, '0'), after: () => ' ' },
    {
      width: 1,
      write: (byte) => String.fromCharCode(byte).replace(/[^ -~]/, '.'),
      after: () => '',
    },
  ],
  label: String,
};

const props = defineProps<{ described: InspectedFile }>();
const { file, kept } = useContext();

/** The opened file, another of its series, or a sidecar. */
const member = kept('member', props.described.path);
const total = ref(Infinity);
const page = useTextPage('bytes', HEX, () => total.value);
const loaded = useQuery('bytes', () => ({
  ...file(),
  member: member.value,
  offset: page.offset,
  length: page.length,
}));
watch(
  () => [loaded.value, member.value] as const,
  ([bytes]) => (total.value = bytes?.member === member.value ? bytes.total : Infinity),
);
const known = computed(() => loaded.value?.total ?? 0);

usePlace(
  'byte',
  () => ({
    place: { kind: 'byte', path: member.value, offset: page.here.offset },
    isMarked: page.here.isMarked,
  }),
  ({ path, offset }) => {
    member.value = path;
    page.mark(offset);
  },
);

function goToByte(text: string): string | undefined {
  const offset = Number(text.replace(/[,\s]/g, ''));
  if (!Number.isInteger(offset) || offset < 0 || offset >= known.value) {
    return `Give an offset from 0 to ${count(Math.max(0, known.value - 1))}, in decimal or as 0x1f.`;
  }
  page.mark(offset);
}
</script>

<template>
  <div class="row">
    <p class="clipped">The bytes of</p>
    <select
      v-if="described.files.length > 1"
      v-model="member"
      aria-label="File"
      @change="page.restart"
    >
      <option v-for="path in described.files" :key="path" :value="path">{{ nameOf(path) }}</option>
    </select>
    <strong v-else class="clipped">{{ nameOf(member) }}</strong>
    <p class="grow clipped muted" :title="shown(described.noView ?? '')">
      <template v-if="loaded.value?.total === 0">This file is empty.</template>
      <template v-else-if="described.noView"
        >There is no other view. {{ shown(described.noView) }}</template
      >
    </p>
    <GoToField label="Go to byte" example="512 or 0x200" :go="goToByte" />
  </div>
  <TextPanes
    label="Bytes"
    :loaded="loaded"
    :problem="loaded.value?.originalProblem ?? null"
    :notation="HEX"
    :page="page"
    @move="page.offset = $event"
    @resize="page.size = $event"
  />
  <PositionBar
    v-model="page.offset"
    unit="page"
    label="Offset"
    :text="`Offset ${count(page.offset)} of ${plural(known, 'byte')}`"
    :max="page.lastOffset"
    :stride="page.length"
    :grain="page.perLine"
  />
</template>
