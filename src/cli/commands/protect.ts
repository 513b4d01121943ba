import { DEFAULT_PARITY } from '../../engine/archive/parity/protection.js';
import { sized } from '../../engine/base/wording.js';
import { PROTECT_OPTIONS } from '../../engine/commands/protect.js';
import { info, protect, type ProtectOptions } from '../../engine/index.js';
import { survivalSentence } from '../../engine/protection-words.js';
import type { CliCommand } from '../command.js';
import { labelled, replacedLines, rewrittenSentence } from '../outcomes.js';

export const protectCommand: CliCommand<[string], ProtectOptions & { parity?: number }> = {
  usage: 'protect <archive>',
  description: 'verify an archive, and add repair data that covers all of it',
  flags: PROTECT_OPTIONS,
  async run([archive], flags) {
    const parity =
      flags.parity ?? Math.max(DEFAULT_PARITY, (await info(archive, flags)).parityPercent);
    const report = await protect(archive, parity, flags);
    return {
      json: report,
      summary: [
        ...replacedLines(report),
        ...(report.set ? [rewrittenSentence(report)] : []),
        `${archive} ${report.set?.parts.some(({ present }) => !present) ? '' : 'is whole, and '}has ${report.parityPercent}% repair data: ${sized(report.archiveBytes)} in all.`,
        survivalSentence(report.survivesBytes),
      ],
      problems: labelled('Warning', report.warnings),
    };
  },
};
