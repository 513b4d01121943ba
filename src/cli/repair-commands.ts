import type { Command } from 'commander';
import { DEFAULT_PARITY } from '../engine/archive/parity/protection.js';
import { counted, sized } from '../engine/base/wording.js';
import {
  info,
  protect,
  repair,
  type ProtectOptions,
  type RepairOptions,
  type RepairReport,
} from '../engine/index.js';
import { protectionSentence, survivalSentence } from '../engine/protection-words.js';
import { Exit, action, type Outcome } from './command.js';
import { outputPath, percent, withJobFlags } from './flags.js';
import { damageLines, labelled } from './outcomes.js';

function repairOutcome(report: RepairReport): Outcome {
  const { archive, source, mendedBytes, shifts, ok } = report;
  const work = [
    ...(mendedBytes > 0 ? [`${counted(mendedBytes, 'byte')} mended`] : []),
    ...(shifts > 0 ? [`${counted(shifts, 'shift')} undone`] : []),
  ];
  const done = work.join(' and ') || `${source} needed no byte changed, and was copied`;
  const whole = `${archive} is whole: ${counted(report.files, 'file')}, ${sized(report.originalBytes)}, all verified.`;
  return {
    json: report,
    summary: ok ? [`${done}. ${whole}`, protectionSentence(report)] : [],
    problems: [
      ...labelled('Warning', report.warnings),
      ...damageLines(report.damage),
      ...labelled('Still damaged', report.damagedFiles),
      ...(ok ? [] : [`${done}, but ${archive} is still damaged. Extract it to restore the rest.`]),
    ],
    exit: !ok ? Exit.damage : report.droppedBytes > 0 ? Exit.incomplete : Exit.done,
  };
}

export function addRepairCommands(program: Command): void {
  action<[string], ProtectOptions & { parity?: number }>(
    withJobFlags(program.command('protect <archive>'))
      .description('verify an archive, and add repair data that covers all of it')
      .option(
        '--parity <percent>',
        'how much repair data (default: 5, or more if it has more)',
        percent,
      ),
    async ([archive], flags) => {
      const parity = flags.parity ?? Math.max(DEFAULT_PARITY, (await info(archive)).parityPercent);
      const report = await protect(archive, parity, flags);
      return {
        json: report,
        summary: [
          `${archive} is whole, and has ${report.parityPercent}% repair data: ${sized(report.archiveBytes)} in all.`,
          survivalSentence(report.survivesBytes),
        ],
        problems: labelled('Warning', report.warnings),
      };
    },
  );

  action<[string], RepairOptions & { output: string }>(
    withJobFlags(program.command('repair <archive>'))
      .description('write a mended copy of a damaged archive')
      .requiredOption('-o, --output <archive>', 'the new archive to write', outputPath)
      .option('--force', 'replace an existing archive'),
    async ([archive], flags) => repairOutcome(await repair(archive, flags.output, flags)),
  );
}
