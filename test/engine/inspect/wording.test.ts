import { expect, test } from 'vitest';
import { valueOn } from '../../../src/renderer/screens/inspect/sides.js';
import { parseTime, timeTicks } from '../../../src/renderer/screens/inspect/time-axis.js';

const LATE = { date: '1999-12-31', seconds: 23 * 3600 + 0.5 };

test.each([
  [123_456_790, 123_456_789, ['123,456,790', '123,456,789', '1']],
  [0.1 + 0.2, 0.1 + 0.2, ['0.3', '0.3', '0']],
  [1.000_000_1, 1, ['1.0000001', '1', '1E-7']],
  [NaN, 2, ['no value', '2', 'no value']],
])('%d and %d are written so that they can be told apart', (original, restored, texts) => {
  const sides = ['original', 'restored', 'difference'] as const;
  expect(sides.map((side) => valueOn(side, original, restored))).toEqual(texts);
});

test.each([
  ['1,805.5 s', null, 1805.5],
  ['0,125', null, 0.125],
  ['2,5', null, 2.5],
  ['1:35.5', null, 95.5],
  ['sample 12,000', null, 12_000],
  ['23:30', LATE, 1799.5],
  ['0:00:10', LATE, 3609.5],
  ['soon', null, NaN],
  ['1:', null, NaN],
])('the time %j is read', (text, clock, seconds) => {
  expect(parseTime(text, 20_000, clock, 0)).toBe(seconds);
});

test('a clock has its ticks on round times of day, across midnight', () => {
  const labels = timeTicks(0, 7200, 400, 'seconds', LATE).map(({ label }) => label);
  expect(labels).toEqual(['23:30:00', '00:00:00', '00:30:00', '01:00:00']);
});
