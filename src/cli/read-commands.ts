import { Option, type Command } from 'commander';
import { pathText } from '../engine/base/path-text.js';
import { omissionLines } from '../engine/export/omissions.js';
import { requireReportPlace } from '../engine/export/save-report.js';
import {
  ColdframeError,
  REPORT_FORMATS,
  cat,
  extract,
  info,
  list,
  report,
  saveReport,
  verify,
  type CatOptions,
  type ExtractOptions,
  type OpenOptions,
  type ReportFormat,
  type ReportOptions,
  type VerifyOptions,
} from '../engine/index.js';
import { diskPath } from './arguments.js';
import { Exit, action, type Outcome } from './command.js';
import {
  byteRange,
  outputPath,
  withCommitFlag,
  withJobFlags,
  withQuietFlag,
  withScanFlags,
} from './flags.js';
import {
  extractOutcome,
  infoOutcome,
  listOutcome,
  readOutcome,
  verifyOutcome,
} from './outcomes.js';
import { writeOut } from './output.js';

/** A JSON document holds its data in memory, so it is meant for ranges and small files. */
const JSON_DATA_BYTES = 256 * 1024 * 1024;

async function catOutcome(
  archive: string,
  path: string,
  flags: CatOptions & { json?: boolean },
): Promise<Outcome> {
  if (!flags.json) return readOutcome(await cat(archive, path, writeOut, flags));
  const parts: Buffer[] = [];
  let bytes = 0;
  const { damage } = await cat(
    archive,
    path,
    (part) => {
      if ((bytes += part.length) > JSON_DATA_BYTES)
        throw new ColdframeError('usage', 'With --json, cat prints at most 256 MiB. Use --range.');
      parts.push(Buffer.from(part));
    },
    flags,
  );
  return readOutcome({ path, bytes, base64: Buffer.concat(parts).toString('base64'), damage });
}

type ReportFlags = ReportOptions & {
  format: ReportFormat;
  output?: string;
  force?: boolean;
};

async function reportOutcome(archive: string, flags: ReportFlags): Promise<Outcome> {
  const { format, output } = flags;
  if (output !== undefined) requireReportPlace(archive, output, flags);
  const { bytes, damaged, omitted } = await report(archive, format, flags);
  if (output !== undefined) saveReport(archive, output, bytes, flags);
  const missing = omitted.filter((one) => one.missing);
  return {
    json: { format, damaged, omitted, output, text: output === undefined ? pathText(bytes) : null },
    document: output === undefined ? bytes : undefined,
    summary:
      output === undefined
        ? []
        : [`Wrote ${output}. It lists paths, which can identify a patient.`],
    problems: [
      ...omissionLines(missing),
      ...(damaged ? [`${archive} is damaged. "coldframe verify" says where.`] : []),
    ],
    exit: damaged ? Exit.damage : missing.length > 0 ? Exit.incomplete : Exit.done,
  };
}

export function addReadCommands(program: Command): void {
  const reading = (usage: string, description: string): Command =>
    withCommitFlag(program.command(usage).description(description));

  action<[string, string[]], OpenOptions>(
    reading('list <archive> [path...]', 'list what an archive holds'),
    async ([archive, paths], flags) => listOutcome(await list(archive, { ...flags, paths })),
  );

  action<[string], OpenOptions>(
    reading('info <archive>', "show an archive's totals, commits and what it left out"),
    async ([archive], flags) => infoOutcome(await info(archive, flags)),
  );

  action<[string], VerifyOptions>(
    withQuietFlag(
      withScanFlags(reading('verify <archive>', 'check every byte, and decode every file')),
    ).option('--against <source...>', 'also compare with the originals, by their bytes'),
    async ([archive], flags) =>
      verifyOutcome(await verify(archive, { ...flags, against: flags.against?.map(diskPath) })),
  );

  action<[string, string[]], ExtractOptions & { output: string }>(
    withJobFlags(reading('extract <archive> [path...]', 'restore files into a folder'))
      .requiredOption('-o, --output <dir>', 'the folder to restore into', outputPath)
      .option('--force', 'replace files that differ')
      .option('--dry-run', 'say what would be replaced, and write nothing'),
    async ([archive, paths], flags) =>
      extractOutcome(await extract(archive, flags.output, { ...flags, paths })),
  );

  action<[string, string], CatOptions>(
    withJobFlags(reading('cat <archive> <path>', 'write one file to standard output'))
      .option(
        '--range <start-end>',
        'only these bytes, counted from 0, both ends included',
        byteRange,
      )
      .option('--content', 'what a gzip file holds, not the gzip file')
      .option('--region <name:start-end>', 'only these bases of a FASTA record, counted from 1'),
    ([archive, path], flags) => catOutcome(archive, path, flags),
  );

  action<[string], ReportFlags>(
    withJobFlags(
      reading('report <archive>', 'write a record of the files, or a list of their checksums'),
    )
      .addOption(
        new Option('--format <format>', 'the form of the report')
          .choices(REPORT_FORMATS)
          .makeOptionMandatory(),
      )
      .option('-o, --output <file>', 'write it here, not to standard output', outputPath)
      .option('--force', 'replace that file, unless it is an archive'),
    ([archive], flags) => reportOutcome(archive, flags),
  );
}
