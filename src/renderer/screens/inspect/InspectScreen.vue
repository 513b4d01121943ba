<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { onKeyStroke } from '@vueuse/core';
import { computed, provide, ref, shallowRef, watch } from 'vue';
import type { Comparison } from '../../../contract/inspect.js';
import BusyNote from '../../components/BusyNote.vue';
import LastNotice from '../../components/LastNotice.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import ScreenHeader from '../../components/ScreenHeader.vue';
import { ask, request } from '../../lib/bridge.js';
import { folderOf, nameOf, shown } from '../../lib/format.js';
import { explained } from '../../lib/outcome-notices.js';
import { useQuery } from '../../lib/query.js';
import { useArchive } from '../../stores/archive.js';
import { useInspection } from '../../stores/inspection.js';
import GenomeView from './GenomeView.vue';
import HexView from './HexView.vue';
import { proofNotice } from './proof-notice.js';
import RecordingView from './RecordingView.vue';
import { ORIGINAL_SOURCE } from './sides.js';
import VolumeView from './VolumeView.vue';

const VIEW_NAMES = { recording: 'Traces', volume: 'Slices', genome: 'Bases' };

const inspection = useInspection();
const archive = useArchive();
const asHex = ref(false);
/** A new object each time that the views should go to the first difference. */
const jump = shallowRef<Comparison | null>(null);

const described = useQuery('inspect', () => inspection.file);
const proof = useQuery('prove', () => described.value && inspection.file, { slow: true });
provide(ORIGINAL_SOURCE, () => described.value?.source ?? '');
const view = computed(() => described.value?.view);
const notice = computed(() => described.value && proofNotice(described.value, proof, goToFirst));

const place = computed(() => (inspection.asSeries ? folderOf(inspection.path) : inspection.path));
const subtitle = computed(() =>
  shown(
    [place.value, described.value?.format, described.value?.summary].filter(Boolean).join(' · '),
  ),
);

function goToFirst(): void {
  if (!proof.value?.firstByte) return;
  jump.value = { ...proof.value };
  if (!proof.value.firstSample) asHex.value = true;
}
watch(() => proof.value, goToFirst);

function readAgain(): void {
  jump.value = null;
  described.refresh();
  proof.refresh();
}

onKeyStroke('Escape', archive.goBack);

async function locate(): Promise<void> {
  const [source] = await ask('chooseSources', { files: !inspection.path.includes('/') });
  if (!source || !inspection.file) return;
  await request('locate', { ...inspection.file, source });
  readAgain();
}
</script>

<template>
  <ScreenHeader
    :title="nameOf(place)"
    :subtitle="subtitle"
    back="Back to the archive"
    @back="archive.goBack"
  >
    <div v-if="view" class="row views" role="group" aria-label="View">
      <button :aria-pressed="!asHex" @click="asHex = false">{{ VIEW_NAMES[view.kind] }}</button>
      <button :aria-pressed="asHex" @click="asHex = true">Hex</button>
    </div>
    <button
      :title="`Say where ${shown(inspection.path.split('/')[0] ?? '')} is now`"
      @click="locate"
    >
      Locate the original…
    </button>
    <button title="Read the original and the archive again" @click="readAgain">
      <RefreshCw :size="14" /> Read again
    </button>
  </ScreenHeader>
  <div class="screen">
    <LastNotice />
    <div v-if="described.failure" class="centred" role="alert">
      <h2>This file cannot be shown</h2>
      <p class="wrapped">{{ explained(described.failure) }}</p>
    </div>
    <template v-else-if="described.value && inspection.file">
      <NoticeBox
        v-if="notice"
        :notice="notice"
        data-proof
        :data-busy="proof.pending || undefined"
      />
      <HexView
        v-if="asHex || !view"
        :file="inspection.file"
        :described="described.value"
        :jump="jump"
      />
      <RecordingView
        v-else-if="view.kind === 'recording'"
        :file="inspection.file"
        :recording="view"
        :jump="jump"
      />
      <GenomeView v-else-if="view.kind === 'genome'" :file="inspection.file" :jump="jump" />
      <VolumeView
        v-else
        :file="inspection.file"
        :volume="view"
        :first-shown="inspection.asSeries ? view.slices >> 1 : view.firstShown"
        :jump="jump"
      />
    </template>
    <div v-else class="centred"><BusyNote>Reading both copies…</BusyNote></div>
  </div>
</template>

<style scoped>
.screen {
  gap: 10px;
}

.views {
  gap: 0;
  margin-right: 8px;
}

.views > :first-child {
  margin-right: -1px;
  border-radius: 6px 0 0 6px;
}

.views > :last-child {
  border-radius: 0 6px 6px 0;
}

.views > [aria-pressed='true'] {
  z-index: 1;
}
</style>
