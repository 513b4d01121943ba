import { configDefaults, defineConfig } from 'vitest/config';

/** `.ci/run` leaves these to `.ci/all`, to end within its time. */
const SLOW = [
  'test/engine/archive/campaign.test.ts',
  'test/engine/commands/corpus.test.ts',
  'test/engine/commands/estimate.test.ts',
  'test/engine/containers/writers.test.ts',
  'test/engine/pipeline/gpu/device.test.ts',
  'test/engine/wrappers/gzip/sizes.test.ts',
  'test/receiver/damage.test.ts',
];

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: [...configDefaults.exclude, ...(process.env.COLDFRAME_SKIP_SLOW ? SLOW : [])],
    setupFiles: ['test/support/seed.ts'],
    // By default one core is left idle, which on two cores nearly doubles the time.
    maxWorkers: '100%',
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
