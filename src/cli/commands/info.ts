function infoOutcome(info: ArchiveInfo): Outcome {
  const facts = factTable({
    Archive: info.archive,
    Format: `version ${info.formatVersion}`,
    Holds: `${counted(info.files, 'file')}, ${counted(info.folders, 'folder')}, ${counted(info.links, 'link')}`,
    Original: `${grouped(info.originalBytes)} bytes`,
    Packed: `${grouped(info.archiveBytes)} bytes in ${counted(info.frames, 'frame')}, ratio ${ratio(info.originalBytes, info.archiveBytes)}`,
    'Repair data': info.parityPercent > 0 ? `${info.parityPercent}%` : 'none',
    Digest: info.digest,
    ...Object.fromEntries(info.commits.map(({ number, time }) => [`Commit ${number}`, time])),
  });
  return { ...readOutcome(info), summary: [...facts, ...omissionLines(info.omitted)] };
}

export const infoCommand: CliCommand<[string], OpenOptions> = {
  usage: 'info <archive>',
  description: "show an archive's totals, commits and what it left out",
  flags: OPEN_OPTIONS,
  run: async ([archive], flags) => infoOutcome(await info(archive, flags)),
};
