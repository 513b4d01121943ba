<script setup lang="ts">
import { useShell } from '../stores/shell.js';
import NoticeBox from './NoticeBox.vue';

const shell = useShell();
</script>

<template>
  <NoticeBox
    v-if="shell.notice"
    :notice="shell.notice"
    dismissible
    @dismiss="shell.notice = null"
  />
</template>
