export const addCommand: CliCommand<[string, string[]], AddOptions> = {
  usage: 'add <archive> <source...>',
  description: 'append new files to an archive',
  flags: { ...ADD_OPTIONS, ...QUIET_FLAG },
  run: async ([archive, sources], flags) => packOutcome(await add(archive, sources.map(diskPath), flags), true),
};
