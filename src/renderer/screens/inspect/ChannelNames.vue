<script setup lang="ts">
import type { ChannelDescription } from '../../../contract/inspect.js';
import { roughly, shown } from '../../lib/format.js';
import { AXIS_HEIGHT, type Lane } from './paint-traces.js';

const props = defineProps<{ lanes: Lane[]; channels: ChannelDescription[] }>();

const longestName = props.channels.reduce((most, { name }) => Math.max(most, name.length), 0);
</script>

<template>
  <div
    class="names"
    :style="{ paddingBottom: `${AXIS_HEIGHT}px`, width: `calc(${longestName}ch + 24px)` }"
  >
    <p
      class="caption heading"
      title="Each channel’s name, and what the height of its lane stands for"
    >
      Channel, scale
    </p>
    <p
      v-for="{ trace, range } in lanes"
      :key="trace.channel"
      class="lane"
      :class="{ bad: trace.differs?.includes(1) }"
    >
      <strong class="clipped" :title="shown(channels[trace.channel]?.name ?? '')">{{
        shown(channels[trace.channel]?.name ?? '')
      }}</strong>
      <span class="muted clipped"
        >{{ roughly(range) }} {{ shown(channels[trace.channel]?.unit ?? '') }}</span
      >
    </p>
  </div>
</template>

<style scoped>
.names {
  display: flex;
  flex-direction: column;
  min-width: 108px;
  max-width: 180px;
}

.names > p {
  padding: 0 10px;
}

.heading {
  height: var(--pane-heading);
  border-bottom: 1px solid var(--line);
  background: var(--sunken);
  line-height: var(--pane-heading);
  white-space: nowrap;
}

.lane {
  display: flex;
  flex: 1 1 0;
  flex-direction: column;
  justify-content: center;
  min-height: 0;
  font-size: 12px;
  line-height: 1.15;
}

.lane span {
  font-size: 11px;
}
</style>
