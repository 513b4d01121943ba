import { defineConfig } from '@playwright/test';

export default defineConfig({
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 60_000 },
  reporter: 'list',
  outputDir: '../../test-results',
});
