// Structures that overlap could be read over and over, so all work is paid for in bytes.
import { check } from './cursor.js';

/** Throws `Broken` where too little is left. */
export type Spend = (bytes: number) => void;

/** A sound file's structures are each read about once, and the work beside reading is less than this. */
const TIMES_THE_FILE = 8;
const LEAST_BYTES = 1024 * 1024;

export function budgetFor(fileBytes: number, mostBytes: number): Spend {
  let left = Math.min(LEAST_BYTES + TIMES_THE_FILE * fileBytes, mostBytes);
  return (bytes) => {
    check(bytes <= left);
    left -= bytes;
  };
}

/** For work that may be done many times: each run pays only for going further than any before it. */
export function paidOnce(spend: Spend): () => Spend {
  let paid = 0;
  return () => {
    let used = 0;
    return (bytes) => {
      if (used + bytes > paid) spend(used + bytes - paid);
      used += bytes;
      paid = Math.max(paid, used);
    };
  };
}
