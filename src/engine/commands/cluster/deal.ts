import type { Amount } from './open-job.js';

/** A small file costs about as much as this many bytes of a large one. */
const BYTES_PER_FILE = 8 * 1024;

/** The shares of each task. The largest are dealt first, each to the task that has least so far. */
export function deal(shares: Amount[], tasks: number): number[][] {
  const hands = Array.from({ length: tasks }, () => ({ shares: [] as number[], load: 0 }));
  const largestFirst = shares
    .map(({ bytes, files }, at) => ({ share: at + 1, load: bytes + (files + 1) * BYTES_PER_FILE }))
    .sort((a, b) => b.load - a.load);
  for (const { share, load } of largestFirst) {
    const least = hands.reduce((one, other) => (other.load < one.load ? other : one));
    least.shares.push(share);
    least.load += load;
  }
  return hands.map((hand) => hand.shares.sort((a, b) => a - b));
}
