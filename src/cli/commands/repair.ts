import { counted, sized } from '../../engine/base/wording.js';
import { REPAIR_OPTIONS } from '../../engine/options.js';
import { repair, type RepairOptions } from '../../engine/index.js';
import { protectionSentence } from '../../engine/protection-words.js';
import type { RepairReport } from '../../engine/reports.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { outputFlag } from '../flags.js';
import { damageLines, labelled, storedBytesMatched } from '../outcomes.js';

function repairOutcome(report: RepairReport): Outcome {
  const { archive, source, mendedBytes, shifts, ok } = report;
  const work = [
    ...(mendedBytes > 0 ? [`${counted(mendedBytes, 'byte')} mended`] : []),
    ...(shifts > 0 ? [`${counted(shifts, 'shift')} undone`] : []),
  ];
  const { mendedParts, linkedParts } = report;
  if (work.length === 0 && mendedParts.length > 0)
    work.push(`${counted(mendedParts.length, 'file')} of the set put right`);
  const done = work.join(' and ') || `${source} needed no byte changed, and was copied`;
  const whole = report.storedOnly
    ? storedBytesMatched(report)
    : `${archive} is whole: ${counted(report.files, 'file')}, ${sized(report.originalBytes)}, all verified.`;
  return {
    json: report,
    summary: [
      ...labelled('Mended', mendedParts),
      ...(ok ? [`${done}. ${whole}`, protectionSentence(report)] : []),
      ...(linkedParts > 0
        ? [
            `It shares ${counted(linkedParts, 'part')} with ${source}, as hard links, so it is no second copy of those.`,
          ]
        : []),
    ],
    problems: [
      ...labelled('Warning', report.warnings),
      ...damageLines(report.damage),
      ...labelled('Still damaged', report.damagedFiles),
      ...(ok ? [] : [`${done}, but ${archive} is still damaged. Extract it to restore the rest.`]),
    ],
    exit: !ok ? Exit.damage : report.droppedBytes > 0 ? Exit.incomplete : Exit.done,
  };
}

export const repairCommand: CliCommand<[string], RepairOptions & { output: string }> = {
  usage: 'repair <archive>',
  description: 'write a mended copy of a damaged archive or set',
  flags: { ...outputFlag('archive', 'the new archive to write'), ...REPAIR_OPTIONS },
  async run([archive], flags) {
    // Only the JSON lists the entries, and those of a set may not fit in memory.
    const onEntries = flags.json ? undefined : (): void => undefined;
    return repairOutcome(await repair(archive, flags.output, { ...flags, onEntries }));
  },
};
