import { CAT_OPTIONS } from '../../engine/commands/cat.js';
import { ColdframeError, cat, type CatOptions } from '../../engine/index.js';
import type { CliCommand, Outcome } from '../command.js';
import { readOutcome } from '../outcomes.js';
import { writeOut } from '../output.js';

/** A JSON document holds its data in memory, so it is meant for ranges and small files. */
const JSON_DATA_BYTES = 256 * 1024 * 1024;

async function catOutcome(
  archive: string,
  path: string,
  flags: CatOptions & { json?: boolean },
): Promise<Outcome> {
  if (!flags.json) return readOutcome(await cat(archive, path, writeOut, flags));
  const parts: Buffer[] = [];
  let bytes = 0;
  const { damage } = await cat(
    archive,
    path,
    (part) => {
      if ((bytes += part.length) > JSON_DATA_BYTES)
        throw new ColdframeError('usage', 'With --json, cat prints at most 256 MiB. Use --range.');
      parts.push(Buffer.from(part));
    },
    flags,
  );
  return readOutcome({ path, bytes, base64: Buffer.concat(parts).toString('base64'), damage });
}

export const catCommand: CliCommand<[string, string], CatOptions> = {
  usage: 'cat <archive> <path>',
  description: 'write one file to standard output',
  flags: CAT_OPTIONS,
  run: ([archive, path], flags) => catOutcome(archive, path, flags),
};
