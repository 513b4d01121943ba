<script setup lang="ts">
import { computed, ref } from 'vue';
import type { SequenceRead } from '../../../contract/inspect.js';
import { count, plural, shown } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useContext } from './context.js';
import PaneGroup from './PaneGroup.vue';
import PositionBar from './PositionBar.vue';
import type { Side } from './sides.js';
import StepButtons from './StepButtons.vue';
import { baseHue, lineOf, type Column, type Run } from './text-lines.js';
import { useTextPage } from './text-page.js';
import TextLines from './TextLines.vue';
import TextMargin from './TextMargin.vue';

/** A name, bases, qualities and a blank line. */
const LINES_PER_READ = 4;
const PLAIN: Column<string> = { width: 1, write: String, after: () => '' };
const FIELDS: [keyof SequenceRead, Column<string>][] = [
  ['name', { ...PLAIN, colour: () => 'muted' }],
  ['bases', { ...PLAIN, colour: baseHue }],
  ['qualities', PLAIN],
];

defineProps<{ problem: string | null }>();
const { file, kept } = useContext();

const grid = useTextPage('reads', { perLine: (width) => Math.max(1, Math.floor(width)) }, () => 0);
const perPage = computed(() =>
  Math.max(1, Math.floor((grid.length / grid.perLine + 1) / LINES_PER_READ)),
);
/** Reads have no index, so a page is so many reads on from a byte. */
const place = kept('reads place', { offset: 0, step: 0 });
const from = ref(0);
const loaded = useQuery('reads', () => ({
  ...file(),
  ...place.value,
  count: perPage.value,
  from: from.value,
  length: grid.perLine,
}));
const start = computed({
  get: () => loaded.value?.start ?? 0,
  set: (offset) => (place.value = { offset, step: 0 }),
});
const total = computed(() => loaded.value?.bytes ?? 0);
const longest = computed(() => Math.max(0, ...(loaded.value?.rows ?? []).map((row) => row.length)));

const turn = (step: number): unknown => (place.value = { offset: start.value, step });
function shift(pages: number): void {
  const next = from.value + pages * grid.perLine;
  if (pages < 0 || next < longest.value) from.value = Math.max(0, next);
}
const keys = {
  ArrowUp: () => turn(-1),
  ArrowDown: () => turn(1),
  PageUp: () => turn(-perPage.value),
  PageDown: () => turn(perPage.value),
  ArrowLeft: () => shift(-1),
  ArrowRight: () => shift(1),
  Home: () => (start.value = 0),
  End: () => (start.value = total.value),
};

function linesOf(side: Side): Run[][] {
  const { rows = [], restored = [], original = null } = loaded.value ?? {};
  return rows.flatMap((_, row) => [
    ...FIELDS.map(([field, column]) => {
      const textIn = (reads: SequenceRead[]): string => {
        const text = reads[row]?.[field] ?? '';
        return field === 'name' ? shown(text) : text;
      };
      const sides = { restored: textIn(restored), original: original && textIn(original) };
      return lineOf(sides, side, 0, grid.perLine, [column], () => false);
    }),
    [{ text: ' ', differs: false, marked: false, hue: '' }],
  ]);
}
const margin = computed(() =>
  (loaded.value?.rows ?? []).flatMap(({ length, differs }) => [
    differs ? 'differs' : ' ',
    plural(length, 'base'),
    'qualities',
    ' ',
  ]),
);
</script>

<template>
  <div class="row">
    <p class="grow muted">
      {{ loaded.value?.rows.length === 0 ? 'No whole read was found here.' : '' }}
    </p>
    <StepButtons
      :label="`From base ${count(from + 1)}`"
      less="Earlier bases"
      more="Later bases"
      @step="shift"
    />
  </div>
  <PaneGroup
    label="Reads. Arrow keys, Page Up and Page Down move."
    :keys="keys"
    :loaded="loaded"
    :has-original="loaded.value ? loaded.value.original !== null : !problem"
    :problem="problem"
    :differs="loaded.value ? loaded.value.rows.some((row) => row.differs) : null"
    @wheel.prevent="turn(Math.sign($event.deltaY))"
  >
    <template #margin><TextMargin :labels="margin" /></template>
    <template #default="{ side }">
      <TextLines
        :lines="linesOf(side)"
        :class="{ muted: side === 'difference' }"
        @resize="side === 'restored' && (grid.size = $event)"
      />
    </template>
  </PaneGroup>
  <PositionBar
    v-model="start"
    unit="page"
    label="Offset"
    :text="`Offset ${count(start)} of ${plural(total, 'byte')}`"
    :max="total"
    :stride="(direction) => turn(direction * perPage)"
    :grain="1"
  />
</template>
