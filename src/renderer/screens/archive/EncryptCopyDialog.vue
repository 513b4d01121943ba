<script setup lang="ts">
import EncryptDialog from '../../components/EncryptDialog.vue';
import { nameOf } from '../../lib/format.js';
import { useArchiveActions } from '../../stores/archive-actions.js';

const actions = useArchiveActions();
const output = actions.encryptedCopy;
</script>

<template>
  <EncryptDialog
    :title="`Encrypt a copy as ${nameOf(output)}`"
    confirm="Encrypt"
    :archive="output"
    :sources="[]"
    @chosen="actions.encrypt(output, $event)"
  />
</template>
