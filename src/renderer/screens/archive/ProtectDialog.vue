<script setup lang="ts">
import { ref } from 'vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { DEFAULT_PARITY, PARITY_CHOICES } from '../../lib/words.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';

const { summary } = useArchive();
const actions = useArchiveActions();
const parity = ref(Math.max(DEFAULT_PARITY, summary?.parityPercent ?? 0));
const amounts = [...new Set([...PARITY_CHOICES, parity.value])].sort((a, b) => a - b);
</script>

<template>
  <ModalDialog
    title="Protect with repair data"
    confirm="Protect"
    @confirm="actions.protect(parity)"
  >
    <p>
      Repair data mends bytes that are damaged or missing.
      {{
        summary?.set
          ? 'Each part that has less is written anew, under another name.'
          : 'The archive is verified first.'
      }}
      {{ summary?.parityPercent ? `It has ${summary.parityPercent}% now.` : 'It has none now.' }}
    </p>
    <label class="row">
      Amount
      <select v-model="parity">
        <option v-for="amount in amounts" :key="amount" :value="amount">
          {{ amount }}% of the archive
        </option>
      </select>
    </label>
    <p class="small muted">It is no backup: keep a second copy on another disk.</p>
  </ModalDialog>
</template>
