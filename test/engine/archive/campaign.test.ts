import { expect, it } from 'vitest';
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
