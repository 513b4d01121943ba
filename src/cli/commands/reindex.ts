import { counted } from '../../engine/base/wording.js';
import { REINDEX_OPTIONS } from '../../engine/commands/sets/reindex.js';
import { reindex, type ReindexOptions } from '../../engine/index.js';
import { Exit, type CliCommand } from '../command.js';
import { labelled } from '../outcomes.js';

export const reindexCommand: CliCommand<[string], ReindexOptions> = {
  usage: 'reindex <set>',
  description: 'rebuild the index of a set from its parts',
  flags: REINDEX_OPTIONS,
  async run([set], flags) {
    const report = await reindex(set, flags);
    const { archive, files, commit, lacking } = report;
    const parts = counted(report.set?.parts.length ?? 0, 'part');
    return {
      json: report,
      summary: [
        ...report.renamed.map(({ found, name }) => `${found} is named ${name} again.`),
        `The index of ${archive} now lists ${counted(files, 'file')} in ${parts}, from ${counted(commit, 'commit')}. No data was checked.`,
      ],
      problems: [
        ...report.passedOver.map(({ name, reason }) => `Not listed: ${name} ${reason}.`),
        ...labelled('Lacking', lacking),
        ...labelled('Warning', report.warnings),
      ],
      exit: lacking.length > 0 ? Exit.incomplete : Exit.done,
    };
  },
};
