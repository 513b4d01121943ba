function removeOutcome(report: RemoveReport): Outcome {
  const { dryRun, removed, recoded } = report;
  return {
    json: report,
    table: () => [
      ...labelled(dryRun ? 'Would remove' : 'Removed', removed),
      ...labelled(dryRun ? 'Would code again' : 'Coded again', recoded),
    ],
    summary: [
      dryRun
        ? 'Nothing was changed.'
        : `${counted(removed.length, 'path')} erased from every commit. ${report.archive} now holds ${counted(report.files, 'file')} in ${sized(report.archiveBytes)}, all verified.`,
    ],
    problems: [
      ...labelled('Still holds the same bytes', report.copiesKept),
      ...labelled('Warning', report.warnings),
    ],
  };
}

export const removeCommand: CliCommand<[string, string[]], RemoveOptions> = {
  usage: 'remove <archive> <path...>',
  description: 'erase files, and their earlier versions, from an archive',
  flags: { ...REMOVE_OPTIONS, ...QUIET_FLAG },
  run: async ([archive, paths], flags) => removeOutcome(await remove(archive, await archivedPaths(archive, paths), flags)),
};
