import { counted, grouped, sized } from '../../engine/base/wording.js';
import { EXTRACT_OPTIONS } from '../../engine/commands/extract/extract.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { deviceSentences } from '../../engine/device-words.js';
import { extract, type ExtractOptions } from '../../engine/index.js';
import type { ExtractReport } from '../../engine/reports.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { outputFlag } from '../flags.js';
import { damageLines, isFileReport, labelled, repairHint } from '../outcomes.js';

function extractOutcome(report: ExtractReport): Outcome {
  const { failed, alreadyThere, dryRun, replaced } = report;
  const missing = report.omitted.filter((one) => one.missing);
  const amount = `${counted(report.entries.filter(isFileReport).length, 'file')}, ${sized(report.restoredBytes)},`;
  const damaged = report.damage.length > 0 || failed.some((one) => one.damaged);
  const there = alreadyThere > 0 ? ` ${grouped(alreadyThere)} of them had been there already.` : '';
  return {
    json: report,
    summary: [
      ...labelled(dryRun ? 'Differs, and is replaced by --force' : 'Replaced', replaced),
      ...omissionLines(report.omitted.filter((one) => !one.missing)),
      dryRun
        ? `${amount} would be restored to ${report.target}.${there} Nothing was written.`
        : `${amount} restored to ${report.target} and matched by SHA-256.${there}`,
      ...deviceSentences(report.devices),
    ],
    problems: [
      ...report.renamed.map(({ path, onDisk }) => `Renamed: ${path} -> ${onDisk}`),
      ...labelled('A file in place of the link', report.linksAsFiles),
      ...labelled('Warning', report.warnings),
      ...damageLines(report.damage),
      ...failed.map(({ path, reason, leftAlone }) =>
        leftAlone
          ? `Left alone: ${path}: ${reason}; --force replaces it`
          : `Not restored: ${path}: ${reason}`,
      ),
      ...omissionLines(missing),
      ...repairHint(damaged),
    ],
    exit: damaged
      ? Exit.damage
      : failed.length > 0
        ? Exit.failed
        : missing.length + report.dangling.length > 0
          ? Exit.incomplete
          : Exit.done,
  };
}

export const extractCommand: CliCommand<[string, string[]], ExtractOptions & { output: string }> = {
  usage: 'extract <archive> [path...]',
  description: 'restore files into a folder',
  flags: { ...outputFlag('dir', 'the folder to restore into'), ...EXTRACT_OPTIONS },
  run: async ([archive, paths], flags) =>
    extractOutcome(await extract(archive, flags.output, { ...flags, paths })),
};
