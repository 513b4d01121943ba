<script setup lang="ts">
import { ExternalLink, MousePointerClick, ScanEye } from '@lucide/vue';
import { computed, watch } from 'vue';
import type { ArchiveRef } from '../../../contract/requests.js';
import { bytes, count, moment, percent, plural, sentence, shown } from '../../lib/format.js';
import { explained } from '../../lib/outcome-notices.js';
import { useQuery } from '../../lib/query.js';
import { useArchive } from '../../stores/archive.js';
import { useInspection } from '../../stores/inspection.js';
import { useOpened } from '../../stores/opened.js';
import { useTable } from '../../stores/table.js';
import HashText from './HashText.vue';
import RowParts from './RowParts.vue';
import { asideOf, cautionOf, contentsText, hasFigures, titleOf } from './row-words.js';

const props = defineProps<{ view: ArchiveRef }>();
const archive = useArchive();
const table = useTable();
const inspection = useInspection();
const opened = useOpened();

const detail = useQuery(
  'detail',
  () => table.cursor && { ...props.view, query: table.query, id: table.cursor.row.id },
);
watch(
  () => detail.failure,
  (failure) => failure && archive.refresh(),
);
const row = computed(() => (table.cursor ? detail.value?.row : undefined));
const entry = computed(() => detail.value?.entry);
const file = computed(() => (entry.value?.type === 'file' ? entry.value : null));
const frames = computed(() => detail.value?.frames ?? []);
const isSeries = computed(() => row.value?.type === 'series');
const caution = computed(() => (detail.value ? cautionOf(detail.value) : null));
const scores = computed(() => file.value?.scores.toSorted((a, b) => a.bytes - b.bytes) ?? []);

const facts = computed(() => {
  if (row.value && isSeries.value) return asideOf(row.value);
  if (!entry.value) return '';
  const { format, modified, owner, group } = entry.value;
  const owners = owner !== null && shown(`${owner}:${group}`);
  return [format, moment(modified), owners].filter(Boolean).join(' · ');
});

const why = computed(() => {
  if (file.value?.reason) return sentence(shown(file.value.reason));
  return file.value?.mode ? 'This archive does not record why.' : 'It holds no data to code.';
});
</script>

<template>
  <section class="card" aria-label="Selected row" :data-busy="detail.pending || undefined">
    <p v-if="detail.failure && table.cursor !== null" class="centred bad">
      {{ explained(detail.failure) }}
    </p>
    <div v-else-if="!row" class="centred muted">
      <MousePointerClick :size="26" :stroke-width="1.4" />
      <p>Select a file to see its frames, why its mode won and its SHA-256.</p>
    </div>
    <template v-else>
      <div class="stack part" tabindex="0">
        <div class="row">
          <div class="grow">
            <h2 class="clipped" :title="shown(row.path)">{{ titleOf(row) }}</h2>
            <p class="small muted clipped" :title="facts">{{ facts }}</p>
          </div>
          <button
            v-if="file && !isSeries && opened.offersCopies"
            title="Open a private temporary copy in another program"
            @click="opened.openCopy(view, file.path)"
          >
            <ExternalLink :size="15" /> Open a copy
          </button>
          <button v-if="file" class="primary" @click="inspection.open(file.path, isSeries)">
            <ScanEye :size="15" /> Inspect
          </button>
        </div>
        <p v-if="entry?.linkTarget" class="wrapped">Points to {{ shown(entry.linkTarget) }}</p>
        <p v-if="entry?.accessList && !isSeries" class="small muted wrapped">
          Access list: {{ shown(entry.accessList.replaceAll(',', ', ')) }}
        </p>
        <p v-if="entry?.attributes.length && !isSeries" class="small muted wrapped">
          Extended attributes: {{ shown(entry.attributes.join(', ')) }}
        </p>
        <p v-if="caution" class="small wrapped" :class="caution.tone">{{ caution.text }}</p>
        <p v-if="isSeries" class="small muted">Open the series to see each file’s SHA-256.</p>
        <p v-else-if="row.contents">
          {{ row.partial ? 'The filter shows' : 'It holds' }} {{ contentsText(row.contents) }}.
        </p>
        <div v-else-if="file?.sha256" class="hashes">
          <HashText label="SHA-256" :hash="file.sha256" />
          <HashText
            v-if="file.gzip?.kept === 'exact'"
            label="SHA-256 of its content"
            :hash="file.gzip.contentSha256"
          />
          <HashText
            v-else-if="file.gzip"
            label="SHA-256 of the gzip (not kept)"
            :hash="file.gzip.gzipSha256"
          />
        </div>
      </div>

      <div v-if="file" class="stack part small" tabindex="0">
        <h3 class="caption">{{ file.mode ? `Why ${file.mode}` : 'Mode' }}</h3>
        <p>{{ why }}</p>
        <p v-for="warning in file.warnings" :key="warning" class="warn">{{ shown(warning) }}</p>
        <p v-if="scores.length > 0" class="muted">Scores, for the whole frame that decided it:</p>
        <dl class="pairs">
          <template v-for="score in scores" :key="score.mode">
            <dt :class="{ winner: score.mode === file.mode }">{{ score.mode }}</dt>
            <dd class="number" :class="{ winner: score.mode === file.mode }">
              {{ bytes(score.bytes) }}
            </dd>
          </template>
          <template v-if="file.measures.newSequenceShare !== undefined">
            <dt>New sequence</dt>
            <dd class="number">{{ percent(file.measures.newSequenceShare, 1) }}</dd>
          </template>
        </dl>
      </div>

      <div v-if="hasFigures(row)" class="stack part small" tabindex="0">
        <RowParts v-if="detail.value?.parts.length" :names="detail.value.parts" />
        <h3 class="caption">
          {{ frames.length > 0 && !isSeries ? plural(frames.length, 'frame') : 'Frames' }}
        </h3>
        <p>
          {{ bytes(row.payloadBytes) }} payload, {{ bytes(row.modelBytes) }} model,
          {{ bytes(row.otherBytes) }} other
        </p>
        <table v-if="frames.length > 0" class="data-table">
          <caption v-if="isSeries" class="muted">
            Of the series’ first file:
          </caption>
          <caption v-else-if="row.mode === 'grammar'" class="muted">
            The sequence itself is in shared frames.
          </caption>
          <thead>
            <tr>
              <th>Frame</th>
              <th>Mode</th>
              <th class="number">Holds</th>
              <th class="number">Size</th>
              <th class="number">Share</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="(frame, index) in frames" :key="index">
              <td>{{ count(frame.number) }}</td>
              <td>{{ frame.mode }}</td>
              <td class="number">{{ bytes(frame.decodedBytes) }}</td>
              <td class="number">{{ bytes(frame.frameBytes) }}</td>
              <td class="number">{{ percent(frame.fileBytes, frame.decodedBytes) }}</td>
            </tr>
          </tbody>
        </table>
      </div>
    </template>
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex-direction: column;
  padding: 0;
  overflow: auto;
}

.part {
  gap: 4px;
  padding: 10px 14px;
  outline-offset: -2px;
}

.part + .part {
  border-top: 1px solid var(--line);
}

.hashes {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 16px;
}

.pairs {
  row-gap: 0;
}

.pairs .winner {
  color: var(--accent);
  font-weight: 600;
}

caption {
  text-align: left;
}

.data-table :is(th, td) {
  padding: 1px 0;
}

@media (width < 1400px) {
  section {
    display: grid;
    /* The first part has room for two hashes side by side. */
    grid-template: 100% / minmax(500px, 1.3fr) minmax(0, 1fr) minmax(290px, 1fr);
  }

  .centred {
    grid-column: 1 / -1;
  }

  .part {
    overflow: auto;
  }

  .part + .part {
    border-top: 0;
    border-left: 1px solid var(--line);
  }
}
</style>
