import { groupsOf } from '../../engine/base/collections.js';
import { counted, grouped, sized, someOf } from '../../engine/base/wording.js';
import { VERIFY_MANY_OPTIONS, digestsFor } from '../../engine/commands/verify/many.js';
import { VERIFY_OPTIONS } from '../../engine/commands/verify/verify.js';
import { deviceSentences } from '../../engine/device-words.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { Inclusion } from '../../engine/files/inclusion.js';
import {
  verify,
  verifyMany,
  type VerifyManyOptions,
  type VerifyOptions,
} from '../../engine/index.js';
import { insideSentence, keyInsideSentence } from '../../engine/pipeline/scan/archive-place.js';
import { protectionSentence } from '../../engine/protection-words.js';
import type { Differences, VerifyReport } from '../../engine/reports.js';
import { diskPath } from '../arguments.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { EntryPrinter } from '../entry-printer.js';
import { QUIET_FLAG } from '../flags.js';
import {
  damageLines,
  inParts,
  isFileReport,
  labelled,
  matched,
  storedBytesMatched,
} from '../outcomes.js';
import { fileTable } from '../tables.js';
import { manyOutcome, unexpectedLines } from './verify-many.js';

/** What a comparison did not cover, and what it took each folder for. */
function scopeLines({ compared, renamed, linksAsFiles, excluded, beside }: Differences): string[] {
  return [
    ...compared
      .filter(({ relation }) => relation !== 'same' && relation !== 'new')
      .map(({ source, path }) => `Compared ${source} with ${path} in the archive.`),
    ...renamed.map(({ path, onDisk }) => `Found under another name: ${path} -> ${onDisk}`),
    ...labelled('A file in place of the link', linksAsFiles),
    ...labelled('Excluded, and not compared', excluded),
    ...labelled('Not in the archive, and not compared', beside),
  ];
}

function comparisonLines(differences: Differences, archivedFiles: number): string[] {
  const { identical, contentMatched, changed, missing, added, unreadable } = differences;
  const lines = [
    ...labelled('Changed', changed),
    ...labelled('Missing', missing),
    ...labelled('New', added),
    ...labelled(
      'Not compared',
      unreadable.map(({ path, reason }) => `${path}: ${reason}`),
    ),
  ];
  const but = contentMatched > 0 ? `, and ${contentMatched} more by content only` : '';
  const rest = lines.length > 0 ? `; ${counted(lines.length, 'path')} did NOT` : '';
  const { filesOutside } = differences;
  const outside =
    filesOutside > 0
      ? ` The comparison left out ${grouped(filesOutside)} of the archive's ${counted(archivedFiles, 'file')}.`
      : '';
  return [
    ...scopeLines(differences),
    ...lines,
    `${counted(identical, 'file')} on disk matched the archive${but}${rest}.${outside}`,
  ];
}

function partStatusLines({ parts }: VerifyReport): string[] {
  const counts = groupsOf(parts, ({ status }) => status).map(
    (same) => `${grouped(same.length)} ${same[0]?.status}`,
  );
  return counts.length > 0 ? [`Parts: ${counts.join(', ')}.`] : [];
}

function wholeLines(report: VerifyReport, inclusion: Inclusion): string[] {
  const { files, byContent } = report.checked;
  const bytes = sized(report.checked.bytes);
  if (inclusion.isAll) {
    const amount = `${counted(files, 'file')}, ${bytes}${inParts(report)}`;
    return [
      `${report.archive} is whole: ${amount}. ${matched(byContent)}`,
      protectionSentence(report),
    ];
  }
  return [
    `Selected: ${grouped(files)} of ${counted(report.files, 'file')}, ${bytes}. ${matched(byContent, 'selected file')}`,
    `The rest of ${report.archive} was NOT verified.`,
  ];
}

function oldPartLines({ oldParts }: VerifyReport): string[] {
  if (oldParts.length === 0) return [];
  return [
    `An interrupted job has left old parts, which still hold any file that it erased and open with any key that it removed: ${someOf(oldParts)}. Run that command again to clear them away.`,
  ];
}

export function verifyOutcome(report: VerifyReport, { include }: VerifyOptions): Outcome {
  const inclusion = new Inclusion(include);
  const { differences, damagedFiles, uncommittedBytes } = report;
  const { files } = report.checked;
  const damaged = report.damage.length > 0 || damagedFiles.length > 0;
  const missing = report.omitted.filter((one) => one.missing && inclusion.has(one));
  // A comparison is asked for before the originals are deleted.
  const incomplete = differences !== null && missing.length + differences.beside.length > 0;
  const lost = report.storedOnly
    ? 'a full verify tells which files that costs'
    : damagedFiles.length > 0
      ? `${grouped(damagedFiles.length)} of ${counted(files, inclusion.isAll ? 'file' : 'selected file')} cannot be restored`
      : `every ${inclusion.isAll ? 'listed' : 'selected'} file can still be restored`;
  const verdict = damaged
    ? []
    : report.storedOnly
      ? [storedBytesMatched(report), protectionSentence(report)]
      : wholeLines(report, inclusion);
  return {
    json: report,
    table: report.storedOnly ? undefined : () => fileTable(report.entries.filter(isFileReport)),
    summary: [
      ...verdict,
      ...(report.expected?.digest === report.digest && !damaged
        ? ['It has the expected digest.']
        : []),
      ...deviceSentences(report.devices),
      ...(uncommittedBytes > 0
        ? [
            `${counted(uncommittedBytes, 'byte')} follow the last commit${damaged ? ' that can be read' : ' and are no part of it'}.`,
          ]
        : []),
      ...omissionLines(missing),
      ...(differences ? comparisonLines(differences, inclusion.isAll ? files : report.files) : []),
    ],
    problems: [
      ...oldPartLines(report),
      ...damageLines(report.damage),
      ...(differences?.archiveInside.map(insideSentence) ?? []),
      ...(differences?.keyInside.map(keyInsideSentence) ?? []),
      ...labelled('Damaged', damagedFiles),
      ...unexpectedLines(report),
      ...(damaged ? partStatusLines(report) : []),
      ...(damaged ? [`${report.archive} is damaged: ${lost}.`, protectionSentence(report)] : []),
    ],
    exit: !report.ok ? Exit.damage : incomplete ? Exit.incomplete : Exit.done,
  };
}

export const verifyCommand: CliCommand<[string[]], VerifyOptions & VerifyManyOptions> = {
  usage: 'verify <archive...>',
  description: 'check every byte, and decode every file',
  flags: { ...VERIFY_OPTIONS, ...VERIFY_MANY_OPTIONS, ...QUIET_FLAG },
  async run([archives], flags) {
    const [archive = '', ...others] = archives;
    if (others.length > 0) return manyOutcome(await verifyMany(archives, flags), flags);
    const [expectDigest] = digestsFor(archives, flags.expectDigests);
    const against = flags.against?.map(diskPath);
    const printer = new EntryPrinter({ ...flags, isRow: isFileReport });
    const { onEntries } = printer;
    const result = await verify(archive, { ...flags, against, expectDigest, onEntries });
    return printer.outcomeOf(result, (report) => verifyOutcome(report, flags));
  },
};
