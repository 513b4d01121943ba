<script setup lang="ts">
import { KeyRound } from '@lucide/vue';
import { ref, useTemplateRef } from 'vue';
import type { Requests } from '../../contract/requests.js';
import { ask, request } from '../lib/bridge.js';
import { nameOf, sentence } from '../lib/format.js';
import type { Lock } from '../stores/unlock.js';
import BusyNote from './BusyNote.vue';
import ModalDialog from './ModalDialog.vue';
import NoticeBox from './NoticeBox.vue';

const props = defineProps<{ lock: Lock }>();
const emit = defineEmits<{ close: [] }>();
const passphrase = ref('');
const field = useTemplateRef('field');
const trying = ref(false);
const problem = ref('');

async function tryWith(secret: Requests['unlock']['secret']): Promise<void> {
  const { path, of, whenOpen } = props.lock;
  [trying.value, problem.value] = [true, ''];
  const outcome = await request('unlock', { path, of, secret });
  trying.value = false;
  // Whatever else is wrong with an archive, opening it says so.
  if (outcome.ok || outcome.failure.kind === 'damage') {
    emit('close');
    await whenOpen();
    return;
  }
  const { kind, message } = outcome.failure;
  const tried = 'keyFile' in secret ? 'key' : 'passphrase';
  problem.value = kind === 'locked' ? `That ${tried} does not open it.` : sentence(message);
  field.value?.select();
}

async function chooseKeyFile(): Promise<void> {
  const keyFile = await ask('chooseKeyFile');
  if (keyFile) await tryWith({ keyFile });
}
</script>

<template>
  <ModalDialog
    :title="`${nameOf(lock.path)} is encrypted`"
    :confirm="lock.takesPassphrase ? 'Unlock' : undefined"
    :blocked="passphrase === '' || trying"
    stays-open
    @confirm="tryWith({ passphrase })"
    @close="emit('close')"
  >
    <label v-if="lock.takesPassphrase" class="stack">
      Passphrase
      <input ref="field" v-model="passphrase" type="password" autofocus />
    </label>
    <p v-else>It has no passphrase, and opens only with a key file.</p>
    <div class="row">
      <button type="button" :disabled="trying" @click="chooseKeyFile">
        <KeyRound :size="15" /> Use a recovery key or key file…
      </button>
      <BusyNote v-if="trying">Trying it…</BusyNote>
    </div>
    <NoticeBox v-if="problem" :notice="{ tone: 'bad', title: problem }" />
    <p class="small muted">It stays unlocked until you quit. The key is not stored.</p>
  </ModalDialog>
</template>
