import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { mapInOrder } from '../../../src/engine/runtime/map-in-order.js';

it('has ended all its work and its source before it throws', async () => {
  const [ended, seen]: [unknown[], number[]] = [[], []];
  function* items() {
    try {
      for (let item = 0; ; item++) yield item;
    } finally {
      ended.push('source');
    }
  }
  let running = 0;
  const work = async (item: number) => {
    running++;
    await setTimeout([10, 1, 1, 40][item] ?? 40).finally(() => running--);
    if (item === 2) throw new Error('the third');
    return item;
  };
  await expect(async () => {
    for await (const item of mapInOrder(items(), 4, work)) seen.push(item);
  }).rejects.toThrow('the third');
  expect([seen, running, ended]).toEqual([[0, 1], 0, ['source']]);
});
