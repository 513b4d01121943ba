#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { causeOf, codeOf } from '../engine/errors.js';
import { ColdframeError, VERSION } from '../engine/index.js';
import { printable } from '../engine/wording.js';
import { EXIT_BY_ERROR, Exit } from './command.js';
import { addMachineCommands } from './machine-commands.js';
import { repairHint } from './outcomes.js';
import { printError, printJson } from './output.js';
import { addReadCommands } from './read-commands.js';
import { addRepairCommands } from './repair-commands.js';
import { addWriteCommands } from './write-commands.js';

const SPEAK_OF_REPAIR = ['verify', 'protect', 'repair'];

async function fail(error: unknown): Promise<void> {
  // A reader such as `head` has had all that it wants.
  if (codeOf(error) === 'EPIPE') return;
  const fromParser = error instanceof CommanderError;
  if (fromParser && error.exitCode === Exit.done) return;
  const kind = fromParser ? 'usage' : error instanceof ColdframeError ? error.kind : 'failed';
  const message = causeOf(error);
  process.exitCode = EXIT_BY_ERROR[kind];
  if (!fromParser) printError(message);
  repairHint(kind === 'damage' && !SPEAK_OF_REPAIR.includes(program.args[0] ?? '')).forEach(
    printError,
  );
  if (process.argv.includes('--json')) await printJson({ error: { kind, message } });
}

const program = new Command('coldframe')
  .description('Lossless archives of EEG, CT and genome data, checked byte for byte.')
  .version(VERSION)
  .exitOverride()
  .configureOutput({
    outputError: (text, write) => write(text.split('\n').map(printable).join('\n')),
  });
addWriteCommands(program);
addReadCommands(program);
addRepairCommands(program);
addMachineCommands(program);

// A failed write is met where it is awaited.
process.stdout.on('error', () => undefined);
void program.parseAsync().catch(fail);
