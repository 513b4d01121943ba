import { getHeapStatistics } from 'node:v8';
import { expect, it } from 'vitest';
import { requireRoomFor } from '../../../src/engine/runtime/entry-limit.js';

it('refuses more files than the heap can hold, and says what to do', () => {
  const heapKilobytes = getHeapStatistics().heap_size_limit / 1000;
  expect(() => requireRoomFor(heapKilobytes / 2)).not.toThrow();
  expect(() => requireRoomFor(heapKilobytes)).toThrow(/a folder at a time/);
});
