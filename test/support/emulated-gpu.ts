import { execSync } from 'node:child_process';
import { afterEach, beforeAll, beforeEach, vi } from 'vitest';
import { loadAddon } from '../../src/engine/base/addon.js';

const ADDON = 'coldframe_emulated';

/** See native/gpu/emulator/faults.h. */
interface Faults {
  planFault(call: string, spared: number): void;
  callCount(call: string): number;
}

/** The shim is written for this one platform. */
export const canEmulateGpu = process.platform === 'linux' && process.arch === 'x64';

/** Gives this suite's jobs an emulated GPU, which `--device auto` uses at any size. */
export function useEmulatedGpu() {
  const gpu = () => loadAddon(ADDON) as Faults;
  beforeAll(() => {
    // Test files run side by side, and only one may build at a time.
    execSync('flock build npm run build:emulated');
  }, 900_000);
  beforeEach(() => {
    vi.stubEnv('COLDFRAME_CUDA_ADDON', ADDON);
    vi.stubEnv('COLDFRAME_GPU_MIN_BYTES', '0');
    gpu().planFault('', 0);
  });
  afterEach(() => {
    vi.unstubAllEnvs();
  });
  return gpu;
}
