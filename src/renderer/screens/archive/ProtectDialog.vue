<script setup lang="ts">
import { ref } from 'vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { DEFAULT_PARITY, PARITY_CHOICES } from '../../lib/words.js';
import { useArchiveActions } from '../../stores/archive-actions.js';
import { useArchive } from '../../stores/archive.js';

const { summary } = useArchive();
const actions = useArchiveActions();
const parity = ref(DEFAULT_PARITY);
</script>

<template>
  <ModalDialog
    title="Protect with repair data"
    confirm="Protect"
    @confirm="actions.protect(parity)"
  >
    <p>
      Repair data mends flipped bits, a bad stretch or a cut-off end. The archive is verified first.
      {{ summary?.parityPercent ? `It has ${summary.parityPercent}% now.` : 'It has none now.' }}
    </p>
    <label class="row">
      Amount
      <select v-model="parity">
        <option v-for="amount in PARITY_CHOICES" :key="amount" :value="amount">
          {{ amount }}% of the archive
        </option>
      </select>
    </label>
    <p class="small muted">It is no backup: keep a second copy on another disk.</p>
  </ModalDialog>
</template>
