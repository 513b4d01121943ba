import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Forbids the files under `from` to import any of these folders or packages. */
function layer(from, folders, packages = []) {
  const patterns = [
    { regex: `^\\.{1,2}/(.*/)?(${folders.join('|')})/`, message: 'Imports go one way.' },
    ...packages.map((name) => ({ regex: `^${name}`, message: 'Not available in this layer.' })),
  ];
  return { files: [`src/${from}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const PROCESSES = ['main', 'service', 'preload', 'renderer'];
const besides = (name) => [...PROCESSES.filter((other) => other !== name), 'cli'];
const ABOVE_ENGINE = [...PROCESSES, 'contract', 'cli', 'receiver'];
const ABOVE_PARTS = [...ABOVE_ENGINE, 'jobs', 'inspect'];

export default ts.config(
  { ignores: ['build', 'dist', 'out', 'release', 'test-results'] },
  js.configs.recommended,
  ts.configs.strict,
  vue.configs['flat/essential'],
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_' }] },
  },
  {
    files: ['src/**', 'bench/**/*.ts', 'scripts/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
    },
  },
  {
    files: ['src/renderer/**'],
    languageOptions: { globals: globals.browser, parserOptions: { parser: ts.parser } },
    rules: { 'vue/no-v-html': 'error' },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },

  layer('renderer', [...besides('renderer'), 'engine'], ['node:', 'electron']),
  layer('preload', [...besides('preload'), 'engine']),
  layer('main', [...besides('main'), 'engine']),
  layer('service', besides('service')),
  layer('cli', [...PROCESSES, 'contract'], ['electron']),
  layer('receiver', [...PROCESSES, 'contract', 'cli', 'engine'], ['zstd-napi']),
  layer('engine', ABOVE_ENGINE, ['electron']),
  layer('engine/formats', [...ABOVE_PARTS, 'archive'], ['electron']),
  layer('engine/archive', [...ABOVE_PARTS, 'formats'], ['electron']),
  layer('engine/codecs', [...ABOVE_PARTS, 'formats', 'archive'], ['electron']),
  layer('engine/layout', [...ABOVE_PARTS, 'formats', 'archive'], ['electron']),
);
