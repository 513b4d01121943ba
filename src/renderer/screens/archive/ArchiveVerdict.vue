<script setup lang="ts">
import {
  Boxes,
  Lock,
  LockOpen,
  ShieldAlert,
  ShieldCheck,
  ShieldQuestionMark,
  ShieldX,
} from '@lucide/vue';
import { computed } from 'vue';
import type { ArchiveSummary } from '../../../contract/archive.js';
import { deviceSentences } from '../../../contract/vocabulary.js';
import { bytes, moment, percent, plural, ratio } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import { useCommands } from '../../stores/commands.js';
import { survivalText } from './protection-words.js';
import { verdictOf } from './verdict.js';

const ICONS = { good: ShieldCheck, warn: ShieldAlert, bad: ShieldX, muted: ShieldQuestionMark };

const props = defineProps<{ summary: ArchiveSummary }>();
const archive = useArchive();
const commands = useCommands();
const keysCommand = computed(() => (props.summary.encrypted ? 'keys' : 'encrypt'));
const verdict = computed(() => verdictOf(props.summary));
const survival = computed(() => !props.summary.damaged && survivalText(props.summary));
const deviceWork = computed(() => deviceSentences(props.summary.packed?.devices ?? []).join(' '));

/** The percentage is the whole file's, and may have come with a later commit. */
const repairData = computed(() => {
  const { parityPercent, commitBytes, archiveBytes } = props.summary;
  const amount = parityPercent > 0 ? `${parityPercent}% of repair data` : 'no repair data';
  if (commitBytes < archiveBytes)
    return `${props.summary.set ? 'The set' : 'The file'} has since grown to ${bytes(archiveBytes)}, with ${amount}`;
  return parityPercent > 0 ? `Includes ${amount}` : 'No repair data';
});
const facts = computed(() => {
  const { originalBytes, commitBytes, checks, checkup, packed, absent } = props.summary;
  const advice = absent ? 'Verify it once its parts are back' : 'Verify it to be sure';
  const saved = originalBytes - commitBytes;
  return [
    saved > 0
      ? `${bytes(saved)} saved (${percent(saved, originalBytes)}, ${ratio(originalBytes, commitBytes)})`
      : 'No space saved',
    repairData.value,
    checkup && checks.unchecked === 0 ? `Checked ${moment(checkup.time)}` : advice,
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
        {{ bytes(summary.commitBytes) }}.
        <span :class="verdict.tone">{{ verdict.text }}</span>
      </h2>
      <p class="small muted">{{ facts }}</p>
      <p v-if="deviceWork" class="small muted">{{ deviceWork }}</p>
      <p v-if="survival" class="small muted">{{ survival }}</p>
    </div>
    <button v-if="summary.set" class="quiet" title="See its parts" @click="commands.run('parts')">
      <Boxes :size="15" /> {{ plural(summary.set.parts.length, 'part') }}
    </button>
    <button
      class="quiet"
      :title="summary.encrypted ? 'See and change its keys' : 'Write an encrypted copy'"
      :disabled="!commands.applies(keysCommand)"
      @click="commands.run(keysCommand)"
    >
      <component :is="summary.encrypted ? Lock : LockOpen" :size="15" />
      {{ summary.encrypted ? 'Encrypted' : 'Not encrypted' }}
    </button>
    <select
      v-if="summary.commits.length > 1"
      :value="summary.commit"
      aria-label="Commit"
      @change="openCommit"
    >
      <option
        v-for="{ number, time, changes } in summary.commits.toReversed()"
        :key="number"
        :value="number"
      >
        Commit {{ number }}, {{ moment(time) }}{{ changes === 0 ? ' (no new data)' : '' }}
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
