import { groupsOf } from '../../engine/base/collections.js';
import { counted, grouped, sized } from '../../engine/base/wording.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { deviceSentences } from '../../engine/device-words.js';
import { pack, type PackOptions } from '../../engine/index.js';
import { PACK_OPTIONS } from '../../engine/options.js';
import { survivalSentence } from '../../engine/protection-words.js';
import type { FileReport, PackReport } from '../../engine/reports.js';
import { diskPath } from '../arguments.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { QUIET_FLAG, outputFlag } from '../flags.js';
import { LOST_KEY, isFileReport, labelled, matched } from '../outcomes.js';
import { fileTable } from '../tables.js';

const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;

function repairData({ parityPercent, survivesBytes }: PackReport): string {
  return parityPercent > 0
    ? `It has ${parityPercent}% repair data. ${survivalSentence(survivesBytes)}`
    : 'It has no repair data: "coldframe protect" adds some.';
}

/** What is to be said of some files, each thing once. */
function linesOn(files: FileReport[], label: string, field: 'note' | 'layout'): string[] {
  const groups = groupsOf(
    files.filter((file) => file[field]),
    (file) => file[field],
  );
  return groups.map(([first, ...rest]) => {
    const others = rest.length > 0 ? ` and ${counted(rest.length, 'other')}` : '';
    return `${label}: ${first?.path}${others}: ${first?.[field]}`;
  });
}

export function packOutcome(report: PackReport, isAddition = false): Outcome {
  const files = report.entries.filter(isFileReport);
  const missing = report.omitted.filter((one) => one.missing).length;
  const whole = `${counted(report.files, 'file')}, ${sized(report.originalBytes)} -> ${sized(report.archiveBytes)}`;
  const added = `${counted(files.length, 'file')} added, ${grouped(report.unchanged.length)} unchanged. It now holds `;
  return {
    json: report,
    table: () => fileTable(files),
    summary: [
      ...linesOn(files, 'Layout', 'layout'),
      ...linesOn(files, 'Note', 'note'),
      `${report.archive}: ${isAddition ? added : ''}${whole} in ${seconds(report.elapsedMs)} (${report.device}).`,
      ...deviceSentences(report.devices),
      ...(files.length > 0 && missing === 0
        ? [matched(files, isAddition ? 'added file' : 'file')]
        : []),
      repairData(report),
      ...(report.encrypted && !isAddition ? [LOST_KEY] : []),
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

export const packCommand: CliCommand<[string[]], PackOptions & { output: string }> = {
  usage: 'pack <source...>',
  description: 'pack files and folders into a new archive, and check that they come back',
  flags: { ...outputFlag('archive', 'the archive to write'), ...PACK_OPTIONS, ...QUIET_FLAG },
  run: async ([sources], flags) =>
    packOutcome(await pack(sources.map(diskPath), flags.output, flags)),
};
