// What the command line's cached bytecode saves.
import { cpSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { SCRATCH, coldframe, printTable, sideBySide, type Command } from './support/measure.js';

const ROUNDS = 21;

cpSync('dist', join(SCRATCH, 'dist'), {
  recursive: true,
  filter: (path) => !path.endsWith('.bytecode'),
});
for (const name of ['package.json', 'build', 'node_modules'])
  symlinkSync(resolve(name), join(SCRATCH, name));

const commands: Command[] = [
  coldframe('--version'),
  [process.execPath, join(SCRATCH, 'dist/cli.cjs'), '--version'],
];
const output = join(SCRATCH, 'nothing');
const times = sideBySide(
  ROUNDS,
  commands.map((command) => ({ command, output })),
);
printTable(
  ['Command', 'With bytecode, ms', 'Without, ms'],
  [['`--version`', ...times.map((seconds) => Math.round(1000 * seconds))]],
);
