<script setup lang="ts">
const props = defineProps<{
  label: string;
  example: string;
  /** Goes there, or says why it cannot. */
  go: (text: string) => string | undefined | Promise<string | undefined>;
  /** Whether Enter may be pressed again for the next place. Otherwise the keys return to the view. */
  repeats?: boolean;
}>();

async function submit({ target }: Event): Promise<void> {
  const field = target as HTMLInputElement;
  if (field.value.trim() === '') return;
  field.setCustomValidity((await props.go(field.value.trim())) ?? '');
  if (field.reportValidity() && !props.repeats) field.blur();
}
</script>

<template>
  <label class="row">
    <span class="muted number">{{ label }}</span>
    <input
      type="text"
      spellcheck="false"
      :placeholder="example"
      @keydown.enter="submit"
      @input="($event.target as HTMLInputElement).setCustomValidity('')"
    />
  </label>
</template>

<style scoped>
label {
  flex: none;
  gap: 6px;
}

input {
  width: var(--field-width, 110px);
}

input:invalid {
  border-color: var(--bad);
}
</style>
