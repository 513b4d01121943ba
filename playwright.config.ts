import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/window',
  // The windows share one display, and so one keyboard focus.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
