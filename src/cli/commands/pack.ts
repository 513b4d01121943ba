import { counted, grouped, sized } from '../../engine/base/wording.js';
import { omissionLines } from '../../engine/export/omissions.js';
import { deviceSentences } from '../../engine/device-words.js';
import { pack, type PackOptions } from '../../engine/index.js';
import { PACK_OPTIONS, type EntryHooks } from '../../engine/options.js';
import { survivalSentence } from '../../engine/protection-words.js';
import type { PackReport } from '../../engine/reports.js';
import { diskPath } from '../arguments.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { EntryPrinter, type EntryForm } from '../entry-printer.js';
import { QUIET_FLAG, outputFlag } from '../flags.js';
import { LOST_KEY, inParts, isFileReport, labelled, matched } from '../outcomes.js';
import { PackTally } from '../pack-tally.js';
import { fileTable } from '../tables.js';

const EARLIER_UNCHECKED =
  'That holds if the earlier data is whole, which "coldframe verify" checks.';

const seconds = (milliseconds: number): string => `${(milliseconds / 1000).toFixed(2)} s`;

function repairData({ parityPercent, survivesBytes }: PackReport): string {
  return parityPercent > 0
    ? `It has ${parityPercent}% repair data. ${survivalSentence(survivesBytes)}`
    : 'It has no repair data: "coldframe protect" adds some.';
}

export function packOutcome(
  report: PackReport,
  isAddition = false,
  tally = new PackTally().add(report.entries),
): Outcome {
  const missing = report.omitted.filter((one) => one.missing).length;
  const whole = `${counted(report.files, 'file')}, ${sized(report.originalBytes)} -> ${sized(report.archiveBytes)}${inParts(report)}`;
  const added = `${counted(tally.files, 'file')} added, ${grouped(report.unchanged.length)} unchanged. It now holds `;
  return {
    json: report,
    table: () => fileTable(report.entries.filter(isFileReport)),
    summary: [
      ...tally.layouts.lines,
      ...tally.notes.lines,
      `${report.archive}: ${isAddition ? added : ''}${whole}${report.set ? ',' : ''} in ${seconds(report.elapsedMs)} (${report.device}).`,
      ...deviceSentences(report.devices),
      ...(tally.files > 0 && missing === 0
        ? [matched(tally.byContent, isAddition ? 'added file' : 'file')]
        : []),
      repairData(report),
      ...(isAddition && report.survivesBytes > 0 ? [EARLIER_UNCHECKED] : []),
      ...(report.encrypted && !isAddition ? [LOST_KEY] : []),
    ],
    problems: [
      ...tally.warnings,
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

/** Runs a `pack` or `add`, which hands the entries of a set over as it goes. */
export async function packing(
  run: (hooks: EntryHooks) => Promise<PackReport>,
  { json, quiet }: EntryForm,
  isAddition = false,
): Promise<Outcome> {
  const [printer, tally] = [
    new EntryPrinter({ json, quiet, isRow: isFileReport }),
    new PackTally(),
  ];
  const result = await run({
    onEntries: (entries) => (tally.add(entries), printer.onEntries(entries)),
  });
  tally.add(result.entries);
  return printer.outcomeOf(result, (report) => packOutcome(report, isAddition, tally));
}

export const packCommand: CliCommand<[string[]], PackOptions & { output: string }> = {
  usage: 'pack <source...>',
  description: 'pack files and folders into a new archive, and check that they come back',
  flags: { ...outputFlag('archive', 'the archive to write'), ...PACK_OPTIONS, ...QUIET_FLAG },
  run: ([sources], flags) =>
    packing((hooks) => pack(sources.map(diskPath), flags.output, { ...flags, ...hooks }), flags),
};
