<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue';
</script>

<template>
  <span class="row muted figures" data-busy>
    <LoaderCircle class="spinning" :size="14" />
    <slot />
  </span>
</template>
