<script setup lang="ts">
import { ShieldAlert, ShieldCheck, ShieldQuestionMark, ShieldX } from '@lucide/vue';
import { computed } from 'vue';
import type { ArchiveSummary } from '../../../contract/archive.js';
import { bytes, moment, percent, plural, ratio } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import { verdictOf } from './verdict.js';

const ICONS = { good: ShieldCheck, warn: ShieldAlert, bad: ShieldX, muted: ShieldQuestionMark };

const props = defineProps<{ summary: ArchiveSummary }>();
const archive = useArchive();
const verdict = computed(() => verdictOf(props.summary));

const facts = computed(() => {
  const { originalBytes, archiveBytes, parityPercent, checks, checkup, packed } = props.summary;
  const saved = originalBytes - archiveBytes;
  return [
    saved > 0
      ? `${bytes(saved)} saved (${percent(saved, originalBytes)}, ${ratio(originalBytes, archiveBytes)})`
      : 'No space saved',
    parityPercent > 0 ? `Includes ${parityPercent}% of repair data` : 'No repair data',
    checkup && checks.unchecked === 0 ? `Checked ${moment(checkup.time)}` : 'Verify it to be sure',
    ...(packed ? [`Packed on ${packed.device}, ${plural(packed.threads, 'thread')}`] : []),
  ].join(' · ');
});

function openCommit(event: Event): void {
  void archive.open(props.summary.archive, Number((event.target as HTMLSelectElement).value));
}
</script>

<template>
  <section class="row" aria-label="Verdict">
    <component :is="ICONS[verdict.tone]" :class="verdict.tone" :size="32" :stroke-width="1.6" />
    <div class="grow">
      <h2>
        {{ plural(summary.files, 'file') }}, {{ bytes(summary.originalBytes) }} →
        {{ bytes(summary.archiveBytes) }}.
        <span :class="verdict.tone">{{ verdict.text }}</span>
      </h2>
      <p class="small muted clipped" :title="facts">{{ facts }}</p>
      <p v-if="summary.checkup?.outlook && verdict.tone === 'good'" class="small muted">
        {{ summary.checkup.outlook }}
      </p>
    </div>
    <select
      v-if="summary.commits.length > 1"
      :value="summary.commit"
      aria-label="Commit"
      @change="openCommit"
    >
      <option
        v-for="{ number, time } in summary.commits.toReversed()"
        :key="number"
        :value="number"
      >
        Commit {{ number }}, {{ moment(time) }}
      </option>
    </select>
  </section>
</template>

<style scoped>
section {
  gap: 10px;
}

h2 {
  font-size: 18px;
  line-height: 1.3;
  letter-spacing: -0.01em;
}
</style>
