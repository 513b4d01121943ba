<script setup lang="ts">
import { RefreshCw } from '@lucide/vue';
import { useEventListener, useIntervalFn } from '@vueuse/core';
import { computed, ref, shallowRef, watch } from 'vue';
import type { InspectedFile } from '../../../contract/inspect.js';
import type { FileRef } from '../../../contract/requests.js';
import BusyNote from '../../components/BusyNote.vue';
import LastNotice from '../../components/LastNotice.vue';
import NameList from '../../components/NameList.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import ScreenHeader from '../../components/ScreenHeader.vue';
import { ask, request } from '../../lib/bridge.js';
import { folderOf, nameOf, shown } from '../../lib/format.js';
import { explained } from '../../lib/outcome-notices.js';
import { absentNotice } from '../../lib/part-words.js';
import { useQuery } from '../../lib/query.js';
import { useArchive } from '../../stores/archive.js';
import { useInspection } from '../../stores/inspection.js';
import { useShell } from '../../stores/shell.js';
import { type Place, provideContext } from './context.js';
import DifferenceSteps from './DifferenceSteps.vue';
import GenomeView from './GenomeView.vue';
import HexView from './HexView.vue';
import { useKeys } from './keys.js';
import PartChoice from './PartChoice.vue';
import { outdatedNotice, proofNotice } from './proof-notice.js';
import ReadsView from './ReadsView.vue';
import RecordingView from './RecordingView.vue';
import SegmentedChoice from '../../components/SegmentedChoice.vue';
import VolumeView from './VolumeView.vue';

const VIEW_NAMES = { recording: 'Traces', volume: 'Slices', genome: 'Bases', reads: 'Reads' };
const WATCH_MS = 1000;
const FEW_CHANGES = 4;

const inspection = useInspection();
const archive = useArchive();
const shell = useShell();

const reading = ref(0);
const asked = (mark: unknown): (FileRef & { reading: string }) | null =>
  inspection.file && { ...inspection.file, reading: String(mark) };
const described = useQuery('inspect', () => asked(reading.value));
const proved = useQuery('prove', () => described.value && asked(described.value.reading), {
  slow: true,
});
/** The last proof says nothing of the reading that is under way. */
const proof = computed(() => (described.pending || proved.pending ? null : proved.value));
const view = computed(() => described.value?.view);
const wantsHex = ref(false);
const isHex = computed(() => wantsHex.value || !view.value);

/** The originals as they were last seen. A verdict holds only for as long as they stay so. */
const stamp = ref('');
watch([() => described.value, () => proved.value], ([opened, found], [before]) => {
  stamp.value = (opened === before ? found : opened)?.stamp ?? stamp.value;
});
let isWatching = false;
useIntervalFn(async () => {
  if (!proof.value || !inspection.file || isWatching) return;
  isWatching = true;
  const outcome = await request('originalStamp', inspection.file);
  if (outcome.ok && proof.value) stamp.value = outcome.value;
  isWatching = false;
}, WATCH_MS);
/** A write through a memory map may leave a file's size and times alone. */
const sawDifference = ref(false);
const isOutdated = computed(() => {
  if (!proof.value) return false;
  const { differingBytes, differingSidecars } = proof.value;
  const isContradicted = sawDifference.value && differingBytes + differingSidecars === 0;
  return isContradicted || stamp.value !== proof.value.stamp;
});

const places = computed((): Place[] => {
  const { bytePlaces = [], samplePlaces = [] } = proved.value ?? {};
  return isHex.value ? bytePlaces.map((place) => ({ kind: 'byte', ...place })) : samplePlaces;
});
const { here, target, forget } = provideContext({
  file: () => ({
    ...(inspection.file as FileRef),
    reading: `${described.value?.reading} ${stamp.value}`,
  }),
  source: () => described.value?.source ?? '',
  expectsDifferences: () => places.value.length > 0,
  onDifferenceSeen: () => (sawDifference.value = true),
});

const notice = computed(() => {
  if (isOutdated.value) return outdatedNotice(readAgain);
  return (
    described.value && proofNotice(described.value, { ...proved, value: proof.value }, goToFirst)
  );
});
const changes = computed(() => (isOutdated.value ? undefined : proof.value?.changes));

const place = computed(() => (inspection.asSeries ? folderOf(inspection.path) : inspection.path));
const subtitle = computed(() =>
  shown(
    [place.value, described.value?.format, described.value?.summary].filter(Boolean).join(' · '),
  ),
);

/** Until the user has gone somewhere, there is no place to keep. */
let hasMoved = false;
const noteMove = (): boolean => (hasMoved = true);
// A view also shifts when its size changes, so only a shift after the user's own act counts.
let hasActed = false;
useEventListener(['pointerdown', 'keydown', 'wheel', 'input'], () => (hasActed = true), {
  capture: true,
});
watch(
  () => JSON.stringify(here.value),
  () => hasActed && noteMove(),
);

function goToFirst(): void {
  const [sample, byte] = [proof.value?.samplePlaces[0], proof.value?.bytePlaces[0]];
  if (!sample && !byte) return;
  wantsHex.value = !sample;
  target.value = sample ?? (byte ? { kind: 'byte', ...byte } : null);
}
watch(proof, (found) => {
  // A change that only gives the samples another meaning is best seen among them.
  const isInHeader = !found?.firstSample && (sawDifference.value || view.value?.kind === 'genome');
  if (!hasMoved && !isInHeader) goToFirst();
});

let handedToHex = '';
async function showHex(wanted: boolean): Promise<void> {
  const from = here.value?.place;
  // With no place of the user's, and no difference in view, the header is the place to start.
  const hasPlace = hasMoved || here.value?.isMarked;
  if (
    wanted &&
    from &&
    from.kind !== 'byte' &&
    inspection.file &&
    JSON.stringify(from) !== handedToHex
  ) {
    handedToHex = JSON.stringify(from);
    const byte = await request('byteOf', { ...inspection.file, place: from });
    if (byte.ok)
      target.value = {
        kind: 'byte',
        path: byte.value.path,
        offset: hasPlace ? byte.value.offset : 0,
      };
  }
  wantsHex.value = wanted;
  noteMove();
}

function readAgain(): void {
  sawDifference.value = hasActed = false;
  reading.value++;
}

/** The list stays while another part is opened, and so keeps the focus. */
const listed = shallowRef<Pick<InspectedFile, 'part' | 'parts'>>();
watch(
  () => described.value,
  (opened) => (listed.value = opened ?? listed.value),
);

function showPart(id: string): void {
  inspection.part = id;
  sawDifference.value = hasActed = hasMoved = wantsHex.value = false;
  forget();
  described.refresh();
}

useKeys(() => ({ Escape: archive.goBack }));

async function locate(): Promise<void> {
  const [source] = await ask('chooseSources', { files: !inspection.path.includes('/') });
  if (!source || !inspection.file) return;
  const outcome = await request('locate', { ...inspection.file, source });
  shell.notice = outcome.ok
    ? null
    : { tone: 'warn', title: 'The original is not there.', text: shown(outcome.failure.message) };
  if (outcome.ok) readAgain();
}
</script>

<template>
  <ScreenHeader
    :title="nameOf(place)"
    :subtitle="subtitle"
    back="Back to the archive"
    @back="archive.goBack"
  >
    <DifferenceSteps
      v-if="described.value && places.length > 0 && !isOutdated"
      :places="places"
      :files="described.value.files"
    />
    <SegmentedChoice
      v-if="view"
      class="views"
      label="View"
      :choices="[VIEW_NAMES[view.kind], 'Hex']"
      :model-value="Number(isHex)"
      @update:model-value="showHex($event === 1)"
    />
    <button title="Pick the folder that holds it now, or one above" @click="locate">
      Locate the original…
    </button>
    <button title="Read the original and the archive again" @click="readAgain">
      <RefreshCw :size="14" /> Read again
    </button>
  </ScreenHeader>
  <div class="screen" :data-busy="described.pending || undefined">
    <LastNotice />
    <PartChoice
      v-if="listed?.parts.length"
      :parts="listed.parts"
      :model-value="inspection.part ?? listed.part"
      @update:model-value="showPart"
    />
    <NoticeBox
      v-if="described.failure?.absent"
      :notice="absentNotice(described.failure.absent, 'Then choose Read again.')"
    />
    <div v-if="described.failure" class="centred" role="alert">
      <h2>This file cannot be shown</h2>
      <p v-if="!described.failure.absent" class="wrapped">{{ explained(described.failure) }}</p>
    </div>
    <template v-else-if="described.value && inspection.file">
      <NoticeBox
        v-if="notice"
        :notice="notice"
        data-proof
        :data-busy="proved.pending || undefined"
      />
      <NameList
        v-if="changes && changes.total > FEW_CHANGES"
        class="many-changes"
        :names="changes"
        label="changes"
      />
      <ul
        v-else-if="changes?.total"
        class="card small changes"
        tabindex="0"
        aria-label="What differs"
      >
        <li v-for="change in changes.rows" :key="change" class="wrapped">{{ shown(change) }}</li>
      </ul>
      <HexView v-if="isHex || !view" :described="described.value" />
      <RecordingView
        v-else-if="view.kind === 'recording'"
        :recording="view"
        :problem="described.value.originalProblem"
      />
      <GenomeView
        v-else-if="view.kind === 'genome'"
        :is-protein="described.value.summary.endsWith('protein')"
        :problem="described.value.originalProblem"
      />
      <ReadsView v-else-if="view.kind === 'reads'" :problem="described.value.originalProblem" />
      <VolumeView
        v-else
        :volume="view"
        :first-shown="inspection.asSeries ? view.size.slice >> 1 : view.firstShown"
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
  margin-right: 8px;
}

.changes {
  flex: none;
  max-height: 72px;
  margin-top: -4px;
  padding: 4px 10px 4px 34px;
  overflow: auto;
}

.many-changes :deep(.scroller) {
  max-height: 90px;
}
</style>
