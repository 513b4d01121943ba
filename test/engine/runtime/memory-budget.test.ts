import { expect, it, vi } from 'vitest';
import { grammarBudget } from '../../../src/engine/codecs/grammar/budget.js';
import { memoryBudget } from '../../../src/engine/runtime/memory-budget.js';

const MIB = 2 ** 20;

it.each([
  [16, 1],
  [256, 1],
  [320, 2],
  [1024, 10],
  [4096, 16],
])('a budget of %i MiB allows %i of 16 threads', (budget, threads) => {
  expect(memoryBudget(16, budget * MIB).threads).toBe(threads);
});

it('keeps within the memory of a container', ({ onTestFinished }) => {
  const limit = vi.spyOn(process, 'constrainedMemory').mockReturnValue(256 * MIB);
  onTestFinished(() => limit.mockRestore());
  expect(memoryBudget(16).threads).toBe(1);
});

it('keeps the grammar within the memory of a container too', ({ onTestFinished }) => {
  const limit = vi.spyOn(process, 'constrainedMemory').mockReturnValue(256 * MIB);
  onTestFinished(() => limit.mockRestore());
  expect(grammarBudget(16)).toEqual(grammarBudget(16, 256 * MIB));
});
