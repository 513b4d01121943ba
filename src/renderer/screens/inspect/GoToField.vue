<script setup lang="ts">
defineProps<{ label: string; min: number; max: number }>();
const emit = defineEmits<{ go: [place: number] }>();

function go(event: Event): void {
  const field = event.target as HTMLInputElement;
  if (field.value !== '' && field.reportValidity()) emit('go', field.valueAsNumber);
}
</script>

<template>
  <label class="row">
    <span class="muted number">{{ label }}</span>
    <input type="number" :min="min" :max="max" @change="go" />
  </label>
</template>

<style scoped>
label {
  flex: none;
}

input {
  width: 130px;
}
</style>
