<script setup lang="ts">
import { computed, ref } from 'vue';
import { EXPORT_FORMATS, type ExportFormat } from '../../../contract/archive.js';
import type { Selection } from '../../../contract/requests.js';
import ModalDialog from '../../components/ModalDialog.vue';
import NewPassphrase from '../../components/NewPassphrase.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';
import type { Notice } from '../../stores/shell.js';
import { useTable } from '../../stores/table.js';
import { useAbsentParts } from './absent-parts.js';
import PartsToRecall from './PartsToRecall.vue';
import ScopeChoice from './ScopeChoice.vue';

const WORDS: Record<ExportFormat, { label: string; text: string }> = {
  zip: { label: 'A zip file', text: 'Opens on any computer.' },
  tar: { label: 'A tar file', text: 'For Linux and macOS. It is not compressed.' },
  cfa: { label: 'A new archive', text: 'The smallest, with repair data. It needs Coldframe.' },
};

const PLAIN: Notice = {
  tone: 'warn',
  title: 'This export is not encrypted.',
  text: 'Whoever has it can read it.',
};

const isEncrypted = !!useArchive().summary?.encrypted;
const table = useTable();
const { selection } = table;
const actions = useArchiveActions();
const onlySelected = ref(selection !== null);
const format = ref<ExportFormat>(isEncrypted ? 'cfa' : 'zip');
const chosenKeys = ref<'same' | 'new' | 'none'>(isEncrypted ? 'same' : 'none');
const keys = computed(() => (format.value === 'cfa' ? chosenKeys.value : 'none'));
const passphrase = ref('');
const followLinks = ref(false);
const skipOwners = ref(false);
const chosen = (): Selection | undefined => (onlySelected.value && selection) || undefined;
const absent = useAbsentParts(chosen);

function save(): void {
  void actions.exportFiles({
    format: format.value,
    selection: chosen(),
    followLinks: followLinks.value,
    skipOwners: skipOwners.value,
    plain: keys.value === 'none',
    newPassphrase: keys.value === 'new' ? passphrase.value : undefined,
  });
}
</script>

<template>
  <ModalDialog
    title="Export files"
    confirm="Save as…"
    :blocked="!!absent.value || (keys === 'new' && !passphrase)"
    @confirm="save"
  >
    <ScopeChoice v-model="onlySelected" />
    <PartsToRecall v-if="absent.value" :absent="absent.value" then="Then the export can start." />
    <label v-if="onlySelected && table.tally?.links" class="choice">
      <input v-model="followLinks" type="checkbox" />
      <span>With what its links lead to</span>
      <span class="small muted">Those files may lie outside the selection.</span>
    </label>
    <div class="stack formats" role="radiogroup" aria-label="Format">
      <label v-for="choice in EXPORT_FORMATS" :key="choice" class="choice">
        <input v-model="format" type="radio" name="format" :value="choice" />
        <span>{{ WORDS[choice].label }}</span>
        <span class="small muted">{{ WORDS[choice].text }}</span>
      </label>
    </div>
    <div v-if="format === 'cfa'" class="pairs">
      <label for="export-keys">Encryption</label>
      <select id="export-keys" v-model="chosenKeys">
        <option v-if="isEncrypted" value="same">With this archive’s keys</option>
        <option value="new">With a new passphrase</option>
        <option value="none">None</option>
      </select>
    </div>
    <NewPassphrase v-if="keys === 'new'" v-model="passphrase" />
    <NoticeBox v-if="isEncrypted && keys === 'none'" :notice="PLAIN" />
    <label v-if="format !== 'zip'" class="choice">
      <input v-model="skipOwners" type="checkbox" />
      <span>Leave out owners, access lists and attributes</span>
    </label>
    <p class="small muted">
      It holds nothing of the other files, or of earlier versions. The files themselves are not
      anonymised.
    </p>
  </ModalDialog>
</template>

<style scoped>
.formats {
  gap: var(--gap);
  padding-top: var(--gap);
  border-top: 1px solid var(--line);
}
</style>
