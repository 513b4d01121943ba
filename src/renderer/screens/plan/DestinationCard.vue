<script setup lang="ts">
import { computed, shallowRef } from 'vue';
import type { SavedWork } from '../../../contract/plan.js';
import BusyNote from '../../components/BusyNote.vue';
import EncryptDialog from '../../components/EncryptDialog.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { bytes, count, forecast, nameOf, plural, ratio, shown } from '../../lib/format.js';
import { PARITY_CHOICES } from '../../lib/words.js';
import { usePlan } from '../../stores/plan.js';
import { useUnlock } from '../../stores/unlock.js';
import FormChoice from './FormChoice.vue';
import { destinationNotices } from './notices.js';
import SavedWorkDialog from './SavedWorkDialog.vue';

const plan = usePlan();
const unlock = useUnlock();
const { choices, destination, estimate, survey } = plan;

const expected = computed(() => (plan.hasFiles ? estimate.value : null));
const isEstimating = computed(() => plan.hasFiles && (survey.pending || estimate.pending));

const notices = computed(() =>
  destination.value
    ? destinationNotices(destination.value, {
        adding: plan.adding,
        asSet: choices.asSet,
        mayOverwrite: plan.mayOverwrite,
        estimatedBytes: expected.value?.archiveBytes,
        estimateFailure: estimate.failure,
      })
    : [],
);

// A scan under way must not disable the button: the press that leaves a field can start one.
const ready = computed(
  () =>
    plan.hasFiles &&
    (!choices.asSet || choices.partSize !== null) &&
    !!destination.value &&
    notices.value.every(({ tone }) => tone !== 'bad'),
);

const inTheWay = shallowRef<SavedWork | null>(null);

/** Set while the keys are asked for, which no store keeps. */
const awaitingKeys = shallowRef<{ discard?: string } | null>(null);

function start(discard?: string): void {
  if (choices.encrypt && !plan.adding) awaitingKeys.value = { discard };
  else void plan.start(discard);
}

async function press(): Promise<void> {
  inTheWay.value = await plan.savedWork();
  if (!inTheWay.value) start();
}

function askForKey(): void {
  unlock.asking = { path: plan.output, of: 'job', takesPassphrase: true, whenOpen: press };
}
</script>

<template>
  <div class="card stack destination">
    <div class="row">
      <h2 class="grow">{{ plan.adding ? 'Add to' : 'Save as' }}</h2>
      <button v-if="!plan.adding" class="compact" @click="plan.chooseOutput()">Change…</button>
    </div>
    <p class="wrapped">
      <strong>{{ nameOf(plan.output) }}</strong>
      <span class="place small muted">{{ shown(plan.output) }}</span>
    </p>
    <FormChoice v-if="!plan.adding" />
    <NoticeBox v-for="notice in notices" :key="notice.title" :notice="notice" />
    <dl class="pairs">
      <dt>{{ plan.adding ? 'Estimated growth' : 'Estimated size' }}</dt>
      <dd class="number">
        <BusyNote v-if="isEstimating">Trying a sample…</BusyNote>
        <template v-else-if="expected">
          <span v-if="!plan.adding" class="muted">
            {{ ratio(survey.value?.originalBytes ?? 0, expected.archiveBytes) }} ·
          </span>
          <strong>{{ expected.sampled ? 'about ' : '' }}{{ bytes(expected.archiveBytes) }}</strong>
        </template>
        <template v-else>–</template>
      </dd>
      <template v-if="choices.asSet || expected?.parts">
        <dt>{{ plan.adding ? 'New parts' : 'Parts' }}</dt>
        <dd class="number">
          {{ expected?.parts && !isEstimating ? `about ${count(expected.parts)}` : '–' }}
        </dd>
      </template>
      <dt>Free space</dt>
      <dd class="number">
        {{ destination.value?.freeBytes == null ? '–' : bytes(destination.value.freeBytes) }}
      </dd>
      <dt>Estimated time</dt>
      <dd class="number">{{ expected && !isEstimating ? forecast(expected.packMs) : '–' }}</dd>
    </dl>

    <label v-if="plan.adding" class="choice">
      <input v-model="choices.replace" type="checkbox" />
      <span>Take files that have changed</span>
      <span class="small muted">Earlier commits keep the old versions.</span>
    </label>
    <div v-else class="row repair-data">
      <label class="choice grow">
        <input v-model="choices.withParity" type="checkbox" />
        <span>Add repair data</span>
        <span class="small muted">It can mend later damage.</span>
      </label>
      <select
        v-model="choices.parity"
        aria-label="Amount of repair data"
        :disabled="!choices.withParity"
      >
        <option v-for="amount in PARITY_CHOICES" :key="amount" :value="amount">
          {{ amount }}%
        </option>
      </select>
    </div>
    <label v-if="!plan.adding" class="choice">
      <input v-model="choices.encrypt" type="checkbox" />
      <span>Encrypt</span>
      <span class="small muted">Hides names and content. A lost key is lost data.</span>
    </label>

    <button class="primary large" :disabled="!ready" @click="press">
      {{ plan.adding ? 'Add' : 'Pack' }}
      {{ survey.value && plan.hasFiles ? plural(survey.value.files, 'file') : '' }}
    </button>
    <p class="small muted">
      Every file is restored and compared before it counts. Your originals are only read.
    </p>
    <SavedWorkDialog
      v-if="inTheWay"
      :saved="inTheWay"
      @unlock="askForKey"
      @discard="start(inTheWay.fingerprint)"
      @close="inTheWay = null"
    />
    <EncryptDialog
      v-if="awaitingKeys"
      :title="`Encrypt ${nameOf(plan.output)}`"
      confirm="Encrypt and pack"
      :archive="plan.output"
      :sources="plan.sources"
      @chosen="plan.start(awaitingKeys.discard, $event)"
      @close="awaitingKeys = null"
    />
  </div>
</template>

<style scoped>
.destination {
  gap: 10px;
}

.place {
  display: block;
}

dl {
  padding: 10px 0;
  border-block: 1px solid var(--line);
}

dd > .row {
  justify-content: flex-end;
}
</style>
