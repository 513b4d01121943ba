<script setup lang="ts">
import { CircleAlert, CircleCheck, Info, TriangleAlert, X } from '@lucide/vue';
import { computed, ref } from 'vue';
import type { Notice } from '../stores/shell.js';
import ModalDialog from './ModalDialog.vue';
import NameList from './NameList.vue';
import { count, describeName } from '../lib/format.js';

const ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, muted: Info };

/** More names than this are only counted, until the user asks for the list. */
const FEW_NAMES = 3;

const props = defineProps<{ notice: Notice; dismissible?: boolean }>();
defineEmits<{ dismiss: [] }>();
const listing = ref(false);
const lists = computed(() => props.notice.lists?.filter(({ names }) => names.total > 0) ?? []);
const few = computed(
  () => lists.value.reduce((sum, { names }) => sum + names.total, 0) <= FEW_NAMES,
);
</script>

<template>
  <div class="notice" :data-tone="notice.tone" :role="notice.tone === 'bad' ? 'alert' : 'status'">
    <component :is="ICONS[notice.tone]" :class="notice.tone" :size="16" />
    <div class="grow">
      <p class="wrapped">
        <strong>{{ notice.title }}</strong> {{ notice.text }}
      </p>
      <dl v-if="few && lists.length > 0" class="small names">
        <template v-for="{ label, names } in lists" :key="label">
          <dt>{{ count(names.total) }} {{ label }}:{{ ' ' }}</dt>
          <dd
            v-for="name in names.rows.map(describeName)"
            :key="name"
            class="clipped"
            :title="name"
          >
            {{ name }}
          </dd>
        </template>
      </dl>
      <p v-else-if="lists.length > 0" class="small">
        {{ lists.map(({ label, names }) => `${count(names.total)} ${label}`).join(' · ') }}
      </p>
    </div>
    <button v-if="lists.length > 0" type="button" class="compact" @click="listing = true">
      Show list
    </button>
    <button v-if="notice.action" type="button" class="compact" @click="notice.action.run">
      {{ notice.action.label }}
    </button>
    <slot />
    <button v-if="dismissible" class="compact quiet" aria-label="Dismiss" @click="$emit('dismiss')">
      <X :size="14" />
    </button>
    <ModalDialog v-if="listing" :title="notice.title" wide @close="listing = false">
      <NameList v-for="{ label, names } in lists" :key="label" :names="names" :label="label" />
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
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 0 6px;
}

.names dd {
  grid-column: 2;
}

.notice > svg {
  margin-top: 2px;
}

.notice > button,
.notice > :slotted(button) {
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
