import { LIST_OPTIONS } from '../../engine/commands/list.js';
import { list, type ListOptions } from '../../engine/index.js';
import type { CliCommand } from '../command.js';
import { readOutcome } from '../outcomes.js';
import { fileTable } from '../tables.js';

export const listCommand: CliCommand<[string, string[]], ListOptions> = {
  usage: 'list <archive> [path...]',
  description: 'list what an archive holds',
  flags: LIST_OPTIONS,
  async run([archive, paths], flags) {
    const listing = await list(archive, { ...flags, paths });
    return { ...readOutcome(listing), summary: fileTable(listing.entries) };
  },
};
