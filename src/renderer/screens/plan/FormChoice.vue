<!-- One file, or a set of parts of some size. -->
<script setup lang="ts">
import { ref, watch } from 'vue';
import { LEAST_PART_SIZE } from '../../../contract/sets.js';
import SegmentedChoice from '../../components/SegmentedChoice.vue';
import { bytes } from '../../lib/format.js';
import { PART_SIZES } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';

const UNITS = { MB: 1e6, GB: 1e9, TB: 1e12 };

const plan = usePlan();
const { choices } = plan;
const preset = ref(PART_SIZES.find(({ size }) => size === choices.partSize)?.size ?? null);
const unit = ref(
  Object.values(UNITS).findLast((one) => one <= (choices.partSize ?? 0)) ?? UNITS.MB,
);
const amount = ref<number | ''>(choices.partSize === null ? '' : choices.partSize / unit.value);

watch([preset, amount, unit], () => {
  const size = preset.value ?? Math.round(Number(amount.value) * unit.value);
  choices.partSize = Number.isSafeInteger(size) && size >= LEAST_PART_SIZE ? size : null;
});
</script>

<template>
  <SegmentedChoice
    class="forms"
    label="Form"
    :choices="['One file', 'A set of parts']"
    :model-value="Number(choices.asSet)"
    @update:model-value="plan.setForm($event === 1)"
  />
  <div v-if="choices.asSet" class="pairs">
    <label for="part-size">Part size</label>
    <select id="part-size" v-model="preset">
      <option v-for="{ size, use } in PART_SIZES" :key="size" :value="size">
        {{ bytes(size) }}{{ use && `, ${use}` }}
      </option>
      <option :value="null">Another size</option>
    </select>
    <div v-if="preset === null" class="row below">
      <input
        v-model.lazy="amount"
        class="grow"
        type="number"
        min="0"
        step="any"
        aria-label="Size of a part"
      />
      <select v-model="unit" aria-label="Unit">
        <option v-for="(size, name) in UNITS" :key="name" :value="size">{{ name }}</option>
      </select>
    </div>
    <p v-if="choices.partSize === null" class="small bad below" role="alert">
      Give a size of {{ LEAST_PART_SIZE / UNITS.MB }} MB or more.
    </p>
    <p class="small muted about">
      A folder of archives, none larger than this, for tape and object stores.
    </p>
  </div>
</template>

<style scoped>
.forms :deep(button) {
  flex: 1;
}

.below {
  grid-column: 2;
}

.about {
  grid-column: 1 / -1;
}
</style>
