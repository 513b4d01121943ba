<script setup lang="ts">
import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from '@lucide/vue';
import { ref } from 'vue';
import type { Notice } from '../stores/shell.js';
import ModalDialog from './ModalDialog.vue';
import NameList from './NameList.vue';
import { count, describeName } from '../lib/format.js';

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, muted: Info };

defineProps<{ notice: Notice; dismissible?: boolean }>();
defineEmits<{ dismiss: [] }>();
const listing = ref(false);
</script>

<template>
  <div class="notice" :data-tone="notice.tone" :role="notice.tone === 'bad' ? 'alert' : 'status'">
    <component :is="ICONS[notice.tone]" :class="notice.tone" :size="16" />
    <div class="grow">
      <p class="wrapped">
        <strong>{{ notice.title }}</strong> {{ notice.text }}
      </p>
      <p v-for="{ label, names } in notice.lists" :key="label" class="small wrapped names">
        {{ count(names.total) }} {{ label }}: {{ names.rows.map(describeName).join('; ') }}
      </p>
    </div>
    <button v-if="notice.lists" class="compact" @click="listing = true">Show list</button>
    <button v-if="notice.action" class="compact" @click="notice.action.run">
      {{ notice.action.label }}
    </button>
    <button v-if="dismissible" class="compact quiet" aria-label="Dismiss" @click="$emit('dismiss')">
      <X :size="14" />
    </button>
    <ModalDialog v-if="listing" :title="notice.title" wide @close="listing = false">
      <template v-for="{ label, names } in notice.lists" :key="label">
        <h3>{{ count(names.total) }} {{ label }}</h3>
        <NameList :names="names" :label="label" />
      </template>
    </ModalDialog>
  </div>
</template>

<style scoped>
.notice {
  display: flex;
  flex: none;
  gap: 8px;
  padding: 7px 10px;
  border: 1px solid color-mix(in srgb, var(--tone) 35%, transparent);
  border-radius: var(--radius);
  text-align: left;
}

.names {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

.notice > svg {
  margin-top: 2px;
}

.notice > button {
  margin: -2px 0 -3px;
}

[data-tone='muted'] {
  --tone: var(--accent);
  background: var(--accent-soft);
}

[data-tone='good'] {
  --tone: var(--good);
  background: var(--good-soft);
}

[data-tone='warn'] {
  --tone: var(--warn);
  background: var(--warn-soft);
}

[data-tone='bad'] {
  --tone: var(--bad);
  background: var(--bad-soft);
}
</style>
