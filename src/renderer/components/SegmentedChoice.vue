<script setup lang="ts">
defineProps<{ label: string; choices: string[] }>();
const chosen = defineModel<number>({ required: true });
</script>

<template>
  <div class="row choices" role="group" :aria-label="label">
    <button
      v-for="(name, index) in choices"
      :key="index"
      :aria-pressed="index === chosen"
      @click="chosen = index"
    >
      {{ name }}
    </button>
  </div>
</template>

<style scoped>
.choices {
  flex: none;
  gap: 0;
}

button:not(:first-child) {
  margin-left: -1px;
  border-top-left-radius: 0;
  border-bottom-left-radius: 0;
}

button:not(:last-child) {
  border-top-right-radius: 0;
  border-bottom-right-radius: 0;
}

[aria-pressed='true'] {
  z-index: 1;
}
</style>
