<script setup lang="ts">
import { Boxes, Package } from '@lucide/vue';
import { useAsyncState } from '@vueuse/core';
import { ask } from '../../lib/bridge.js';
import { bytes, moment, nameOf, plural, shown } from '../../lib/format.js';
import { useArchive } from '../../stores/archive.js';
import ForgetButton from './ForgetButton.vue';

const archive = useArchive();
const { state: recent, execute: reload } = useAsyncState(() => ask('recent'), [], {
  resetOnExecute: false,
});

async function forget(path: string): Promise<void> {
  await ask('forget', { archive: path });
  await reload();
}
</script>

<template>
  <section class="stack" aria-labelledby="recent-archives">
    <h2 id="recent-archives" class="caption">Recent archives</h2>
    <p v-if="recent.length === 0" class="muted">
      Archives that you make or open will be listed here.
    </p>
    <ul v-else class="card">
      <li v-for="item in recent" :key="item.path" class="row">
        <button class="quiet open" :disabled="!item.exists" @click="archive.open(item.path)">
          <component :is="item.parts ? Boxes : Package" class="muted" :size="18" />
          <span class="grow">
            <strong class="clipped">{{ nameOf(item.path) }}</strong>
            <span class="small muted clipped">{{ shown(item.path) }}</span>
          </span>
          <span class="number">
            <span>
              <template v-if="item.files === undefined">Encrypted,</template>
              <template v-else
                >{{ plural(item.files, 'file') }}, {{ bytes(item.originalBytes ?? 0) }} →</template
              >
              {{ bytes(item.archiveBytes)
              }}{{ item.parts ? ` in ${plural(item.parts, 'part')}` : '' }}
            </span>
            <span class="small muted">{{ item.exists ? moment(item.opened) : 'Not found' }}</span>
          </span>
        </button>
        <ForgetButton :path="item.path" @click="forget(item.path)" />
      </li>
    </ul>
  </section>
</template>

<style scoped>
ul {
  padding: 4px;
}

.open {
  flex: 1;
  gap: 12px;
  height: 46px;
  font-weight: inherit;
  text-align: left;
}

.open > span > * {
  display: block;
}
</style>
