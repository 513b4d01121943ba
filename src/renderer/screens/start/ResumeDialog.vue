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
  <ModalDialog v-if="job.isShared" :title="`${nameOf(job.archive)} has a job for a cluster`">
    <p>
      Its tasks may be running, so the window leaves it alone. On the command line, "coldframe
      finish" or "coldframe discard" ends it.
    </p>
    <p v-if="job.locked" class="muted">It is encrypted.</p>
    <JobFacts v-else :job="job" />
  </ModalDialog>
  <ModalDialog
    v-else
    :title="`Resume ${job.command === 'add' ? 'adding to' : 'packing'} ${nameOf(job.archive)}?`"
    confirm="Resume"
    :blocked="job.goneSources.length > 0"
    @confirm="unfinished.resume(job)"
  >
    <p>It goes on with the sources and choices that it had. What it saved is checked again.</p>
    <JobFacts :job="job" />
  </ModalDialog>
</template>
