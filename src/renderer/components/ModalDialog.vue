<script setup lang="ts">
import { onMounted, useId, useTemplateRef } from 'vue';

const props = defineProps<{
  title: string;
  wide?: boolean;
  /** The label of the button that goes ahead. Without one, the dialog can only be closed. */
  confirm?: string;
  dangerous?: boolean;
  blocked?: boolean;
  /** Going ahead does not close it, as that may fail. */
  staysOpen?: boolean;
}>();
const emit = defineEmits<{ close: []; confirm: [] }>();

const dialog = useTemplateRef('dialog');
const titleId = useId();
onMounted(() => dialog.value?.showModal());

function submit(): void {
  if (!props.confirm) return;
  if (props.staysOpen) emit('confirm');
  else dialog.value?.close('confirm');
}

function onClose(): void {
  if (dialog.value?.returnValue === 'confirm') emit('confirm');
  emit('close');
}
</script>

<template>
  <dialog ref="dialog" :class="{ wide }" :aria-labelledby="titleId" @close="onClose">
    <form class="stack" @submit.prevent="submit">
      <h2 :id="titleId">{{ title }}</h2>
      <slot />
      <div class="row buttons">
        <button type="button" :autofocus="dangerous" @click="dialog?.close()">
          {{ confirm ? 'Cancel' : 'Close' }}
        </button>
        <button v-if="confirm" :class="dangerous ? 'danger' : 'primary'" :disabled="blocked">
          {{ confirm }}
        </button>
      </div>
    </form>
  </dialog>
</template>

<style scoped>
dialog {
  width: 480px;
  padding: 18px 20px;
  border: 1px solid var(--line);
  border-radius: 12px;
  background: var(--surface);
  box-shadow: 0 18px 50px #0005;
  color: inherit;
}

dialog::backdrop {
  background: #0a101470;
}

.wide {
  width: 860px;
}

form {
  gap: var(--gap);
}

h2 {
  font-size: 16px;
}

.buttons {
  justify-content: flex-end;
}
</style>
