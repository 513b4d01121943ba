import { Command, CommanderError } from 'commander';
import { causeOf } from '../engine/base/errors.js';
import { printable } from '../engine/base/wording.js';
import { ColdframeError, VERSION } from '../engine/index.js';
import { exactArguments } from './arguments.js';
import { EXIT_BY_ERROR, Exit, register } from './command.js';
import { COMMANDS } from './commands/index.js';
import { repairHint } from './outcomes.js';
import { isClosedPipe, printError, printJson } from './output.js';

const LARGE_HEAP_BYTES = 48 * 1024 * 1024;
const HEAP_WATCH_MS = 500;
const SPEAK_OF_REPAIR = ['verify', 'protect', 'repair'];

async function fail(error: unknown): Promise<void> {
  if (isClosedPipe(error)) return;
  const fromParser = error instanceof CommanderError;
  if (fromParser && error.exitCode === Exit.done) return;
  const kind = fromParser ? 'usage' : error instanceof ColdframeError ? error.kind : 'failed';
  const message = fromParser ? withoutPassphrase(causeOf(error)) : causeOf(error);
  // Damage that was found matters more than the failure to print it.
  if (process.exitCode !== Exit.damage) process.exitCode = EXIT_BY_ERROR[kind];
  const hint = repairHint(kind === 'damage' && !SPEAK_OF_REPAIR.includes(program.args[0] ?? ''));
  if (!fromParser) printError([message, ...hint].join(' '));
  const absentParts = error instanceof ColdframeError ? error.absentParts : undefined;
  if (process.argv.includes('--json')) await printJson({ error: { kind, message, absentParts } });
}

/** The parser repeats an option that it does not know, such as `--passphrase=SECRET`. */
function withoutPassphrase(text: string): string {
  return text.replace(/(unknown option '--[\w-]*pass[\w-]*)=.*'/s, "$1'");
}

const program = new Command('coldframe')
  .description('Lossless archives of EEG, CT and genome data, checked byte for byte.')
  .version(VERSION)
  .exitOverride()
  .configureOutput({
    outputError: (text, write) =>
      write(withoutPassphrase(text).split('\n').map(printable).join('\n')),
  });
for (const command of COMMANDS) register(program, command);

// V8 lets its heap grow to four times what is in use: gigabytes, for half a million files. Small
// heaps are left alone, because frequent collections and a changed flag both cost time.
const heapWatch = setInterval(() => {
  const v8 = process.getBuiltinModule('node:v8');
  if (v8.getHeapStatistics().used_heap_size < LARGE_HEAP_BYTES) return;
  v8.setFlagsFromString('--heap-growing-percent=20');
  clearInterval(heapWatch);
}, HEAP_WATCH_MS).unref();

// A failed write is handled where it is awaited. If a failure cannot be printed, the exit code tells.
const ignore = (): void => undefined;
for (const stream of [process.stdout, process.stderr]) stream.on('error', ignore);
program.parseAsync(exactArguments(), { from: 'user' }).catch(fail).catch(ignore);
