<script setup lang="ts">
import { computed, watch } from 'vue';
import type { Comparison, InspectedFile } from '../../../contract/inspect.js';
import type { FileRef } from '../../../contract/requests.js';
import { count, nameOf, plural } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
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

const props = defineProps<{ file: FileRef; described: InspectedFile; jump: Comparison | null }>();

/** In a series, the first difference may lie in another file than the one that was opened. */
const member = computed(() => props.jump?.firstByte?.path ?? props.file.path);
const total = computed(() => {
  const { bytes, originalBytes } = props.described;
  return Math.max(bytes, originalBytes ?? 0, (props.jump?.firstByte?.offset ?? -1) + 1);
});
const page = useTextPage(HEX, () => total.value);
const loaded = useQuery('bytes', () => ({
  ...props.file,
  member: member.value,
  offset: page.offset,
  length: page.length,
}));

watch(
  () => props.jump,
  (jump) => jump?.firstByte && page.show(jump.firstByte.offset),
  { immediate: true },
);
</script>

<template>
  <div class="row">
    <p v-if="total === 0" class="grow">This file is empty.</p>
    <p v-else class="grow clipped">The bytes of {{ nameOf(member) }}, with offsets in decimal</p>
    <GoToField label="Go to byte" :min="0" :max="total" @go="page.show" />
  </div>
  <TextPanes
    label="Bytes"
    :loaded="loaded"
    :notation="HEX"
    :page="page"
    @move="page.offset = $event"
    @resize="page.size = $event"
  />
  <PositionBar
    v-model="page.offset"
    unit="page"
    label="Offset"
    :text="`Offset ${count(page.offset)} of ${plural(total, 'byte')}`"
    :max="page.lastOffset"
    :stride="page.length"
    :grain="page.perLine"
  />
</template>
