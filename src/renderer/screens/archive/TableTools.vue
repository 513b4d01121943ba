<script setup lang="ts">
import { ChevronsDownUp, ChevronsUpDown } from '@lucide/vue';
import { computed } from 'vue';
import { STATUSES } from '../../../contract/archive.js';
import { DATA_KINDS } from '../../../contract/vocabulary.js';
import { plural } from '../../lib/format.js';
import { KINDS, STATUS_WORDS } from '../../lib/words.js';
import { useArchive } from '../../stores/archive.js';
import { SEARCH_FIELD, useCommands } from '../../stores/commands.js';
import { useTable } from '../../stores/table.js';
import { contentsText } from './row-words.js';

const FOLDINGS = [
  { open: true, label: 'Open all folders', icon: ChevronsUpDown },
  { open: false, label: 'Close all folders', icon: ChevronsDownUp },
];

const props = defineProps<{ rows: number | null }>();
const table = useTable();
const commands = useCommands();
const archive = useArchive();
const statuses = computed(() => STATUSES.filter((one) => one !== 'absent' || archive.summary?.set));

const status = computed(() => {
  if (table.tally) return `${contentsText(table.tally)} selected`;
  return props.rows === null ? '' : plural(props.rows, 'row');
});
</script>

<template>
  <div class="row tools">
    <input
      :id="SEARCH_FIELD"
      v-model="table.query.filter.search"
      type="search"
      placeholder="Search paths"
      aria-label="Search paths"
      title="Part of a path, or a glob such as *sub-01*.edf"
    />
    <select v-model="table.query.filter.kind" aria-label="Filter by kind">
      <option :value="null">All kinds</option>
      <option v-for="kind in DATA_KINDS" :key="kind" :value="kind">{{ KINDS[kind].many }}</option>
    </select>
    <select v-model="table.query.filter.status" aria-label="Filter by check">
      <option :value="null">Any check</option>
      <option v-for="choice in statuses" :key="choice" :value="choice">
        {{ STATUS_WORDS[choice].label }}
      </option>
    </select>
    <select v-model="table.query.flat" aria-label="Show as">
      <option :value="false">Tree</option>
      <option :value="true">List</option>
    </select>
    <div v-if="!table.query.flat" class="foldings">
      <button
        v-for="{ open, label, icon } in FOLDINGS"
        :key="label"
        class="quiet icon muted"
        :aria-label="label"
        :title="label"
        @click="table.foldAll(open)"
      >
        <component :is="icon" :size="15" />
      </button>
    </div>
    <span class="grow number muted clipped" role="status" :title="status">{{ status }}</span>
    <template v-if="table.selection">
      <button class="compact" @click="table.clear()">Clear</button>
      <button
        class="compact"
        :disabled="!commands.applies('remove')"
        @click="commands.run('remove')"
      >
        Remove…
      </button>
    </template>
  </div>
</template>

<style scoped>
.tools {
  padding: 7px 10px;
  border-bottom: 1px solid var(--line);
}

input[type='search'] {
  flex: 0 1 190px;
}

.foldings {
  display: flex;
  flex: none;
}
</style>
