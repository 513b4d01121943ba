<!-- A passphrase, typed twice. The model is empty until both agree. -->
<script setup lang="ts">
import { computed, ref, watchEffect } from 'vue';

const LEAST_LENGTH = 8;

const passphrase = defineModel<string>();
const [first, second] = [ref(''), ref('')];
const isLongEnough = computed(() => [...first.value].length >= LEAST_LENGTH);
const problem = computed(() => {
  if (second.value === '') return '';
  if (!isLongEnough.value) return `It needs at least ${LEAST_LENGTH} characters.`;
  return first.value === second.value ? '' : 'The two differ.';
});
watchEffect(() => {
  passphrase.value = isLongEnough.value && first.value === second.value ? first.value : '';
});
</script>

<template>
  <div class="pairs">
    <label for="new-passphrase">Passphrase</label>
    <input id="new-passphrase" v-model="first" type="password" />
    <label for="same-passphrase">The same again</label>
    <input id="same-passphrase" v-model="second" type="password" />
    <p class="small hint" :class="problem ? 'bad' : 'muted'" aria-live="polite">
      {{ problem || 'Five or more random words make a good one.' }}
    </p>
  </div>
</template>

<style scoped>
.hint {
  grid-column: 2;
}
</style>
