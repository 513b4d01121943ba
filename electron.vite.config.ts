import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';

const output = { format: 'cjs', entryFileNames: '[name].cjs' } as const;

export default defineConfig({
  main: {
    build: {
      externalizeDeps: false,
      rolldownOptions: { input: { index: 'src/main/index.ts' }, output },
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
