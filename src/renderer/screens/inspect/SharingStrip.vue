<script setup lang="ts">
import { computed, ref } from 'vue';
import type { FileRef } from '../../../contract/requests.js';
import { percent } from '../../lib/format.js';
import { usePalette } from '../../lib/palette.js';
import { useQuery } from '../../lib/query.js';
import type { Painter } from './geometry.js';
import PaintedCanvas from './PaintedCanvas.vue';
import type { TextPage } from './text-page.js';

const BINS = 1000;
const LEAST_MARKER_WIDTH = 3;

const props = defineProps<{
  file: FileRef | null;
  record: number;
  total: number;
  page: TextPage;
}>();
const emit = defineEmits<{ go: [position: number] }>();
const palette = usePalette();
const stripWidth = ref(1);

const loaded = useQuery('newShares', () => {
  const { file, record, total } = props;
  return file && total > 0
    ? { ...file, record, offset: 0, length: total, bins: Math.min(BINS, total) }
    : null;
});
const shares = computed(() => (props.total > 0 && loaded.value) || new Float32Array());
const known = computed(() => shares.value.filter(Number.isFinite));
const newBins = computed(() => known.value.reduce((sum, share) => sum + share, 0));

const paint: Painter = (context, { width, height }) => {
  const { edge, accent, sunken, text } = palette.value;
  const edgeOf = (bin: number): number => Math.round((bin * width) / shares.value.length);
  context.fillStyle = sunken;
  context.fillRect(0, 0, width, height);
  shares.value.forEach((share, bin) => {
    if (Number.isNaN(share)) return;
    const [left, binWidth] = [edgeOf(bin), edgeOf(bin + 1) - edgeOf(bin)];
    context.fillStyle = edge;
    context.fillRect(left, 0, binWidth, height);
    context.fillStyle = accent;
    context.fillRect(left, height, binWidth, -Math.ceil(share * height));
  });
  const scale = width / props.total;
  const markerWidth = Math.min(width - 2, Math.max(LEAST_MARKER_WIDTH, props.page.length * scale));
  context.strokeStyle = text;
  context.lineWidth = 2;
  context.strokeRect(
    Math.min(props.page.offset * scale + 1, width - markerWidth - 1),
    1,
    markerWidth,
    height - 2,
  );
};
</script>

<template>
  <PaintedCanvas
    label="Which parts of the record are new, and which are shared"
    :data-busy="loaded.pending || undefined"
    :paint="paint"
    @resize="stripWidth = $event.width"
    @click="emit('go', Math.floor(($event.offsetX / stripWidth) * total))"
  />
  <p v-if="loaded.failure" class="small bad clipped">{{ loaded.failure.message }}</p>
  <p v-else-if="known.length > 0" class="row small">
    <span class="swatch new" /> New: {{ percent(newBins, known.length) }}
    <span class="swatch" /> Shared with sequence stored earlier:
    {{ percent(known.length - newBins, known.length) }}
  </p>
  <p v-else class="small muted">
    {{
      loaded.pending
        ? 'Finding what is shared…'
        : 'What is shared is known only in the grammar mode.'
    }}
  </p>
</template>

<style scoped>
.swatch {
  width: 10px;
  height: 10px;
  margin-left: 8px;
  border-radius: 2px;
  background: var(--edge);
}

.new {
  margin-left: 0;
  background: var(--accent);
}
</style>
