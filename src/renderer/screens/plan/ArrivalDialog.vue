<!-- Something was dropped on a plan, which is not given up unasked. -->
<script setup lang="ts">
import { ref } from 'vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { nameOf, plural } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import { type Arrival, usePlan } from '../../stores/plan.js';

defineProps<{ arrival: Arrival }>();
const archive = useArchive();
const plan = usePlan();
const joins = ref(true);

function subjectOf([first = '', ...others]: string[]): string {
  return others.length > 0 ? `these ${plural(others.length + 1, 'source')}` : nameOf(first);
}
</script>

<template>
  <ModalDialog
    v-if="arrival.type === 'open-sources'"
    :title="`What should be done with ${subjectOf(arrival.sources)}?`"
    confirm="Continue"
    @confirm="joins ? plan.addSources(arrival.sources) : plan.begin(arrival.sources)"
  >
    <label class="choice">
      <input v-model="joins" type="radio" name="arrival" :value="true" />
      <span>Add to this plan</span>
    </label>
    <label class="choice">
      <input v-model="joins" type="radio" name="arrival" :value="false" />
      <span>Start a new plan</span>
      <span class="small muted">The sources and choices of this one are dropped.</span>
    </label>
  </ModalDialog>
  <ModalDialog
    v-else
    :title="`Open ${nameOf(arrival.archive)}?`"
    confirm="Open"
    @confirm="archive.open(arrival.archive)"
  >
    <p>The sources and choices of this plan are dropped.</p>
  </ModalDialog>
</template>
