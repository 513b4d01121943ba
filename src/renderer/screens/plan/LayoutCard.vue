<script setup lang="ts">
import { Ruler } from '@lucide/vue';
import { computed, ref, shallowRef } from 'vue';
import type { LayoutGroup, PlanSummary } from '../../../contract/plan.js';
import PathText from '../../components/PathText.vue';
import { count, nameOf, plural, shown } from '../../lib/format.js';
import FilesDialog from './FilesDialog.vue';
import LayoutDialog from './LayoutDialog.vue';

const props = defineProps<{ headerless: PlanSummary['headerless'] }>();
const editing = shallowRef<LayoutGroup | null>(null);
const listing = ref(false);

const unlisted = computed(() =>
  props.headerless.groups.reduce((left, { files }) => left - files, props.headerless.files),
);

function stateOf({ layout, isStated, summary, exceptions }: LayoutGroup): string {
  const usual =
    layout === null
      ? 'No layout could be inferred'
      : `${isStated ? 'As you set it' : 'Inferred'}${summary && `: ${summary}`}`;
  return exceptions > 0 ? `${usual} · ${plural(exceptions, 'file')} with another layout` : usual;
}
</script>

<template>
  <section class="card stack" aria-labelledby="headerless">
    <div class="row">
      <Ruler class="muted" :size="17" />
      <h2 id="headerless">Files without a header</h2>
      <span class="grow muted">{{ plural(headerless.files, 'file') }} of those above</span>
      <button class="compact" @click="listing = true">Files…</button>
    </div>
    <p class="muted">If they hold samples, the right layout makes them smaller and viewable.</p>
    <div v-for="group in headerless.groups" :key="group.key" class="row">
      <div class="grow">
        <p class="row">
          <PathText :path="group.example" />
          <span v-if="group.files > 1" class="number muted">
            and {{ count(group.files - 1) }} more
          </span>
        </p>
        <p class="small muted">{{ stateOf(group) }}</p>
        <p v-if="group.problem" class="small bad wrapped" role="alert">
          The layout does not fit {{ nameOf(group.problem.path) }}.
          {{ shown(group.problem.reason) }}
        </p>
      </div>
      <button
        class="compact"
        :aria-label="`Layout of ${shown(group.example)}`"
        @click="editing = group"
      >
        Layout…
      </button>
    </div>
    <p v-if="unlisted > 0" class="small muted">and {{ plural(unlisted, 'other file') }}</p>
    <FilesDialog v-if="listing" kind="headerless" @close="listing = false" />
    <LayoutDialog
      v-if="editing"
      :path="editing.example"
      :layout="editing.layout"
      :group="editing"
      @close="editing = null"
    />
  </section>
</template>
