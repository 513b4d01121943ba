import { counted, grouped, sized } from '../../engine/base/wording.js';
import { EXTRACT_OPTIONS } from '../../engine/commands/extract/extract.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { deviceSentences } from '../../engine/device-words.js';
import { extract, type ExtractOptions } from '../../engine/index.js';
import { partsAmount } from '../../engine/part-words.js';
import type { ExtractReport } from '../../engine/reports.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { EntryPrinter } from '../entry-printer.js';
import { outputFlag } from '../flags.js';
import { absenceLines, damageLines, labelled, partLines, repairHint } from '../outcomes.js';

export function extractOutcome(report: ExtractReport): Outcome {
  const { failed, alreadyThere, dryRun, replaced } = report;
  const missing = report.omitted.filter((one) => one.missing);
  const amount = `${counted(report.restoredFiles, 'file')}, ${sized(report.restoredBytes)},`;
  const damaged = report.damage.length > 0 || failed.some((one) => one.damaged);
  const read = report.neededParts.filter(({ present }) => present);
  const there = alreadyThere > 0 ? ` ${grouped(alreadyThere)} of them had been there already.` : '';
  return {
    json: report,
    summary: [
      ...labelled(dryRun ? 'Differs, and is replaced by --force' : 'Replaced', replaced),
      ...omissionLines(report.omitted.filter((one) => !one.missing)),
      ...(dryRun ? partLines('Needs', report.neededParts) : []),
      dryRun
        ? `${amount} would be restored to ${report.target}.${there} Nothing was written.`
        : `${amount} restored to ${report.target} and matched by SHA-256.${there}`,
      ...(read.length > 0 ? [`That ${dryRun ? 'reads' : 'read'} from ${partsAmount(read)}.`] : []),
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
      ...absenceLines(report.absentParts),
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
  async run([archive, paths], flags) {
    const printer = new EntryPrinter(flags);
    const { onEntries } = printer;
    const result = await extract(archive, flags.output, { ...flags, paths, onEntries });
    return printer.outcomeOf(result, extractOutcome);
  },
};
