import { defineStore } from 'pinia';
import { useQuery } from '../lib/query.js';

/** What this machine can run jobs on. It is asked once. */
export const useDevice = defineStore('device', () => ({ doctor: useQuery('doctor', () => ({})) }));
