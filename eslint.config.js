import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import globals from 'globals';
import ts from 'typescript-eslint';

/** Forbids the files under `from` to import any of these folders or packages. */
function layer(from, folders, packages = []) {
  const patterns = [
    { regex: `^(\\.\\./)+(${folders.join('|')})/`, message: 'Imports go one way.' },
    ...packages.map((name) => ({ regex: `^${name}`, message: 'Not available in this layer.' })),
  ];
  return { files: [`src/${from}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

const PROCESSES = ['main', 'service', 'preload', 'renderer'];
const besides = (name) => [...PROCESSES.filter((other) => other !== name), 'cli'];
const ABOVE_ENGINE = [...PROCESSES, 'contract', 'cli', 'receiver'];

/** The engine's folders, from the bottom up. Each may import only from those in earlier rows. */
const ENGINE_LAYERS = [
  ['base'],
  ['layout', 'runtime'],
  ['store', 'frames'],
  ['wrappers', 'samples'],
  ['codecs'],
  ['formats', 'archive'],
  ['files'],
  ['pipeline', 'inspect', 'export'],
  ['commands'],
];
const engineLayers = ENGINE_LAYERS.flatMap((row, index) =>
  row.map((folder) => {
    const notBelow = ENGINE_LAYERS.slice(index)
      .flat()
      .filter((other) => other !== folder);
    return layer(`engine/${folder}`, [...ABOVE_ENGINE, ...notBelow], ['electron']);
  }),
);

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
  ...engineLayers,
);
