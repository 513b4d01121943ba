<!-- The keys of a new archive. It goes ahead only once the recovery key is saved. -->
<script setup lang="ts">
import { KeyRound } from '@lucide/vue';
import { ref, shallowRef } from 'vue';
import type { NewKeys } from '../../contract/key-requests.js';
import { ask, request } from '../lib/bridge.js';
import { nameOf, sentence, shown } from '../lib/format.js';
import ModalDialog from './ModalDialog.vue';
import NewPassphrase from './NewPassphrase.vue';
import NoticeBox from './NoticeBox.vue';

const props = defineProps<{ title: string; confirm: string; archive: string; sources: string[] }>();
defineEmits<{ chosen: [keys: NewKeys] }>();
const passphrase = ref('');
const recovery = shallowRef<{ path: string; recipient: string } | null>(null);
const problem = ref('');

async function saveRecoveryKey(): Promise<void> {
  const output = await ask('chooseRecoveryFile', { archive: props.archive });
  if (!output) return;
  const outcome = await request('saveRecoveryKey', { output, sources: props.sources });
  problem.value = outcome.ok ? '' : sentence(outcome.failure.message);
  if (outcome.ok) recovery.value = { path: output, ...outcome.value };
}
</script>

<template>
  <ModalDialog
    :title="title"
    :confirm="confirm"
    :blocked="!passphrase || !recovery"
    @confirm="recovery && $emit('chosen', { passphrase, recipient: recovery.recipient })"
  >
    <NoticeBox
      :notice="{
        tone: 'warn',
        title: 'A lost key is lost data.',
        text: 'Without the passphrase or the recovery key, nobody can open this archive, and nobody can reset them.',
      }"
    />
    <NewPassphrase v-model="passphrase" />
    <NoticeBox
      v-if="recovery"
      :notice="{ tone: 'good', title: 'The recovery key is saved.', text: shown(recovery.path) }"
    />
    <div v-else class="row">
      <button type="button" @click="saveRecoveryKey">
        <KeyRound :size="15" /> Save a recovery key…
      </button>
      <span class="small muted">It is needed to go on.</span>
    </div>
    <NoticeBox
      v-if="problem"
      :notice="{ tone: 'bad', title: 'It was not saved.', text: problem }"
    />
    <p class="small muted wrapped">
      The recovery key opens the archive without the passphrase, so keep it apart, in a safe place.
      File names and content are hidden. The name {{ nameOf(archive) }} is not.
    </p>
  </ModalDialog>
</template>
