import { expect, it, onTestFinished, vi } from 'vitest';
import { campaign } from '../../../bench/campaign/campaign.js';
import { reproducible, scratchFolder } from '../../support/files.js';

it('hands out no wrong byte, and mends what it promises, in a short campaign', async () => {
  reproducible();
  let mended = 0;
  for await (const { faults, story, ...outcome } of campaign(
    Array(16).keys(),
    25,
    scratchFolder(),
  )) {
    expect(faults, story).toEqual([]);
    mended += Number(outcome.mended);
  }
  expect(mended).toBeGreaterThan(200);
}, 300_000);

it.each([
  [406, 'a damaged frame hides a commit that the header does not name'],
  [545, 'a deletion brings an inner archive to the start'],
  [613, 'repair data repeats the frames of an inner archive'],
])('has no fault at seed %i, where %s', async (seed) => {
  vi.stubEnv('SOURCE_DATE_EPOCH', '1000000000');
  onTestFinished(() => void vi.unstubAllEnvs());
  for await (const { faults, story } of campaign([seed], 100, scratchFolder()))
    expect(faults, story).toEqual([]);
});
