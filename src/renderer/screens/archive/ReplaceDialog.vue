<!-- Looks at the folder before a restore, and asks only if something is in the way. -->
<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import BusyNote from '../../components/BusyNote.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import NameList from '../../components/NameList.vue';
import { percent, plural, sentence, shown } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useArchiveActions } from '../../stores/archive-actions.js';

const emit = defineEmits<{ close: [] }>();
const actions = useArchiveActions();
const { restoring } = actions;
const preview = useQuery('previewRestore', () => restoring, { slow: true });
const inTheWay = computed(() => preview.value?.replaced.total ?? 0);
const replace = ref(false);

function restore(): void {
  if (restoring) void actions.restore(restoring, replace.value ? preview.value : null);
}

watch(
  () => preview.value,
  (found) => {
    if (found?.replaced.total !== 0) return;
    restore();
    emit('close');
  },
);
</script>

<template>
  <ModalDialog
    :title="inTheWay > 0 ? 'Some files are there with other content' : 'Restore'"
    :confirm="replace ? `Replace ${plural(inTheWay, 'file')}` : 'Restore the rest'"
    :dangerous="replace"
    :blocked="!preview.value"
    wide
    @confirm="restore"
    @close="$emit('close')"
  >
    <template v-if="preview.value">
      <NameList :names="preview.value.replaced" label="in the way" />
      <p class="small muted wrapped">In {{ shown(preview.value.root) }}</p>
      <label class="choice">
        <input v-model="replace" type="radio" name="replace" :value="false" />
        <span>Leave them alone</span>
      </label>
      <label class="choice">
        <input v-model="replace" type="radio" name="replace" :value="true" />
        <span>Replace them with the archive’s</span>
        <span class="small muted">What they hold now is lost.</span>
      </label>
    </template>
    <p v-else-if="preview.failure" class="bad" role="alert">
      {{ sentence(preview.failure.message) }}
    </p>
    <BusyNote v-else>
      Looking at what is already there…
      <template v-if="preview.progress?.totalBytes">
        {{ percent(preview.progress.doneBytes, preview.progress.totalBytes) }}
      </template>
    </BusyNote>
  </ModalDialog>
</template>
