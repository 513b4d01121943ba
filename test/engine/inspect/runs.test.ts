import { expect, test } from 'vitest';
import { Runs } from '../../../src/engine/inspect/runs.js';

test('a long run of differences is one, and hides no lone one, in whatever order they come', () => {
  const runs = new Runs();
  runs.add(900_000, 1, 0, 900_000);
  for (let at = 199_999; at >= 100_000; at--) runs.add(at, 1, 0, at);
  runs.add(7, 1, 0, 7);
  expect(runs.list().map(({ index }) => index)).toEqual([7, 100_000, 900_000]);
});

test('scattered differences are thinned out to a bounded list that spans them all', () => {
  const runs = new Runs();
  for (let at = 0; at < 100_000; at++) runs.add(10 * at, 1, 0, at);
  const kept = runs.list();
  expect(kept.length).toBeLessThan(20_000);
  expect([kept[0].index, kept.at(-1)!.index > 99_980]).toEqual([0, true]);
});
