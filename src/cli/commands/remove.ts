import { counted, sized } from '../../engine/base/wording.js';
import { REMOVE_OPTIONS } from '../../engine/options.js';
import { remove, type RemoveOptions } from '../../engine/index.js';
import type { RemoveReport } from '../../engine/reports.js';
import { archivedPaths } from '../arguments.js';
import type { CliCommand, Outcome } from '../command.js';
import { QUIET_FLAG } from '../flags.js';
import { labelled, replacedLines, rewrittenSentence } from '../outcomes.js';

function removeOutcome(report: RemoveReport): Outcome {
  const { dryRun, removed, recoded, rewritten } = report;
  const checked = report.set ? `. ${rewrittenSentence(report)}` : ', all verified.';
  return {
    json: report,
    table: () => [
      ...labelled(dryRun ? 'Would remove' : 'Removed', removed),
      ...labelled(dryRun ? 'Would code again' : 'Coded again', recoded),
      ...(dryRun ? [] : replacedLines(report)),
    ],
    summary: [
      ...(dryRun
        ? rewritten.map(
            ({ name, present }) => `Would write again: ${name}${present ? '' : ' (not here)'}`,
          )
        : []),
      dryRun
        ? 'Nothing was changed.'
        : `${counted(removed.length, 'path')} erased from every commit. ${report.archive} now holds ${counted(report.files, 'file')} in ${sized(report.archiveBytes)}${checked}`,
    ],
    problems: [
      ...labelled('Still holds the same bytes', report.copiesKept),
      ...labelled('Warning', report.warnings),
    ],
  };
}

export const removeCommand: CliCommand<[string, string[]], RemoveOptions> = {
  usage: 'remove <archive> [path...]',
  description: 'erase files, and their earlier versions, from an archive',
  flags: { ...REMOVE_OPTIONS, ...QUIET_FLAG },
  run: async ([archive, paths], flags) =>
    removeOutcome(await remove(archive, await archivedPaths(archive, paths, flags), flags)),
};
