<!-- Within a dialog, where a notice has no room for its lists and buttons. -->
<script setup lang="ts">
import { computed } from 'vue';
import type { AbsentParts } from '../../../contract/sets.js';
import NameList from '../../components/NameList.vue';
import NoticeBox from '../../components/NoticeBox.vue';
import { absentNotice, copyNames } from '../../lib/part-words.js';

const props = defineProps<{ absent: AbsentParts; then: string }>();
const notice = computed(() => absentNotice(props.absent, props.then));
</script>

<template>
  <NoticeBox :notice="{ ...notice, lists: undefined, action: undefined }" />
  <NameList v-for="list in notice.lists" :key="list.label" v-bind="list" class="recall">
    <button type="button" class="compact" @click="copyNames(absent.names)">Copy names</button>
  </NameList>
</template>

<style scoped>
.recall :deep(.scroller) {
  max-height: 110px;
}
</style>
