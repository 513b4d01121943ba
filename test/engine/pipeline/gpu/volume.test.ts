import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { extract, list, pack } from '../../../../src/engine/index.js';
import { canEmulateGpu, useEmulatedGpu } from '../../../support/emulated-gpu.js';
import { noise, scratchFolder, snapshot, writeTree } from '../../../support/files.js';

const SIDE = 96;

/** A slope with `grain` levels of noise on it, so that the files' costs differ. */
function slice(grain: number) {
  const pixels = Uint16Array.from(noise(SIDE * SIDE, grain), (byte, at) => at + (byte % grain));
  return Buffer.from(pixels.buffer);
}

describe.runIf(canEmulateGpu)('volumes on an emulated GPU', () => {
  useEmulatedGpu();

  it('make the archive that the CPU makes, and come back', async () => {
    vi.stubEnv('SOURCE_DATE_EPOCH', '1700000000');
    const root = scratchFolder();
    const source = writeTree(join(root, 'scan'), { 's.1': slice(2), 's.2': slice(64) });
    const layout = `uint16,columns=${SIDE},rows=${SIDE}`;
    const [onCpu, onGpu] = [join(root, 'cpu.cfa'), join(root, 'gpu.cfa')];
    await pack([source], onCpu, { layout, device: 'cpu' });
    expect((await pack([source], onGpu, { layout, device: 'cuda' })).device).toBe('Emulated GPU');
    expect(readFileSync(onGpu).equals(readFileSync(onCpu))).toBe(true);
    expect((await list(onGpu)).entries.slice(-2)).toMatchObject([
      { mode: 'volume' },
      { mode: 'volume' },
    ]);

    const restored = await extract(onGpu, join(root, 'out'), { device: 'cuda' });
    expect(restored.device).toBe('Emulated GPU');
    expect(snapshot(join(root, 'out/scan'))).toEqual(snapshot(source));
  });
});
