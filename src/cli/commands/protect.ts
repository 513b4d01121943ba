export const protectCommand: CliCommand<[string], ProtectOptions & { parity?: number }> = {
  usage: 'protect <archive>',
  description: 'verify an archive, and add repair data that covers all of it',
  flags: PROTECT_OPTIONS,
  async run([archive], flags) {
      const parity = flags.parity ?? Math.max(DEFAULT_PARITY, (await info(archive)).parityPercent);
      const report = await protect(archive, parity, flags);
      return {
        json: report,
        summary: [
          `${archive} is whole, and has ${report.parityPercent}% repair data: ${sized(report.archiveBytes)} in all.`,
          survivalSentence(report.survivesBytes),
        ],
        problems: labelled('Warning', report.warnings),
      };
},
};
