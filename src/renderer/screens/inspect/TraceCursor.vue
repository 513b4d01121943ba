<script setup lang="ts">
import type { ChannelDescription, ChannelValue } from '../../../contract/inspect.js';
import { shown } from '../../lib/format.js';
import type { Query } from '../../lib/query.js';
import { AXIS_HEIGHT } from './paint-traces.js';
import { valueOn, withUnit, type Side } from './sides.js';

const props = defineProps<{
  side: Side;
  /** A share of the pane's width. */
  at: number;
  time: string;
  values: Query<ChannelValue[]>;
  channels: ChannelDescription[];
}>();

function textOf({ channel, original, restored, originalUnit }: ChannelValue): string {
  const unit = props.side === 'original' ? originalUnit : props.channels[channel]?.unit;
  return withUnit(valueOn(props.side, original, restored), shown(unit ?? ''));
}

const differs = ({ original, restored }: ChannelValue): boolean =>
  original !== null && original !== restored && !Object.is(original, restored);
</script>

<template>
  <div
    class="cursor"
    :class="{ late: at > 0.6 }"
    :style="{ left: `${100 * at}%` }"
    :data-busy="values.pending || undefined"
  >
    <div v-for="value in values.value" :key="value.channel" class="lane-value">
      <span class="number" :class="{ bad: differs(value) }" data-value>{{ textOf(value) }}</span>
    </div>
    <div class="time" :style="{ height: `${AXIS_HEIGHT}px` }">
      <span class="number" data-cursor-time>{{ time }}</span>
    </div>
  </div>
</template>

<style scoped>
.cursor {
  position: absolute;
  inset-block: 0;
  display: flex;
  flex-direction: column;
  align-items: flex-start;
  width: 1px;
  background: var(--accent);
  font-size: 11px;
  pointer-events: none;
}

.late {
  align-items: flex-end;
}

.lane-value,
.time {
  display: flex;
  align-items: center;
  margin-inline: 6px;
}

.lane-value {
  flex: 1 1 0;
  min-height: 0;
}

.time {
  margin-top: auto;
  font-weight: 600;
}

span {
  padding: 0 4px;
  border: 1px solid var(--line);
  border-radius: 3px;
  background: var(--surface);
}
</style>
