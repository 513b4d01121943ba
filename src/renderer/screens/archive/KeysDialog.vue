<script setup lang="ts">
import { computed, ref } from 'vue';
import ModalDialog from '../../components/ModalDialog.vue';
import NewPassphrase from '../../components/NewPassphrase.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { sentence } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';

const archive = useArchive();
const actions = useArchiveActions();
const keys = useQuery('keys', () => archive.view);
const remove = ref<string[]>([]);
const addsPassphrase = ref(false);
const passphrase = ref('');
const recipient = ref('');

const change = computed(() => ({
  remove: remove.value,
  addPassphrase: addsPassphrase.value ? passphrase.value : undefined,
  addRecipients: recipient.value ? [recipient.value] : [],
}));
const added = computed(() => Number(addsPassphrase.value) + change.value.addRecipients.length);
const leavesNone = computed(() => added.value === 0 && remove.value.length === keys.value?.length);
const isReady = computed(
  () =>
    added.value + remove.value.length > 0 && !leavesNone.value && change.value.addPassphrase !== '',
);
</script>

<template>
  <ModalDialog
    title="Keys"
    confirm="Change keys"
    :dangerous="remove.length > 0"
    :blocked="!isReady"
    @confirm="actions.changeKeys(change)"
  >
    <p>Each of these opens all of the archive.</p>
    <p v-if="keys.failure" class="bad wrapped">{{ sentence(keys.failure.message) }}</p>
    <ul class="stack keys">
      <li v-for="{ name, type, given } in keys.value" :key="name" class="row">
        <span class="grow clipped" :title="name">
          {{ type === 'passphrase' ? name.replace('passphrase-', 'Passphrase ') : name }}
        </span>
        <span v-if="given" class="small muted">In use here</span>
        <label class="choice">
          <input v-model="remove" type="checkbox" :value="name" :aria-label="`Remove ${name}`" />
          <span>Remove</span>
        </label>
      </li>
    </ul>
    <label class="stack">
      Add someone's age public key
      <input v-model.trim="recipient" type="text" placeholder="age1…" spellcheck="false" />
    </label>
    <label class="choice">
      <input v-model="addsPassphrase" type="checkbox" />
      <span>Add a passphrase</span>
    </label>
    <NewPassphrase v-if="addsPassphrase" v-model="passphrase" />
    <NoticeBox v-if="leavesNone" :notice="{ tone: 'bad', title: 'One key must stay.' }" />
    <NoticeBox
      v-else-if="remove.length > 0"
      :notice="{
        tone: 'warn',
        title: 'Removing a key takes nothing back.',
        text: 'The archive is written again without it. But it still opens every earlier copy and backup, and its holder keeps what they have read.',
      }"
    />
  </ModalDialog>
</template>

<style scoped>
.keys {
  max-height: 180px;
  padding-bottom: var(--gap);
  overflow: auto;
  border-bottom: 1px solid var(--line);
}

li > .small {
  flex: none;
}
</style>
