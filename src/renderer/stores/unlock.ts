import { defineStore } from 'pinia';
import { shallowRef } from 'vue';
import type { Requests } from '../../contract/requests.js';

export interface Lock extends Omit<Requests['unlock'], 'secret'> {
  /** False if only a key file can open it. */
  takesPassphrase: boolean;
  /** What the user was about to do. */
  whenOpen: () => unknown;
}

/** The encrypted archive, or unfinished job, whose key is being asked for. */
export const useUnlock = defineStore('unlock', () => ({ asking: shallowRef<Lock | null>(null) }));
