import { counted } from '../../engine/base/wording.js';
import { TREE_OPTIONS } from '../../engine/files/tree/open-tree.js';
import { mount, type MountOptions } from '../../engine/index.js';
import { partsAmount } from '../../engine/part-words.js';
import { Exit, type CliCommand } from '../command.js';
import { damageLines, repairHint } from '../outcomes.js';
import { printError, printLines } from '../output.js';

export const mountCommand: CliCommand<[string, string], MountOptions> = {
  usage: 'mount <archive> <dir>',
  description: 'show an archive as a read-only folder, until stopped',
  flags: TREE_OPTIONS,
  async run([archive, folder], flags) {
    const { info, ended } = await mount(archive, folder, {
      ...flags,
      onFailure: ({ message }) => printError(message),
    });
    damageLines(info.damage).forEach(printError);
    const lacking = info.omitted.filter(({ missing }) => missing).length;
    if (lacking > 0)
      printError(`${counted(lacking, 'path')} never got packed: "coldframe info" lists them.`);
    const absent = info.set?.parts.filter(({ present }) => !present) ?? [];
    if (absent.length > 0)
      printError(`Not here: ${partsAmount(absent)}. Their files can be read once they arrive.`);
    const commit = info.commits.length > 1 ? `, at commit ${info.commit},` : '';
    const ready = `${archive}${commit} is mounted on ${folder}. Ctrl-C unmounts it.`;
    // The folder is of use whether or not anybody reads this.
    if (!flags.json) await printLines([ready]).catch(() => undefined);

    const report = await ended;
    const { damage, failures } = report;
    const isDamaged = damage.length > 0 || failures.some(({ kind }) => kind === 'damage');
    return {
      json: report,
      problems: repairHint(isDamaged),
      exit: isDamaged ? Exit.damage : failures.length > 0 ? Exit.failed : Exit.done,
    };
  },
};
