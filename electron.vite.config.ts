import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';
import type { Plugin } from 'vite';

const output = { format: 'cjs', entryFileNames: '[name].cjs' } as const;

/** The service runs the same engine bundle as the command line, beside its workers. */
const sharedEngine: Plugin = {
  name: 'shared-engine',
  enforce: 'pre',
  resolveId: (source) =>
    source.endsWith('/engine/index.js') ? { id: '../../dist/engine.cjs', external: true } : null,
};

export default defineConfig({
  main: {
    plugins: [sharedEngine],
    build: {
      externalizeDeps: false,
      rolldownOptions: {
        input: { index: 'src/main/index.ts', service: 'src/service/index.ts' },
        makeAbsoluteExternalsRelative: false,
        output: { ...output, chunkFileNames: '[name]-[hash].cjs' },
      },
    },
  },
  preload: {
    build: {
      externalizeDeps: false,
      rolldownOptions: { input: { index: 'src/preload/index.ts' }, output },
    },
  },
  renderer: {
    plugins: [vue()],
    // The content security policy allows no data: URL.
    build: { assetsInlineLimit: 0 },
  },
});
