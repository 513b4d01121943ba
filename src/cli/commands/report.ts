import { pathText } from '../../engine/base/path-text.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { SAVE_OPTIONS, requireReportPlace } from '../../engine/export/save-report.js';
import {
  REPORT_FORMATS,
  report,
  saveReport,
  type ReportFormat,
  type ReportOptions,
} from '../../engine/index.js';
import { READ_OPTIONS } from '../../engine/options.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { outputFlag } from '../flags.js';
import { absenceLines } from '../outcomes.js';

type ReportFlags = ReportOptions & {
  format: ReportFormat;
  output?: string;
  force?: boolean;
};

async function reportOutcome(archive: string, flags: ReportFlags): Promise<Outcome> {
  const { format, output } = flags;
  const leave = output === undefined ? {} : requireReportPlace(archive, output, flags);
  const { bytes, damaged, omitted, absentParts = [] } = await report(archive, format, flags);
  if (output !== undefined) saveReport(archive, output, bytes, { ...flags, ...leave });
  const missing = omitted.filter((one) => one.missing);
  return {
    json: {
      format,
      damaged,
      omitted,
      ...(absentParts.length > 0 && { absentParts }),
      output,
      text: output === undefined ? pathText(bytes) : null,
    },
    document: output === undefined ? bytes : undefined,
    summary:
      output === undefined
        ? []
        : [`Wrote ${output}. It lists paths, which can identify a patient.`],
    problems: [
      ...omissionLines(missing),
      ...absenceLines(absentParts),
      ...(damaged ? [`${archive} is damaged. "coldframe verify" says where.`] : []),
    ],
    exit: damaged
      ? Exit.damage
      : absentParts.length > 0
        ? Exit.failed
        : missing.length > 0
          ? Exit.incomplete
          : Exit.done,
  };
}

export const reportCommand: CliCommand<[string], ReportFlags> = {
  usage: 'report <archive>',
  description: 'write a record of the files, or a list of their checksums',
  flags: {
    format: {
      flag: '--format <format>',
      help: 'the form of the report',
      choices: REPORT_FORMATS,
      required: true,
    },
    ...outputFlag('file', 'write it here, not to standard output', false),
    ...SAVE_OPTIONS,
    ...READ_OPTIONS,
  },
  run: ([archive], flags) => reportOutcome(archive, flags),
};
