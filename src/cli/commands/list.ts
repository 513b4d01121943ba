export const listCommand: CliCommand<[string, string[]], ListOptions> = {
  usage: 'list <archive> [path...]',
  description: 'list what an archive holds',
  flags: LIST_OPTIONS,
  async run([archive, paths], flags) {
    const listing = await list(archive, { ...flags, paths });
    return { ...readOutcome(listing), summary: fileTable(listing.entries) };
  },
};
