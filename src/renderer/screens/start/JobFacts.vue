<!-- All that resuming a job would read, write and choose. -->
<script setup lang="ts">
import { computed } from 'vue';
import type { Resumable } from '../../../contract/plan.js';
import NameList from '../../components/NameList.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { bytes, shown } from '../../lib/format.js';
import { recordedChoices } from './recorded-choices.js';

const props = defineProps<{ job: Resumable }>();
const pageOf = (rows: string[]): { total: number; rows: string[] } => ({
  total: rows.length,
  rows,
});
const sources = computed(() => pageOf(props.job.sources));
const gone = computed(() => pageOf(props.job.goneSources));
</script>

<template>
  <NameList :names="sources" :label="sources.total === 1 ? 'source' : 'sources'" />
  <dl class="pairs">
    <dt>{{ job.command === 'add' ? 'Adds to' : 'Saves as' }}</dt>
    <dd class="wrapped">{{ shown(job.archive) }}</dd>
    <dt>Saved so far</dt>
    <dd>{{ job.savedBytes > 0 ? bytes(job.savedBytes) : 'Nothing' }}</dd>
    <template v-for="[label, value] in recordedChoices(job)" :key="label">
      <dt>{{ label }}</dt>
      <dd class="wrapped">{{ value }}</dd>
    </template>
  </dl>
  <NoticeBox
    v-if="gone.total > 0 && !job.isShared"
    :notice="{
      tone: 'bad',
      title: 'It cannot be resumed until its sources are back.',
      text: `Not found: ${shown(gone.rows[0] ?? '')}${gone.total > 1 ? ' and others' : ''}`,
    }"
  />
  <NoticeBox
    v-if="job.replaces"
    :notice="{
      tone: 'warn',
      title: `A ${job.options.partSize ? 'set' : 'file'} of this name exists.`,
      text: 'This job replaces it for good, unless it has been written since the job began.',
    }"
  />
</template>

<style scoped>
dl {
  align-items: baseline;
}
</style>
