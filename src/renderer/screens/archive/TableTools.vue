<script setup lang="ts">
import { CHECKS } from '../../../contract/archive.js';
import { DATA_KINDS } from '../../../contract/vocabulary.js';
import { count, plural } from '../../lib/format.js';
import { CHECK_WORDS, KINDS } from '../../lib/words.js';
import { SEARCH_FIELD, useCommands } from '../../stores/commands.js';
import { useTable } from '../../stores/table.js';

defineProps<{ rows: number | null; hasSeries: boolean }>();
const table = useTable();
const commands = useCommands();
</script>

<template>
  <div class="row tools">
    <input
      :id="SEARCH_FIELD"
      v-model="table.query.search"
      type="search"
      placeholder="Search paths"
      aria-label="Search paths"
    />
    <select v-model="table.query.kind" aria-label="Filter by kind">
      <option :value="null">All kinds</option>
      <option v-for="kind in DATA_KINDS" :key="kind" :value="kind">{{ KINDS[kind].many }}</option>
    </select>
    <select v-model="table.query.check" aria-label="Filter by check">
      <option :value="null">Any check</option>
      <option v-for="check in CHECKS" :key="check" :value="check">
        {{ CHECK_WORDS[check].label }}
      </option>
    </select>
    <label v-if="hasSeries" class="choice">
      <input v-model="table.query.grouped" type="checkbox" />
      <span>Group series</span>
    </label>
    <span class="grow number muted clipped" role="status">
      <template v-if="table.selected.size > 0"
        >{{ count(table.selected.size) }} selected of</template
      >
      {{ rows === null ? '' : plural(rows, 'row') }}
    </span>
    <template v-if="table.selected.size > 0">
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
  flex: 0 1 220px;
}

.choice {
  flex: none;
}
</style>
