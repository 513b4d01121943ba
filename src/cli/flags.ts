import { InvalidArgumentError, Option, type Command } from 'commander';
import { MODES, type CodingOptions } from '../engine/index.js';

const UNITS = 'KMGT';

export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function percent(text: string): number {
  const number = /^(\d+(?:\.\d+)?)%?$/.exec(text)?.[1];
  if (number === undefined) throw new InvalidArgumentError('It must be a percentage, such as 5.');
  return Number(number);
}

/** K, M, G and T are powers of 1024, with or without a B or iB. */
export function byteSize(text: string): number {
  const [, number, unit] = /^(\d+(?:\.\d+)?) ?(?:([KMGT])I?)?B?$/.exec(text.toUpperCase()) ?? [];
  if (number === undefined)
    throw new InvalidArgumentError('It must be a size, such as 512M or 2G.');
  return Math.round(Number(number) * 1024 ** (unit ? UNITS.indexOf(unit) + 1 : 0));
}

/** Counted from 0, both ends included, as in HTTP. Without an end, to the end of the file. */
export function byteRange(text: string): { start: number; end: number } {
  const [, start, last] = /^(\d{1,15})-(\d{0,15})$/.exec(text) ?? [];
  if (start === undefined || (last && Number(last) < Number(start))) {
    throw new InvalidArgumentError(
      'It must be START-END, counted from 0, with END not before START.',
    );
  }
  return { start: Number(start), end: last ? Number(last) + 1 : Infinity };
}

/** `-o -` would make a file of that name, and so would `-o --force` where a shell variable is empty. */
export function outputPath(text: string): string {
  if (/^(-|$)/.test(text)) {
    throw new InvalidArgumentError('It must be a path. Put ./ before one that starts with a dash.');
  }
  return text;
}

function chunkSize(text: string): number {
  const bytes = byteSize(/^(8|64)$/.test(text) ? `${text}K` : text);
  if (bytes !== 8192 && bytes !== 65536) throw new InvalidArgumentError('It must be 8K or 64K.');
  return bytes;
}

export function withJobFlags(command: Command): Command {
  return command
    .option('--threads <n>', 'worker threads (default: one per core)', wholeNumber)
    .addOption(
      new Option('--device <device>', 'where codecs run')
        .choices(['auto', 'cpu', 'cuda'])
        .default('auto'),
    );
}

export function withCommitFlag(command: Command): Command {
  return command.option('--commit <n>', 'read an earlier commit', wholeNumber);
}

export function withQuietFlag(command: Command): Command {
  return command.option('-q, --quiet', 'print the summary without the table');
}

export function withScanFlags(command: Command): Command {
  return withJobFlags(command)
    .option(
      '--exclude <glob>',
      'leave out what matches; may be repeated',
      (glob, globs: string[] = []) => [...globs, glob],
    )
    .option('--follow-links', 'take what links point to, not the links');
}

export function withCodingFlags(command: Command): Command {
  return withScanFlags(command)
    .option('--memory <size>', 'the memory budget, such as 512M', byteSize)
    .option('--layout <layout>', 'how headerless samples are laid out')
    .option('--chunk <size>', "GPX's lane length, 8K or 64K (default: 8K)", chunkSize)
    .addOption(
      new Option('--banks <form>', "GPX's bank form")
        .choices(['split', 'classic'])
        .default('split'),
    )
    .addOption(
      new Option('--gzip <how>', 'how gzip files are kept')
        .choices(['exact', 'content', 'store'])
        .default('exact'),
    );
}

export function withPackFlags(command: Command): Command {
  command.addOption(
    new Option('--mode <mode>', 'the representation').choices(MODES).default('auto'),
  );
  return withQuietFlag(withCodingFlags(command))
    .option('--parity <percent>', 'how much repair data; 0 for none (default: 5)', percent)
    .option('--resume', 'continue an interrupted job, with its own options');
}

export type CodingFlags<Options> = Options & { chunk?: CodingOptions['chunkBytes'] };

export function codingOptions<Options>(flags: CodingFlags<Options>): Options & CodingOptions {
  return { ...flags, chunkBytes: flags.chunk };
}
