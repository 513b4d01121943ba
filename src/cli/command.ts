import { SingleBar } from 'cli-progress';
import type { Command } from 'commander';
import { Keyring, type Secrets } from '../engine/archive/keys/keyring.js';
import { sized } from '../engine/base/wording.js';
import type { ErrorKind, JobOptions, Progress } from '../engine/index.js';
import { commanderOption, type Flag } from './flags.js';
import { printError, printJson, printLines, writeOut } from './output.js';
import { passphrasePrompt } from './prompt.js';

export const Exit = { done: 0, failed: 1, usage: 2, incomplete: 3, damage: 4 } as const;

export const EXIT_BY_ERROR: Record<ErrorKind, number> = {
  usage: Exit.usage,
  failed: Exit.failed,
  cancelled: Exit.failed,
  damage: Exit.damage,
};

/** What a command has to say, in both of its forms. */
export interface Outcome {
  json: object;
  /** Printed as it is. */
  document?: Uint8Array;
  /** The rows that --quiet leaves out. */
  table?: () => Iterable<string>;
  summary?: Iterable<string>;
  /** Why rows that came earlier could not be printed. Nothing may follow them. */
  printFailure?: { error: unknown };
  /** For standard error, in both forms. */
  problems?: string[];
  exit?: number;
  /** Done once all of this has been printed. */
  afterwards?: () => Promise<void>;
}

interface OutputFlags {
  json?: boolean;
  quiet?: boolean;
}

const STOP_SIGNALS = ['SIGINT', 'SIGTERM'];

/** Ctrl-C cancels the job and lets it clean up; a second one ends the process at once. */
async function cancellable<T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const cancel = (): void => controller.abort();
  for (const signal of STOP_SIGNALS) process.once(signal, cancel);
  try {
    return await job(controller.signal);
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, cancel);
  }
}

async function printOutcome(outcome: Outcome, { json, quiet }: OutputFlags): Promise<void> {
  try {
    if (outcome.printFailure) throw outcome.printFailure.error;
    if (json) {
      await printJson(outcome.json);
    } else {
      if (outcome.document) await writeOut(outcome.document);
      if (outcome.table && !quiet) await printLines(outcome.table());
      await printLines(outcome.summary ?? []);
    }
  } finally {
    // What is not in the archive must be told even if nobody reads the table to its end.
    outcome.problems?.forEach(printError);
  }
}

function progressBar(): { onProgress?: (progress: Progress) => void; stop(): void } {
  if (!process.stderr.isTTY) return { stop: () => undefined };
  const bar = new SingleBar({
    format: '{stage} {bar} {percentage}%  {done}  {files} files',
    clearOnComplete: true,
    linewrap: true,
    barsize: 24,
  });
  let started = false;
  return {
    onProgress({ stage, doneBytes, totalBytes, doneFiles }) {
      const fields = { stage: stage.padEnd(9), done: sized(doneBytes), files: doneFiles };
      if (!started) bar.start(1, 0, fields);
      started = true;
      bar.update(totalBytes > 0 ? doneBytes / totalBytes : 0, fields);
    },
    stop() {
      bar.stop();
      started = false;
    },
  };
}

export interface CliCommand<Operands extends unknown[] = never, Flags = never> {
  /** The command that this is a subcommand of. */
  within?: { name: string; description: string };
  usage: string;
  description: string;
  /** By the names under which `run` gets their values. */
  flags: Record<string, Flag>;
  /** The flags come with a job's progress and cancellation. */
  run(operands: Operands, flags: Flags & OutputFlags & JobOptions): Promise<Outcome>;
}

export function register(
  program: Command,
  { within, usage, description, flags: table, run }: CliCommand,
): void {
  const parent = within
    ? (program.commands.find((one) => one.name() === within.name) ??
      program.command(within.name).description(within.description))
    : program;
  const command = parent.command(usage).description(description);
  const options = Object.entries({
    ...table,
    json: { flag: '--json', help: 'print one JSON document' },
  })
    .filter(([, { flag }]) => flag !== undefined)
    .map(([name, flag]) => ({ name, option: commanderOption(flag) }));
  for (const { option } of options) command.addOption(option);

  command.action(async () => {
    // The engine has the same defaults, and must tell them from choices: a resumed job keeps its own.
    const flags: OutputFlags & Secrets = Object.fromEntries(
      options
        .filter(({ option }) => command.getOptionValueSource(option.attributeName()) === 'cli')
        .map(({ name, option }) => [name, command.getOptionValue(option.attributeName())]),
    );
    const { onProgress, stop } = progressBar();
    const keyring =
      'keyring' in table ? new Keyring(flags, { ask: passphrasePrompt(stop) }) : undefined;
    const outcome = await cancellable((signal) =>
      run(command.processedArgs as never, { ...flags, keyring, onProgress, signal } as never),
    ).finally(stop);
    process.exitCode = outcome.exit ?? Exit.done;
    await printOutcome(outcome, flags);
    await outcome.afterwards?.();
  });
}
