import { existsSync } from 'node:fs';
import { COMMAND_LINE_ADVICE } from '../../engine/base/advice.js';
import { hasWildcard } from '../../engine/base/globs.js';
import { onDisk } from '../../engine/base/path-text.js';
import { counted, grouped } from '../../engine/base/wording.js';
import { isUnexpected } from '../../engine/commands/verify/expected-digest.js';
import type {
  ArchiveVerdict,
  VerifyManyOptions,
  VerifyManyReport,
  VerifyReport,
} from '../../engine/index.js';
import { protectionSentence } from '../../engine/protection-words.js';
import { Exit, type Outcome } from '../command.js';
import { damageLines, labelled } from '../outcomes.js';
import { verdictTable } from '../tables.js';

export function unexpectedLines(report: Omit<VerifyReport, 'entries'>): string[] {
  const { archive, digest, commit, expected } = report;
  if (!expected || !isUnexpected(report)) return [];
  if (expected.commit !== null)
    return [
      `${archive} has the expected digest at commit ${expected.commit}, but commit ${commit} was verified. "--commit ${expected.commit}" reads that one.`,
    ];
  return digest === ''
    ? [`The digest of ${archive} is lost to damage, so it cannot be compared.`]
    : [
        `${archive} is NOT the archive that was recorded: its digest is ${digest}, not ${expected.digest}.`,
      ];
}

function problemsOf({ archive, status, report, error }: ArchiveVerdict): string[] {
  if (!report) {
    // Other commands take paths after the archive.
    const isGlob = hasWildcard(archive) && !existsSync(onDisk(archive));
    const advice = isGlob ? [COMMAND_LINE_ADVICE['select-by-glob']] : [];
    return [`${archive}: ${error?.message}`, ...advice];
  }
  const damage = [
    ...damageLines(report.damage),
    ...labelled('Damaged', report.damagedFiles),
    protectionSentence(report),
  ];
  return [...(status === 'damaged' ? labelled(archive, damage) : []), ...unexpectedLines(report)];
}

export function manyOutcome(
  result: VerifyManyReport,
  { include = [], storedOnly, keyring }: VerifyManyOptions,
): Outcome {
  const { archives } = result;
  const count = (wanted: ArchiveVerdict['status']): number =>
    archives.filter(({ status }) => status === wanted).length;
  const isPartial = include.length > 0;
  const faults = Object.entries({
    damaged: count('damaged'),
    'not as recorded': count('different'),
    'not checked': count('failed'),
  })
    .filter(([, number]) => number > 0)
    .map(([what, number]) => `; ${grouped(number)} ${what}`);
  const plain = archives.filter(({ report }) => keyring?.isGiven && report && !report.encrypted);
  const share = `${grouped(count('whole'))} of ${counted(archives.length, 'archive')}`;
  return {
    json: result,
    table: () => verdictTable(archives, isPartial),
    summary: [
      isPartial
        ? `The selected files are whole in ${share}${faults.join('')}. The rest was NOT verified.`
        : `${share} whole${faults.join('')}.${storedOnly ? ' No file was decoded.' : ''}`,
    ],
    problems: [
      ...labelled(
        'Not encrypted',
        plain.map(({ archive }) => archive),
      ),
      ...archives.flatMap(problemsOf),
    ],
    // What was found outweighs what could not be looked at.
    exit:
      count('damaged') + count('different') > 0
        ? Exit.damage
        : count('failed') > 0
          ? Exit.failed
          : Exit.done,
  };
}
