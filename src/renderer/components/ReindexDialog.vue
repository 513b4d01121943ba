<script setup lang="ts">
import { ref } from 'vue';
import { nameOf } from '../lib/format.js';
import { useArchive } from '../stores/archive.js';
import ModalDialog from './ModalDialog.vue';

defineProps<{ set: string }>();
const archive = useArchive();
const force = ref(false);
</script>

<template>
  <ModalDialog
    :title="`Rebuild the index of ${nameOf(set)}?`"
    confirm="Rebuild"
    @confirm="archive.reindex(set, force)"
    :dangerous="force"
  >
    <p>
      The index is written anew from what the parts say. No part is changed. Bring every part back
      into the set’s folder first.
    </p>
    <label class="choice">
      <input v-model="force" type="checkbox" />
      <span>Go on though parts are missing</span>
      <span class="small muted"
        >Only for parts that are lost for good. The set no longer lists their files.</span
      >
    </label>
  </ModalDialog>
</template>
