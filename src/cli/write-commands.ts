import type { Command } from 'commander';
import { add, compare, pack, remove } from '../engine/index.js';
import type { AddOptions, CompareOptions, PackOptions, RemoveOptions } from '../engine/index.js';
import { archivedPaths, diskPath } from './arguments.js';
import { action } from './command.js';
import {
  byteSize,
  codingOptions,
  outputPath,
  withCodingFlags,
  withJobFlags,
  withPackFlags,
  withQuietFlag,
  type CodingFlags,
} from './flags.js';
import { packOutcome, removeOutcome } from './outcomes.js';
import { trialTable } from './tables.js';

export function addWriteCommands(program: Command): void {
  action<[string[]], CodingFlags<PackOptions> & { output: string }>(
    withPackFlags(
      program
        .command('pack <source...>')
        .requiredOption('-o, --output <archive>', 'the archive to write', outputPath),
    )
      .description('pack files and folders into a new archive, and check that they come back')
      .option('--force', "replace an existing archive, and discard another job's saved work"),
    async ([sources], flags) =>
      packOutcome(await pack(sources.map(diskPath), flags.output, codingOptions(flags))),
  );

  action<[string, string[]], CodingFlags<AddOptions>>(
    withPackFlags(program.command('add <archive> <source...>'))
      .description('append new files to an archive')
      .option('--replace', 'take files that have changed; their earlier versions stay')
      .option('--force', 'discard what another, interrupted job has saved'),
    async ([archive, sources], flags) =>
      packOutcome(await add(archive, sources.map(diskPath), codingOptions(flags)), true),
  );

  action<[string, string[]], RemoveOptions>(
    withQuietFlag(withJobFlags(program.command('remove <archive> <path...>')))
      .description('erase files, and their earlier versions, from an archive')
      .option('--memory <size>', 'the memory budget, such as 512M', byteSize)
      .option('--dry-run', 'say what would happen, and change nothing'),
    async ([archive, paths], flags) =>
      removeOutcome(await remove(archive, await archivedPaths(archive, paths), flags)),
  );

  action<[string[]], CodingFlags<CompareOptions> & { sample?: number }>(
    withCodingFlags(program.command('compare <source...>'))
      .description('show the size and time of every mode that applies')
      .option('--sample <size>', 'how much of each kind of data to code (default: 64M)', byteSize),
    async ([sources], flags) => {
      const trials = await compare(sources.map(diskPath), {
        ...codingOptions(flags),
        sampleBytes: flags.sample,
      });
      return {
        json: { trials },
        summary: trials.length > 0 ? trialTable(trials) : ['There is no data to code.'],
      };
    },
  );
}
