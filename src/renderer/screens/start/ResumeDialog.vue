<script setup lang="ts">
import type { Resumable } from '../../../contract/plan.js';
import ModalDialog from '../../components/ModalDialog.vue';
import { nameOf } from '../../lib/format.js';
import { useUnfinished } from '../../stores/unfinished.js';
import JobFacts from './JobFacts.vue';

defineProps<{ job: Resumable }>();
const unfinished = useUnfinished();
</script>

<template>
  <ModalDialog
    :title="`Resume ${job.command === 'add' ? 'adding to' : 'packing'} ${nameOf(job.archive)}?`"
    confirm="Resume"
    :blocked="job.goneSources.length > 0"
    @confirm="unfinished.resume(job)"
  >
    <p>It goes on with the sources and choices that it had. What it saved is checked again.</p>
    <JobFacts :job="job" />
  </ModalDialog>
</template>
