<script setup lang="ts">
import { useDevicePixelRatio, useElementSize } from '@vueuse/core';
import { useTemplateRef, watch, watchPostEffect } from 'vue';
import type { Painter, Point, Size } from './geometry.js';

const props = defineProps<{ label: string; paint: Painter }>();
const emit = defineEmits<{
  resize: [size: Size];
  drag: [by: Point];
  hover: [at: Point | null];
  /** A click that was no drag. */
  pick: [at: Point];
}>();

const canvas = useTemplateRef('canvas');
const { width, height } = useElementSize(useTemplateRef('box'));
const { pixelRatio } = useDevicePixelRatio();
watch([width, height], () => emit('resize', { width: width.value, height: height.value }), {
  immediate: true,
});

// It runs again whenever anything that `paint` reads has changed.
watchPostEffect(() => {
  const context = canvas.value?.getContext('2d');
  if (!context || width.value === 0 || height.value === 0) return;
  const across = Math.round(width.value * pixelRatio.value);
  const down = Math.round(height.value * pixelRatio.value);
  if (context.canvas.width === across && context.canvas.height === down) context.reset();
  else Object.assign(context.canvas, { width: across, height: down });
  context.scale(pixelRatio.value, pixelRatio.value);
  props.paint(context, { width: width.value, height: height.value });
});

const CLICK_PIXELS = 4;
let held: Point | null = null;
let dragged = 0;

function hold(event: PointerEvent): void {
  canvas.value?.setPointerCapture(event.pointerId);
  held = { x: event.offsetX, y: event.offsetY };
  dragged = 0;
}

function release({ offsetX: x, offsetY: y }: PointerEvent): void {
  if (held && dragged < CLICK_PIXELS) emit('pick', { x, y });
}

function move({ offsetX: x, offsetY: y }: PointerEvent): void {
  if (!held) return emit('hover', { x, y });
  dragged += Math.hypot(x - held.x, y - held.y);
  emit('drag', { x: x - held.x, y: y - held.y });
  held = { x, y };
}
</script>

<template>
  <div ref="box" class="chart">
    <canvas
      ref="canvas"
      role="img"
      :aria-label="label"
      @pointerdown="hold"
      @pointermove="move"
      @pointerup="release"
      @lostpointercapture="held = null"
      @pointerleave="emit('hover', null)"
    />
    <slot />
  </div>
</template>

<style scoped>
canvas {
  width: 100%;
  height: 100%;
  cursor: crosshair;
  touch-action: none;
}
</style>
