<script setup lang="ts">
import { CirclePause } from '@lucide/vue';
import { computed } from 'vue';
import type { Resumable } from '../../../contract/plan.js';
import { ask } from '../../lib/bridge.js';
import { bytes, nameOf, plural, shown } from '../../lib/format.js';
import { useQuery } from '../../lib/query.js';
import { useUnfinished } from '../../stores/unfinished.js';
import ForgetButton from './ForgetButton.vue';

const unfinished = useUnfinished();
const found = useQuery('unfinished', () =>
  unfinished.started.length > 0 ? { paths: unfinished.started } : null,
);
const jobs = computed(() => found.value?.filter(({ path }) => unfinished.started.includes(path)));

function taskOf({ command, sources, archive, locked }: Resumable): string {
  if (locked) return `An encrypted job for ${nameOf(archive)}`;
  const [first = ''] = sources;
  const what = sources.length === 1 ? nameOf(first) : plural(sources.length, 'source');
  return command === 'add' ? `Adding ${what} to ${nameOf(archive)}` : `Packing ${what}`;
}
</script>

<template>
  <section v-if="jobs?.length" class="stack" aria-labelledby="unfinished-jobs">
    <h2 id="unfinished-jobs" class="caption">Unfinished jobs</h2>
    <ul class="card">
      <li v-for="job in jobs" :key="job.path" class="row">
        <CirclePause class="warn" :size="18" />
        <div class="grow">
          <p class="clipped">
            <strong>{{ taskOf(job) }}</strong>
          </p>
          <p class="small muted clipped" :title="shown(job.path)">{{ shown(job.path) }}</p>
        </div>
        <span v-if="job.savedBytes > 0" class="number muted"
          >{{ bytes(job.savedBytes) }} saved</span
        >
        <button :aria-label="`Resume ${nameOf(job.archive)}`" @click="unfinished.offer(job.path)">
          Resume…
        </button>
        <ForgetButton :path="job.path" @click="ask('forget', { archive: job.path })" />
      </li>
    </ul>
  </section>
</template>

<style scoped>
ul {
  padding: 4px;
}

li {
  gap: 12px;
  height: 46px;
  padding-left: 11px;
}
</style>
