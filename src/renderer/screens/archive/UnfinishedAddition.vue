<!-- The parts of such a job lie in the set's folder, and its index does not list them. -->
<script setup lang="ts">
import { computed } from 'vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { useQuery } from '../../lib/query.js';
import type { Notice } from '../../stores/shell.js';
import { useUnfinished } from '../../stores/unfinished.js';

const props = defineProps<{ path: string }>();
const unfinished = useUnfinished();
const found = useQuery('unfinished', () => ({ paths: [props.path] }));

const notice = computed((): Notice | undefined => {
  const job = found.value?.find(({ command }) => command === 'add');
  return (
    job && {
      tone: 'muted',
      title: `An addition ${job.isShared ? 'on a cluster ' : ''}has not finished.`,
      text: 'Its files are not in the set yet, so keep their originals.',
      action: { label: job.isShared ? 'Show…' : 'Resume…', run: () => unfinished.offer(job.path) },
    }
  );
});
</script>

<template>
  <NoticeBox v-if="notice" :notice="notice" />
</template>
