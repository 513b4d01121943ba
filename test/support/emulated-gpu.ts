import { execSync } from 'node:child_process';
import { afterEach, beforeAll, beforeEach, vi } from 'vitest';

export const CARD = 'Emulated GPU';

/** The shim is written for this one platform. */
export const canEmulateGpu = process.platform === 'linux' && process.arch === 'x64';

/** Gives this suite's jobs an emulated GPU, which `--device auto` starts at any size. */
export function useEmulatedGpu() {
  beforeAll(() => {
    // Test files run side by side, and only one may build at a time.
    execSync('flock build npm run build:emulated');
  }, 900_000);
  beforeEach(() => {
    vi.stubEnv('COLDFRAME_GPU_PROGRAM', 'coldframe-emulated-gpu');
    vi.stubEnv('COLDFRAME_GPU_MIN_BYTES', '0');
    vi.stubEnv('SOURCE_DATE_EPOCH', '1700000000');
  });
  afterEach(() => {
    vi.unstubAllEnvs();
  });
}

/** Faults are named in native/gpu/emulator/faults.h. One at work comes after the self-test. */
export function planFault(fault: string, when: 'at start' | 'at work' = 'at work') {
  vi.stubEnv(when === 'at start' ? 'EMULATED_FAULT_AT_START' : 'EMULATED_FAULT_AT_WORK', fault);
}
