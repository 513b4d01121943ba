import { counted, sized } from '../../engine/base/wording.js';
import { asksForEncryption } from '../../engine/commands/export/encryption.js';
import { EXPORT_OPTIONS } from '../../engine/commands/export/export.js';
import { omissionLines } from '../../engine/export/omissions.js';
import {
  ColdframeError,
  exportFiles,
  type ExportOptions,
  type ExportReport,
} from '../../engine/index.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { outputFlag } from '../flags.js';
import { LOST_KEY, labelled } from '../outcomes.js';
import { writeOut } from '../output.js';

const STANDARD_OUTPUT = '-';
const SAME_KEYS =
  'It is encrypted for those who can open the archive. For someone else, give --recipient or --encrypt.';

type ExportFlags = ExportOptions & { output: string; json?: boolean };

function exportOutcome(report: ExportReport, flags: ExportFlags): Outcome {
  const { output, format, dangling } = report;
  const missing = report.omitted.filter((one) => one.missing);
  const summary = [
    ...omissionLines(report.omitted.filter((one) => !one.missing)),
    `${counted(report.files, 'file')}, ${sized(report.originalBytes)}, matched by SHA-256 and exported to ${output} (${sized(report.outputBytes)}).`,
    `${format === 'cfa' ? 'Digest' : 'SHA-256'}: ${report.digest}`,
    ...(report.encrypted ? [asksForEncryption(flags) ? LOST_KEY : SAME_KEYS] : []),
  ];
  return {
    json: report,
    summary: output === null ? [] : summary,
    problems: [
      ...labelled('Warning', report.warnings),
      ...labelled('Its target is not in the export', dangling),
      ...(dangling.length > 0 && !flags.followLinks
        ? ['--follow-links also exports what links lead to in the archive.']
        : []),
      ...omissionLines(missing),
    ],
    exit: missing.length + dangling.length > 0 ? Exit.incomplete : Exit.done,
  };
}

function outputOf({ output, json }: ExportFlags): string | typeof writeOut {
  if (output !== STANDARD_OUTPUT) return output;
  if (json) throw new ColdframeError('usage', '--json and "-o -" cannot share standard output.');
  if (process.stdout.isTTY)
    throw new ColdframeError(
      'usage',
      'Standard output is a terminal. Send it to a file or a pipe.',
    );
  return writeOut;
}

const { output: pathFlag } = outputFlag(
  'file',
  'the file to write, or - for tar on standard output',
);

export const exportCommand: CliCommand<[string, string[]], ExportFlags> = {
  usage: 'export <archive> [path...]',
  description: 'write some files as a tar file, a zip file or a new archive',
  flags: {
    output: {
      ...pathFlag,
      parse: (text) => (text === STANDARD_OUTPUT ? text : pathFlag.parse?.(text)),
    },
    ...EXPORT_OPTIONS,
  },
  run: async ([archive, paths], flags) =>
    exportOutcome(await exportFiles(archive, outputOf(flags), { ...flags, paths }), flags),
};
