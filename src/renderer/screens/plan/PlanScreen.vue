<script setup lang="ts">
import { ChartScatter, FolderPlus, FolderSearch } from '@lucide/vue';
import { computed } from 'vue';
import BusyNote from '../../components/BusyNote.vue';
import LastNotice from '../../components/LastNotice.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import ScreenHeader from '../../components/ScreenHeader.vue';
import { ask } from '../../lib/bridge.js';
import { bytes, nameOf, plural, sentence, shown } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import { usePlan } from '../../stores/plan.js';
import { useShell } from '../../stores/shell.js';
import AdvancedChoices from './AdvancedChoices.vue';
import ArrivalDialog from './ArrivalDialog.vue';
import ChoiceCard from './ChoiceCard.vue';
import { GZIP_CHOICES, UNWRAP_CHOICES } from './compression-choices.js';
import DestinationCard from './DestinationCard.vue';
import KindCard from './KindCard.vue';
import LayoutCard from './LayoutCard.vue';
import { scanNotices } from './notices.js';
import SourcesCard from './SourcesCard.vue';

const archive = useArchive();
const plan = usePlan();
const shell = useShell();
const { survey } = plan;

const only = computed(() => (plan.sources.length === 1 ? plan.sources[0] : undefined));

const title = computed(() => {
  const names = only.value ? nameOf(only.value) : plural(plan.sources.length, 'source');
  return plan.adding ? `Add ${names} to ${nameOf(plan.output)}` : `Plan the archive of ${names}`;
});

async function chooseMore(): Promise<void> {
  await plan.addSources(await ask('chooseSources', { files: false }));
}
</script>

<template>
  <ScreenHeader
    :title="title"
    :subtitle="only && shown(only)"
    :back="plan.adding ? 'Back to the archive' : 'Back to Start'"
    @back="plan.adding ? archive.goBack() : shell.go('start')"
  >
    <button @click="chooseMore"><FolderPlus :size="15" /> More folders…</button>
    <button
      :aria-pressed="plan.choices.comparing"
      :disabled="!plan.hasFiles"
      @click="plan.choices.comparing = !plan.choices.comparing"
    >
      <ChartScatter :size="15" /> Compare modes
    </button>
  </ScreenHeader>
  <div class="plan">
    <section class="stack column found" aria-label="What the scan found">
      <LastNotice />
      <SourcesCard v-if="!only" />
      <div v-if="survey.failure" class="centred" role="alert">
        <h2>The scan did not finish</h2>
        <p class="wrapped">{{ sentence(survey.failure.message) }}</p>
        <button @click="survey.refresh()">Scan again</button>
      </div>
      <div v-else-if="!survey.value" class="centred">
        <BusyNote>
          Scanning… {{ survey.progress ? plural(survey.progress.doneFiles, 'file') : '' }}
        </BusyNote>
      </div>
      <template v-else>
        <NoticeBox
          v-for="notice in scanNotices(survey.value)"
          :key="notice.title"
          :notice="notice"
        />
        <div v-if="!plan.hasFiles" class="centred">
          <FolderSearch class="muted" :size="34" :stroke-width="1.4" />
          <h2>There are no files here</h2>
          <p class="muted">The scan found nothing to pack. Choose a folder that holds data.</p>
          <button @click="survey.refresh()">Scan again</button>
        </div>
        <div v-else class="row">
          <p class="total grow">
            <strong
              >{{ plural(survey.value.files, 'file') }},
              {{ bytes(survey.value.originalBytes) }}</strong
            >
            in {{ plural(survey.value.folders, 'folder') }}
          </p>
          <BusyNote v-if="survey.pending">Scanning again…</BusyNote>
        </div>
        <KindCard v-for="kind in survey.value.kinds" :key="kind.kind" :found="kind" />
        <ChoiceCard
          v-if="plan.offersUnwrapping"
          v-model="plan.choices.coding.unwrap"
          title="Compressed files"
          :found="survey.value.containers"
          :choices="UNWRAP_CHOICES"
          :times="plan.unwrapTimes"
        />
        <ChoiceCard
          v-if="survey.value.gzip.files > 0"
          v-model="plan.choices.coding.gzip"
          title="Gzipped files"
          :found="survey.value.gzip"
          :choices="GZIP_CHOICES"
          :times="plan.gzipTimes"
        />
        <LayoutCard
          v-if="survey.value.headerless.files > 0"
          :headerless="survey.value.headerless"
        />
      </template>
    </section>
    <section class="stack column" aria-label="Where it goes">
      <DestinationCard />
      <AdvancedChoices />
    </section>
  </div>
  <ArrivalDialog v-if="plan.arrival" :arrival="plan.arrival" @close="plan.arrival = null" />
</template>

<style scoped>
.plan {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1080px) clamp(320px, 22vw, 400px);
  justify-content: center;
  min-height: 0;
}

.column {
  gap: var(--gap);
  padding: var(--gap) var(--margin) var(--gap) 6px;
  overflow: auto;
}

.found {
  padding-inline: var(--margin) 6px;
}

.total {
  font-size: 16px;
}
</style>
