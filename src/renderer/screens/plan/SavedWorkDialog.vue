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

const RESUME = {
  title: 'These sources have an unfinished job',
  choice: 'Resume it',
  detail: 'It keeps its own choices, below, and not those of this plan.',
};
const UNLOCK = {
  title: 'An encrypted job is unfinished under this name',
  choice: 'Unlock it',
  detail: 'Its key shows what it was doing, and lets it go on.',
};

const props = defineProps<{ saved: SavedWork }>();
const emit = defineEmits<{ discard: []; unlock: [] }>();
const plan = usePlan();
const resumes = ref(true);
const resumable = computed(() => (props.saved.isOfSources ? props.saved.job : null));
const words = computed(() => (resumable.value ? RESUME : UNLOCK));
const losesEncryption = computed(
  () =>
    resumes.value && plan.choices.encrypt && resumable.value && !resumable.value.options.encrypt,
);

function goOn(): void {
  if (resumable.value) void plan.resume(resumable.value);
  else emit('unlock');
}
</script>

<template>
  <ModalDialog
    v-if="resumable || saved.job?.locked"
    :title="words.title"
    confirm="Continue"
    @confirm="resumes ? goOn() : emit('discard')"
  >
    <label class="choice">
      <input v-model="resumes" type="radio" name="saved-work" :value="true" />
      <span>{{ words.choice }}</span>
      <span class="small muted">{{ words.detail }}</span>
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
    <JobFacts v-if="resumable" :job="resumable" />
  </ModalDialog>
  <ModalDialog
    v-else
    title="Discard another job's work?"
    :confirm="`Discard and ${plan.adding ? 'add' : 'pack'}`"
    dangerous
    @confirm="emit('discard')"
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
