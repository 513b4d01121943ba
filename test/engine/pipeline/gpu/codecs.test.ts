import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { extract, verify } from '../../../../src/engine/index.js';
import { packing } from '../../../golden/packing.js';
import { recordings, volumes } from '../../../golden/samples.js';
import { golden } from '../../../receiver/decoders.js';
import { CARD, canEmulateGpu, useEmulatedGpu } from '../../../support/emulated-gpu.js';
import { scratchFolder, snapshot } from '../../../support/files.js';

describe.runIf(canEmulateGpu).each([
  ['volume', volumes, 10_000],
  ['waveform', recordings, 100_000],
] as const)('%s blocks on an emulated GPU', { timeout: 300_000 }, (mode, samples, leastBytes) => {
  useEmulatedGpu();
  const usedCard = [
    { name: 'CPU' },
    { name: CARD, bytes: expect.toSatisfy((bytes) => bytes > leastBytes), failure: null },
  ];

  it('give the archive that the CPU writes, for every sample type, and come back', async () => {
    const root = scratchFolder();
    const [onCpu, onGpu] = [join(root, 'cpu.cfa'), join(root, 'gpu.cfa')];
    await packing(samples, { mode, device: 'cpu' })(root, onCpu);
    const report = await packing(samples, { mode, device: 'cuda' })(root, onGpu);
    expect(report).toMatchObject({ devices: usedCard });
    expect(fs.readFileSync(onGpu).equals(fs.readFileSync(onCpu))).toBe(true);

    const restored = await extract(onGpu, join(root, 'out'), { device: 'cuda' });
    expect(restored).toMatchObject({ devices: usedCard });
    expect(snapshot(join(root, 'out/lab'))).toEqual(snapshot(join(root, 'lab')));
  });

  it('are left to the CPU if they are of version 1', async () => {
    const { ok, devices } = await verify(golden(`valid/${mode}.cfa`), { device: 'cuda' });
    expect(ok).toBe(true);
    expect(devices.filter(({ bytes }) => bytes > 0)).toMatchObject([{ name: 'CPU' }]);
  });
});
