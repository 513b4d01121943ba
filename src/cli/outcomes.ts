import { counted, grouped, ratio, sized } from '../engine/base/wording.js';
import { omissionLines } from '../engine/export/omissions.js';
import type {
  ArchiveInfo,
  Damage,
  Differences,
  ExtractReport,
  FileReport,
  Listing,
  PackReport,
  RemoveReport,
  VerifyReport,
} from '../engine/index.js';
import { insideSentence } from '../engine/pipeline/scan/archive-place.js';
import { protectionSentence, survivalSentence } from '../engine/protection-words.js';
import { Exit, type Outcome } from './command.js';
import { factTable, fileTable } from './tables.js';

const isFile = ({ type }: FileReport): boolean => type === 'file';
const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;

export function damageLines(damage: Damage[]): string[] {
  return damage.map(({ what }) => `Damage: ${what}`);
}

/** Only `verify` looks at all the damage, so only it can promise anything. */
export function repairHint(damaged: boolean): string[] {
  return damaged ? ['"coldframe verify" tells whether "coldframe repair" can mend it.'] : [];
}

export function labelled(label: string, paths: string[]): string[] {
  return paths.map((path) => `${label}: ${path}`);
}

function matched(files: FileReport[], noun = 'file'): string {
  const byContent = files.filter(({ check }) => check === 'content-matched').length;
  const but = byContent > 0 ? `, ${counted(byContent, 'gzip file')} by content only` : '';
  return `Every ${noun} was restored and matched${but}.`;
}

/** What a comparison did not cover, and what it took each folder for. */
function scopeLines({ compared, excluded, beside }: Differences): string[] {
  return [
    ...compared
      .filter(({ relation }) => relation !== 'same' && relation !== 'new')
      .map(({ source, path }) => `Compared ${source} with ${path} in the archive.`),
    ...labelled('Excluded, and not compared', excluded),
    ...labelled('No source of the archive, and not compared', beside),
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

function repairData({ parityPercent, survivesBytes }: PackReport): string {
  return parityPercent > 0
    ? `It has ${parityPercent}% repair data. ${survivalSentence(survivesBytes)}`
    : 'It has no repair data: "coldframe protect" adds some.';
}

/** Why files were not coded as asked, each reason once. */
function reasonLines(files: FileReport[]): string[] {
  const byNote = new Map<string, string[]>();
  for (const { note, path } of files) {
    if (note) (byNote.get(note) ?? byNote.set(note, []).get(note))?.push(path);
  }
  return Array.from(
    byNote,
    ([note, [first, ...rest]]) =>
      `Note: ${first}${rest.length > 0 ? ` and ${counted(rest.length, 'other')}` : ''}: ${note}`,
  );
}

export function packOutcome(report: PackReport, isAddition = false): Outcome {
  const files = report.entries.filter(isFile);
  const missing = report.omitted.filter((one) => one.missing).length;
  const whole = `${counted(report.files, 'file')}, ${sized(report.originalBytes)} -> ${sized(report.archiveBytes)}`;
  const added = `${counted(files.length, 'file')} added, ${grouped(report.unchanged.length)} unchanged. It now holds `;
  const measures = Object.entries(report.measures).map(
    ([name, value]) => `${name} ${grouped(Math.round(value))}`,
  );
  return {
    json: report,
    table: () => fileTable(files),
    summary: [
      ...reasonLines(files),
      ...(measures.length > 0 ? [`Figures: ${measures.join(', ')}`] : []),
      `${report.archive}: ${isAddition ? added : ''}${whole} in ${seconds(report.elapsedMs)} (${report.device}).`,
      ...(files.length > 0 && missing === 0
        ? [matched(files, isAddition ? 'added file' : 'file')]
        : []),
      repairData(report),
    ],
    problems: [
      ...files.flatMap(({ path, warnings }) =>
        warnings.map((warning) => `WARNING: ${path}: ${warning}`),
      ),
      ...labelled('Warning', report.warnings),
      ...omissionLines(report.omitted),
      ...(missing > 0
        ? [
            `The data of ${counted(missing, 'path')} is not in the archive. The rest was restored and matched.`,
          ]
        : []),
    ],
    exit: missing > 0 ? Exit.incomplete : Exit.done,
  };
}

export function removeOutcome(report: RemoveReport): Outcome {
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

export function readOutcome<Result extends { damage: Damage[] }>(result: Result): Outcome {
  const { damage } = result;
  return {
    json: result,
    problems: [...damageLines(damage), ...repairHint(damage.length > 0)],
    exit: damage.length > 0 ? Exit.damage : Exit.done,
  };
}

export function listOutcome(listing: Listing): Outcome {
  return { ...readOutcome(listing), summary: fileTable(listing.entries) };
}

export function infoOutcome(info: ArchiveInfo): Outcome {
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

function deviceLines({ device }: { device: string }): string[] {
  return device === 'CPU' ? [] : [`Device: ${device}.`];
}

export function verifyOutcome(report: VerifyReport): Outcome {
  const { differences, damagedFiles, uncommittedBytes } = report;
  const files = report.entries.filter(isFile);
  const damaged = report.damage.length > 0 || damagedFiles.length > 0;
  const missing = report.omitted.filter((one) => one.missing);
  // A comparison is asked for before the originals are deleted.
  const incomplete = differences !== null && missing.length > 0;
  const lost =
    damagedFiles.length > 0
      ? `${grouped(damagedFiles.length)} of ${counted(files.length, 'file')} cannot be restored`
      : 'every listed file can still be restored';
  const verdict = damaged
    ? []
    : [
        `${report.archive} is whole: ${counted(files.length, 'file')}, ${sized(report.originalBytes)}. ${matched(files)}`,
        protectionSentence(report),
      ];
  return {
    json: report,
    table: () => fileTable(files),
    summary: [
      ...verdict,
      ...deviceLines(report),
      ...(uncommittedBytes > 0
        ? [
            `${counted(uncommittedBytes, 'byte')} follow the last commit${damaged ? ' that can be read' : ' and are no part of it'}.`,
          ]
        : []),
      ...omissionLines(missing),
      ...(differences ? comparisonLines(differences, files.length) : []),
    ],
    problems: [
      ...damageLines(report.damage),
      ...(differences?.archiveInside.map(insideSentence) ?? []),
      ...labelled('Damaged', damagedFiles),
      ...(damaged ? [`${report.archive} is damaged: ${lost}.`, protectionSentence(report)] : []),
    ],
    exit: !report.ok ? Exit.damage : incomplete ? Exit.incomplete : Exit.done,
  };
}

export function extractOutcome(report: ExtractReport): Outcome {
  const { failed, alreadyThere, dryRun, replaced } = report;
  const missing = report.omitted.filter((one) => one.missing);
  const amount = `${counted(report.entries.filter(isFile).length, 'file')}, ${sized(report.restoredBytes)},`;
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
      ...deviceLines(report),
    ],
    problems: [
      ...labelled('Warning', report.warnings),
      ...damageLines(report.damage),
      ...failed.map(
        ({ path, reason, leftAlone }) =>
          `${leftAlone ? 'Left alone' : 'Not restored'}: ${path}: ${reason}`,
      ),
      ...omissionLines(missing),
      ...repairHint(damaged),
    ],
    exit: damaged
      ? Exit.damage
      : failed.length > 0
        ? Exit.failed
        : missing.length > 0
          ? Exit.incomplete
          : Exit.done,
  };
}
