// The threads and cards here only sleep, on a clock that the test winds, so every time is exact.
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { BlockQueue, type QueueCard } from '../../../../src/engine/pipeline/gpu/block-queue.js';
import { mapInOrder } from '../../../../src/engine/runtime/map-in-order.js';

const BLOCKS = 1500;
const BLOCK_MS = 80;
const [STAGE_MS, FINISH_MS] = [24, 16];

const sleep = (ms: number) => new Promise((wake) => setTimeout(wake, ms));

/** It works on one block at a time, and `msOf` gives the time of its nth. */
function cardOf(msOf: (nth: number) => number, latencyMs = 0) {
  let [freeAt, taken] = [0, 0];
  const card = {
    capacity: 32,
    isUsable: true,
    done: 0,
    heldBytes: 0,
    reserve: () => ((card.heldBytes += 100), { region: 1, offset: 0, length: 100 }),
    shrink(space, length) {
      card.heldBytes -= space.length - length;
      return { ...space, length };
    },
    async run() {
      const ms = msOf(taken++);
      freeAt = Math.max(freeAt, performance.now()) + ms;
      if (ms === Infinity) await new Promise(() => undefined);
      await sleep(freeAt + latencyMs - performance.now());
      return card.isUsable ? ms : ('unanswered' as const);
    },
  } satisfies QueueCard & Record<string, unknown>;
  return card;
}
type FakeCard = ReturnType<typeof cardOf>;

/** Codes blocks in order as a job does, and returns how long that took. */
async function timeJob(threads: number, cards: FakeCard[], waitsForCards = false) {
  const queue = new BlockQueue<FakeCard>(threads, waitsForCards);
  for (const card of cards) queue.add(card);
  const freeAt = Array<number>(threads).fill(0);
  const onPool = (ms: number) => {
    const first = freeAt.indexOf(Math.min(...freeAt));
    freeAt[first] = Math.max(freeAt[first] ?? 0, performance.now()) + ms;
    return sleep(freeAt[first] - performance.now());
  };
  const code = (block: number) =>
    queue.run({
      stage: (space) => onPool(STAGE_MS).then(() => ({ slots: [{ ...space, length: 60 }], ms: 0 })),
      async run(help) {
        await onPool(help ? FINISH_MS : BLOCK_MS);
        if (help) help.card.done++;
        return block;
      },
    });
  const blocks = [...Array(BLOCKS).keys()];
  const started = performance.now();
  const job = (async () => {
    const results = [];
    for await (const block of mapInOrder(blocks, () => threads + 2 + queue.backlog, code))
      results.push(block);
    expect(results).toEqual(blocks);
    return performance.now() - started;
  })();
  await vi.runAllTimersAsync();
  return job;
}

beforeEach(
  () =>
    void vi.useFakeTimers({
      loopLimit: 1e6,
      toFake: ['setTimeout', 'clearTimeout', 'performance'],
    }),
);
afterEach(() => void vi.useRealTimers());

describe.each([2, 16])('with %i threads', (threads) => {
  const poolMs = BLOCK_MS / threads;
  const aloneMs = Math.ceil(BLOCKS / threads) * BLOCK_MS;
  /** The wait for a card at the job's end, and the block that is then done again. */
  const mostMs = aloneMs + 3 * BLOCK_MS;

  it('a fast card does nearly everything', async () => {
    const card = cardOf(() => 1, 20);
    expect(await timeJob(threads, [card])).toBeLessThan(0.56 * aloneMs);
    expect(card.done).toBeGreaterThan(0.9 * BLOCKS);
    expect(card.heldBytes).toBe(0);
  });

  it('a card ten times slower than the CPU does its share, and the job is no slower', async () => {
    const card = cardOf(() => 10 * poolMs);
    expect(await timeJob(threads, [card])).toBeLessThan(aloneMs);
    expect(card.done).toBeGreaterThan(0.05 * BLOCKS);
    expect(card.heldBytes).toBe(0);
  });

  it.each([
    ['is always too late', () => 100 * poolMs],
    ['hangs at once', () => Infinity],
    ['hangs while it holds many blocks', (nth: number) => (nth < 200 ? 1 : Infinity)],
  ])('a card that %s costs next to nothing', async (_name, msOf) => {
    expect(await timeJob(threads, [cardOf(msOf)])).toBeLessThan(1.002 * mostMs);
  });

  it('the CPU takes over from a card that fails', async () => {
    const card: FakeCard = cardOf((nth) => ((card.isUsable = nth < 300), 1));
    expect(await timeJob(threads, [card])).toBeLessThan(aloneMs);
    expect(card.done).toBeLessThanOrEqual(300);
    expect(card.heldBytes).toBe(0);
  });

  it('every card gets work by its speed', async () => {
    const [fast, slow] = [cardOf(() => 2 * poolMs), cardOf(() => 8 * poolMs)];
    await timeJob(threads, [fast, slow]);
    expect(slow.done).toBeGreaterThan(0.05 * BLOCKS);
    expect(fast.done).toBeGreaterThan(3 * slow.done);
  });

  it('a card that is asked for does everything, however slow', async () => {
    const card = cardOf(() => 100 * poolMs);
    await timeJob(threads, [card], true);
    expect(card.done).toBe(BLOCKS);
  });
});
