import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { ProgressEvent } from '../../src/contract/events.js';
import type { JobName } from '../../src/contract/jobs.js';
import type { EngineRequests } from '../../src/contract/requests.js';
import { JOB_STEPS, StepCounter, type Stage } from '../../src/contract/steps.js';
import { createCall } from '../../src/service/call.js';
import { createService } from '../../src/service/service.js';
import { gnuGzip } from '../support/compressors.js';
import { flipByte, noise, writeTree } from '../support/files.js';
import { genome } from '../support/gzip-files.js';
import { allOf, planOf, session } from './session.js';

const at = (stage: Stage, doneBytes = 0) => ({
  stage,
  doneBytes,
  totalBytes: 10,
  doneFiles: 0,
  totalFiles: 0,
});

test('a stage that comes again, or out of turn, is another part of the present step', () => {
  const counter = new StepCounter('repair');
  const places = [
    at('repairing', 9),
    at('repairing'),
    at('verifying', 5),
    at('repairing'),
    at('packing'),
  ].map((progress) => counter.follow(progress));
  expect(places.map(({ index, pass, share }) => [index, pass, share.toFixed(2)])).toEqual([
    [1, 1, '0.63'],
    [1, 2, '0.63'],
    [2, 1, '0.83'],
    [2, 2, '0.83'],
    [2, 3, '0.83'],
  ]);
});

test('every real job counts its steps in order, each under a name that fits', async () => {
  const { ask, folder, lab, archive, records, view } = session({ a: noise(50_000) });
  const service = createService(records);
  async function stepsOf<Name extends JobName>(name: Name, input: EngineRequests[Name]) {
    const events: ProgressEvent[] = [];
    const call = createCall(name, input, new AbortController().signal, (one) => events.push(one));
    expect(await service(name, input, call)).toMatchObject({ ok: true });
    const { names } = events.at(-1)!.step!;
    for (const { step, progress } of events) {
      const planned = JOB_STEPS[name].find((one) => one.name === names[step!.index]);
      expect(planned?.stages, name).toContain(progress.stage);
    }
    return [...new Set(events.map(({ step }) => `${step!.index + 1}/${names.length}`))].join(' ');
  }
  const packing = { ...planOf(lab), output: archive, force: true, resume: false } as const;

  expect(await stepsOf('pack', { ...packing, parity: 0 })).toBe('1/3 2/3 3/3');
  writeTree(lab, { 'b.fa.gz': gnuGzip()(genome(20_000)) });
  await service(
    'survey',
    planOf(lab),
    createCall('survey', {}, new AbortController().signal, () => {}),
  );
  expect(await stepsOf('pack', { ...packing, parity: 5 })).toBe('1/5 2/5 3/5 4/5 5/5');

  const more = writeTree(join(folder, 'more'), { c: noise(200_000, 1) });
  expect(await stepsOf('add', { ...planOf(more), archive, replace: false, resume: false })).toBe(
    '1/5 2/5 3/5 4/5 5/5',
  );
  expect(await stepsOf('verify', await view())).toBe('1/1');
  expect(await stepsOf('verify', { ...(await view()), against: [lab] })).toBe('1/2 2/2');
  expect(await stepsOf('protect', { ...(await view()), parity: 10 })).toBe('1/3 2/3 3/3');
  const target = join(folder, 'restored');
  expect(await stepsOf('restore', { ...(await view()), target, force: false })).toBe('1/1');
  const report = { format: 'md5sum', output: join(folder, 'sums') } as const;
  expect(await stepsOf('report', { ...(await view()), ...report })).toBe('1/1');

  const removal = { ...(await view()), selection: allOf({ search: 'more' }) };
  const { fingerprint } = await ask('previewRemoval', removal);
  expect(await stepsOf('remove', { ...removal, fingerprint })).toBe('1/3 2/3 3/3');
  flipByte(archive, 20_000);
  expect(await stepsOf('repair', { archive, output: join(folder, 'mended.cfa') })).toBe(
    '1/3 2/3 3/3',
  );
});
