<script setup lang="ts">
import { computed } from 'vue';
import type { VoxelAxis, VoxelValues } from '../../../contract/inspect.js';
import { count, shown } from '../../lib/format.js';
import type { Query } from '../../lib/query.js';
import { valueOn, withUnit, type Side } from './sides.js';

const props = defineProps<{
  side: Side;
  voxel: Record<VoxelAxis, number> | null;
  showsSlice: boolean;
  values: Query<VoxelValues>;
}>();

const text = computed(() => {
  if (!props.values.value) return '';
  const { restored, original, unit, originalUnit } = props.values.value;
  const parts = restored.map((value, at) => valueOn(props.side, original?.[at] ?? null, value));
  return withUnit(
    parts.filter(Boolean).join(', '),
    shown(props.side === 'original' ? originalUnit : unit),
  );
});
</script>

<template>
  <p class="row figures" :data-busy="values.pending || undefined">
    <template v-if="voxel">
      <span class="grow muted clipped">
        x {{ voxel.x }}, y {{ voxel.y
        }}{{ showsSlice ? `, stored slice ${count(voxel.slice + 1)}` : '' }}
      </span>
      <strong class="number clipped" :title="text" data-value>{{ text }}</strong>
    </template>
    <span v-else class="small muted clipped"
      >Point at a voxel to read it, or click to mark it.</span
    >
  </p>
</template>

<style scoped>
p {
  height: 30px;
  padding: 0 10px;
}
</style>
