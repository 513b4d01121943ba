<script setup lang="ts">
import { computed } from 'vue';
import type { Opened } from '../../contract/opened.js';
import { nameOf, plural, shown } from '../lib/format.js';
import { useOpened } from '../stores/opened.js';
import type { Notice } from '../stores/shell.js';
import NoticeBox from './NoticeBox.vue';

const opened = useOpened();
const folders = computed(() => opened.all.filter(({ kind }) => kind === 'folder'));
const copies = computed(() => opened.all.filter(({ kind }) => kind === 'copy'));

function folderNotice(folder: Opened): Notice {
  return {
    tone: 'muted',
    title: `${nameOf(folder.archive)} is open as a folder.`,
    text: `Only you can read it, at ${shown(folder.location)}, until you close it or quit.`,
    action: { label: 'Show', run: () => opened.show(folder) },
  };
}

const copiesNotice = computed((): Notice | undefined => {
  const [last, { length }] = [copies.value.at(-1), copies.value];
  if (!last) return undefined;
  const [which, they] =
    length > 1
      ? [`${plural(length, 'file')} are open as temporary copies`, 'They are']
      : [`${nameOf(last.location)} is open as a temporary copy`, 'It is'];
  return {
    tone: 'muted',
    title: `${which}.`,
    text: `${they} read-only, and will be deleted when you quit.`,
  };
});
</script>

<template>
  <NoticeBox v-for="folder in folders" :key="folder.location" :notice="folderNotice(folder)">
    <button class="compact" @click="opened.close([folder])">Close folder</button>
  </NoticeBox>
  <NoticeBox v-if="copiesNotice" :notice="copiesNotice">
    <button class="compact" @click="opened.close(copies)">Delete now</button>
  </NoticeBox>
</template>
