import { counted } from '../../engine/base/wording.js';
import { FIND_OPTIONS } from '../../engine/commands/find.js';
import { omissionLabel } from '../../engine/export/omissions.js';
import { find, type FindOptions, type FindReport } from '../../engine/index.js';
import { Exit, type CliCommand, type Outcome } from '../command.js';
import { labelled } from '../outcomes.js';
import { foundTable } from '../tables.js';

function findOutcome(report: FindReport, glob: string, archives: number, hasKey = false): Outcome {
  const { matches, leftOut, failures } = report;
  const isEmpty = matches.length + leftOut.length === 0;
  const searched = archives - failures.length;
  return {
    json: report,
    table: () => foundTable(matches),
    summary: leftOut.map(
      (one) => `${omissionLabel(one)}: ${one.archive}: ${one.path}: ${one.reason}`,
    ),
    problems: [
      ...labelled('Not encrypted', hasKey ? report.plain : []),
      ...failures.map(({ message }) => message),
      ...(isEmpty && searched > 0
        ? [
            `Nothing matches ${glob} in the ${counted(searched, 'archive')} that could be searched in full.`,
          ]
        : []),
    ],
    exit: failures.some(({ kind }) => kind === 'damage')
      ? Exit.damage
      : isEmpty || failures.length > 0
        ? Exit.failed
        : Exit.done,
  };
}

export const findCommand: CliCommand<[string, string[]], FindOptions> = {
  usage: 'find <glob> <archive...>',
  description: 'search every commit of some archives for paths',
  flags: FIND_OPTIONS,
  run: async ([glob, archives], flags) =>
    findOutcome(await find(glob, archives, flags), glob, archives.length, flags.keyring?.isGiven),
};
