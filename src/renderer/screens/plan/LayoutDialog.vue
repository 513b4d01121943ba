<script setup lang="ts">
import { reactive, ref } from 'vue';
import type { LayoutGroup } from '../../../contract/plan.js';
import ModalDialog from '../../components/ModalDialog.vue';
import PathText from '../../components/PathText.vue';
import { count } from '../../lib/format.js';
import { usePlan } from '../../stores/plan.js';
import { fieldsOf, hasByteOrder, layoutOf, NUMBER_FIELDS, SAMPLE_TYPES } from './layout-fields.js';

const props = defineProps<{
  path: string;
  /** The one in use. */
  layout: string | null;
  group: LayoutGroup;
  /** It opens on this file, and not on its whole group. */
  alone?: boolean;
}>();
const emit = defineEmits<{ close: [] }>();
const plan = usePlan();
const fields = reactive(fieldsOf(props.layout));
const forGroup = ref(!props.alone || props.group.files === 1);

function state(layout: string | undefined): void {
  plan.stateLayout(props.group.key, forGroup.value ? null : props.path, layout);
}

function withdraw(): void {
  state(undefined);
  emit('close');
}
</script>

<template>
  <ModalDialog
    title="Sample layout"
    confirm="Use this layout"
    @confirm="state(layoutOf(fields))"
    @close="emit('close')"
  >
    <PathText :path="path" />
    <fieldset v-if="group.files > 1" class="row scope" aria-label="Files to use it for">
      <label class="choice">
        <input v-model="forGroup" type="radio" name="scope" :value="true" />
        <span>All {{ count(group.files) }} files like it</span>
      </label>
      <label class="choice">
        <input v-model="forGroup" type="radio" name="scope" :value="false" />
        <span>This file only</span>
      </label>
    </fieldset>
    <div class="pairs">
      <label for="layout-holds">The file holds</label>
      <select id="layout-holds" v-model="fields.holds">
        <option value="recording">A recording</option>
        <option value="uneven">A recording with mixed rates</option>
        <option value="image">An image, or a stack of slices</option>
      </select>
      <label for="layout-type">Sample type</label>
      <select id="layout-type" v-model="fields.type">
        <option v-for="(words, type) in SAMPLE_TYPES" :key="type" :value="type">{{ words }}</option>
      </select>
      <label for="layout-order">Byte order</label>
      <select id="layout-order" v-model="fields.order" :disabled="!hasByteOrder(fields)">
        <option value="le">Little-endian (usual)</option>
        <option value="be">Big-endian</option>
      </select>
      <template v-if="fields.holds === 'uneven'">
        <label for="layout-runs">Channels × samples in a record</label>
        <input
          id="layout-runs"
          v-model="fields.runs"
          type="text"
          required
          pattern="(\d+x)?\d+(\+(\d+x)?\d+)*"
          placeholder="64x128+3x32+1"
        />
      </template>
      <template v-for="{ name, label, limits } in NUMBER_FIELDS[fields.holds]" :key="name">
        <label :for="`layout-${name}`">{{ label }}</label>
        <input :id="`layout-${name}`" v-model="fields[name]" type="number" v-bind="limits" />
      </template>
    </div>
    <div class="row">
      <p class="grow small muted">A wrong layout costs size, never data.</p>
      <button
        v-if="plan.hasStatedLayout(group.key, forGroup ? null : path)"
        type="button"
        class="compact"
        @click="withdraw"
      >
        Undo my layout
      </button>
    </div>
  </ModalDialog>
</template>

<style scoped>
.pairs {
  gap: 6px var(--gap);
}

.scope {
  gap: 20px;
}
</style>
