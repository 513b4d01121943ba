import { LIST_OPTIONS } from '../../engine/commands/list.js';
import { list, type ListOptions } from '../../engine/index.js';
import type { CliCommand } from '../command.js';
import { EntryPrinter } from '../entry-printer.js';
import { readOutcome } from '../outcomes.js';
import { fileTable } from '../tables.js';

export const listCommand: CliCommand<[string, string[]], ListOptions> = {
  usage: 'list <archive> [path...]',
  description: 'list what an archive holds',
  flags: LIST_OPTIONS,
  async run([archive, paths], flags) {
    const printer = new EntryPrinter({ ...flags, isRow: () => true, onlyPrints: true });
    const result = await list(archive, { ...flags, paths, onEntries: printer.onEntries });
    return printer.outcomeOf(result, (listing) => ({
      ...readOutcome(listing),
      summary: listing.neededParts?.map(({ name }) => name) ?? fileTable(listing.entries),
    }));
  },
};
