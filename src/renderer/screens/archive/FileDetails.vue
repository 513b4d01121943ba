<script setup lang="ts">
import { Copy, MousePointerClick, ScanEye } from '@lucide/vue';
import { computed, watch } from 'vue';
import type { ArchiveRef } from '../../../contract/requests.js';
import { ask } from '../../lib/bridge.js';
import {
  bytes,
  count,
  folderOf,
  moment,
  nameOf,
  percent,
  plural,
  sentence,
  shown,
} from '../../lib/format.js';
import { explained } from '../../lib/outcome-notices.js';
import { useQuery } from '../../lib/query.js';
import { useArchive } from '../../stores/archive.js';
import { useInspection } from '../../stores/inspection.js';
import { useTable } from '../../stores/table.js';

const props = defineProps<{ view: ArchiveRef }>();
const archive = useArchive();
const table = useTable();
const inspection = useInspection();

const detail = useQuery('detail', () =>
  table.cursor === null ? null : { ...props.view, query: table.query, row: table.cursor },
);
watch(
  () => detail.failure,
  (failure) => failure && archive.refresh(),
);
const file = computed(() => (table.cursor === null ? undefined : detail.value?.file));
const isSeries = computed(() => (detail.value?.files ?? 1) > 1);
const scores = computed(() => file.value?.scores.toSorted((a, b) => a.bytes - b.bytes) ?? []);

const framesHeading = computed(() => {
  const total = detail.value?.frames.total;
  return total && !isSeries.value ? plural(total, 'frame') : 'Frames';
});

const why = computed(() => {
  if (file.value?.reason) return sentence(shown(file.value.reason));
  return file.value?.mode ? 'Known only to the app that packed it.' : 'It holds no data to code.';
});
</script>

<template>
  <section class="card" aria-label="Selected row" :data-busy="detail.pending || undefined">
    <p v-if="detail.failure && table.cursor !== null" class="centred bad">
      {{ explained(detail.failure) }}
    </p>
    <div v-else-if="!file || !detail.value" class="centred muted">
      <MousePointerClick :size="26" :stroke-width="1.4" />
      <p>Select a row to see its frames, why its mode won and its SHA-256.</p>
    </div>
    <template v-else>
      <div class="stack part" tabindex="0">
        <div class="row">
          <div class="grow">
            <h2 class="clipped" :title="shown(file.path)">
              {{ nameOf(isSeries ? folderOf(file.path) : file.path) }}
            </h2>
            <p class="small muted clipped">
              {{
                [file.format, isSeries ? plural(detail.value.files, 'file') : moment(file.modified)]
                  .filter(Boolean)
                  .join(' · ')
              }}
            </p>
          </div>
          <button
            v-if="file.type === 'file'"
            class="primary"
            @click="inspection.open(file.path, isSeries)"
          >
            <ScanEye :size="15" /> Inspect
          </button>
        </div>
        <p v-if="file.linkTarget !== null" class="wrapped">
          Points to {{ shown(file.linkTarget) }}
        </p>
        <p v-else-if="isSeries" class="small muted">
          Expand the series to see each file’s SHA-256.
        </p>
        <div v-else-if="file.sha256">
          <div class="row">
            <h3 class="caption">SHA-256</h3>
            <button
              class="quiet compact muted"
              aria-label="Copy the SHA-256"
              @click="ask('copy', { text: file.sha256 })"
            >
              <Copy :size="12" />
            </button>
          </div>
          <p class="hash mono small wrapped">{{ file.sha256 }}</p>
        </div>
        <div v-if="file.gzip && !isSeries">
          <h3 class="caption">
            {{ file.gzip.kept === 'exact' ? 'Of its content' : 'Of the gzip, which is not kept' }}
          </h3>
          <p class="hash mono small wrapped">
            {{ file.gzip.kept === 'exact' ? file.gzip.contentSha256 : file.gzip.gzipSha256 }}
          </p>
        </div>
      </div>

      <div class="stack part small" tabindex="0">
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

      <div class="stack part small" tabindex="0">
        <h3 class="caption">
          {{ framesHeading }}
        </h3>
        <p>
          {{ bytes(file.payloadBytes) }} payload, {{ bytes(file.modelBytes) }} model,
          {{ bytes(file.otherBytes) }} other
        </p>
        <table v-if="detail.value.frames.total > 0" class="data-table">
          <caption v-if="isSeries" class="muted">
            Of the series’ first file:
          </caption>
          <caption v-else-if="file.mode === 'grammar'" class="muted">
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
            <tr v-for="frame in detail.value.frames.rows" :key="frame.number">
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

.hash {
  max-width: 32.5ch;
  user-select: all;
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
    grid-template: 100% / repeat(3, minmax(0, 1fr));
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
