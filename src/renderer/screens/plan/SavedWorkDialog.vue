<!-- The plan would discard the work of an unfinished job. Only a job of the same sources can go on. -->
<script setup lang="ts">
import { computed, ref } from 'vue';
import type { SavedWork } from '../../../contract/plan.js';
import ModalDialog from '../../components/ModalDialog.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { bytes } from '../../lib/format.js';
import { usePlan } from '../../stores/plan.js';
import type { Notice } from '../../stores/shell.js';
import JobFacts from '../start/JobFacts.vue';

const ONLY_COPY: Notice = {
  tone: 'bad',
  title: 'Its parts may hold the only copy of some files.',
  text: 'The job may have been finished, or its sources have changed or gone. Discarding deletes those parts. Rebuild Index… takes in a job that has written them all.',
};

const props = defineProps<{ saved: SavedWork }>();
defineEmits<{ discard: []; unlock: [] }>();
const plan = usePlan();
const resumes = ref(true);
const resumable = computed(() => (props.saved.isOfSources ? props.saved.job : null));
const losesEncryption = computed(
  () => resumes.value && plan.choices.encrypt && !resumable.value?.options.encrypt,
);
</script>

<template>
  <ModalDialog
    v-if="resumable"
    title="These sources have an unfinished job"
    confirm="Continue"
    @confirm="resumes ? plan.resume(resumable) : $emit('discard')"
  >
    <label class="choice">
      <input v-model="resumes" type="radio" name="saved-work" :value="true" />
      <span>Resume it</span>
      <span class="small muted">It keeps its own choices, below, and not those of this plan.</span>
    </label>
    <label class="choice">
      <input v-model="resumes" type="radio" name="saved-work" :value="false" />
      <span>Start again with this plan</span>
      <span class="small muted">The {{ bytes(saved.bytes) }} that it saved are discarded.</span>
    </label>
    <NoticeBox
      v-if="losesEncryption"
      :notice="{
        tone: 'warn',
        title: 'That job is not encrypted.',
        text: 'Start again to encrypt the archive.',
      }"
    />
    <NoticeBox v-if="saved.mayBeOnlyCopy" :notice="ONLY_COPY" />
    <JobFacts :job="resumable" />
  </ModalDialog>
  <ModalDialog
    v-else-if="saved.job?.locked"
    title="An encrypted job is unfinished under this name"
    confirm="Continue"
    @confirm="resumes ? $emit('unlock') : $emit('discard')"
  >
    <label class="choice">
      <input v-model="resumes" type="radio" name="saved-work" :value="true" />
      <span>Unlock it</span>
      <span class="small muted">Its key shows what it was doing, and lets it go on.</span>
    </label>
    <label class="choice">
      <input v-model="resumes" type="radio" name="saved-work" :value="false" />
      <span>Start again with this plan</span>
      <span class="small muted">The {{ bytes(saved.bytes) }} that it saved are discarded.</span>
    </label>
    <NoticeBox v-if="saved.mayBeOnlyCopy" :notice="ONLY_COPY" />
  </ModalDialog>
  <ModalDialog
    v-else
    title="Discard another job's work?"
    :confirm="`Discard and ${plan.adding ? 'add' : 'pack'}`"
    dangerous
    @confirm="$emit('discard')"
  >
    <p>
      An unfinished job has saved {{ bytes(saved.bytes) }} under this name.
      {{ saved.job ? 'It had other sources.' : 'It does not say what its sources were.' }}
      {{ plan.adding ? '' : 'To keep its work, choose another name.' }}
    </p>
    <NoticeBox v-if="saved.mayBeOnlyCopy" :notice="ONLY_COPY" />
    <JobFacts v-if="saved.job" :job="saved.job" />
  </ModalDialog>
</template>
