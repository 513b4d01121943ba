<script setup lang="ts">
import { ref } from 'vue';
import { REPORT_FORMATS, type ReportFormat } from '../../../contract/archive.js';
import ModalDialog from '../../components/ModalDialog.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { useArchiveActions } from '../../stores/archive-actions.js';
import type { Notice } from '../../stores/shell.js';

const WORDS: Record<ReportFormat, { label: string; text: string }> = {
  html: { label: 'A web page', text: 'One self-contained HTML page, for the lab’s records.' },
  csv: { label: 'A spreadsheet', text: 'The table as CSV, with each file’s SHA-256.' },
  sha256sum: { label: 'SHA-256 list', text: 'For sha256sum -c.' },
  md5sum: { label: 'MD5 list', text: 'For md5sum -c. Every file is decoded to compute it.' },
};

const PRIVACY: Notice = {
  tone: 'warn',
  title: 'A report lists every path.',
  text: 'Names of files and folders can identify a patient. Nothing from a file’s header is listed.',
};

const actions = useArchiveActions();
const format = ref<ReportFormat>('html');
</script>

<template>
  <ModalDialog title="Export a report" confirm="Save as…" @confirm="actions.report(format)">
    <label v-for="choice in REPORT_FORMATS" :key="choice" class="choice">
      <input v-model="format" type="radio" name="format" :value="choice" />
      <span>{{ WORDS[choice].label }}</span>
      <span class="small muted">{{ WORDS[choice].text }}</span>
    </label>
    <NoticeBox :notice="PRIVACY" />
  </ModalDialog>
</template>
