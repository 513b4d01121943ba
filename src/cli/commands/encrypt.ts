import { counted, sized } from '../../engine/base/wording.js';
import { ENCRYPT_OPTIONS } from '../../engine/options.js';
import { encrypt, type EncryptOptions } from '../../engine/index.js';
import type { CliCommand } from '../command.js';
import { outputFlag } from '../flags.js';
import { LOST_KEY, labelled } from '../outcomes.js';

export const encryptCommand: CliCommand<[string], EncryptOptions & { output: string }> = {
  usage: 'encrypt <archive>',
  description: 'write an encrypted copy of a plain archive',
  flags: { ...outputFlag('archive', 'the copy to write'), ...ENCRYPT_OPTIONS },
  async run([archive], flags) {
    const report = await encrypt(archive, flags.output, flags);
    return {
      json: report,
      summary: [
        `${report.archive}: ${counted(report.files, 'file')} in ${sized(report.archiveBytes)}, all verified.`,
        LOST_KEY,
        `${archive} is unchanged, and still readable without a key.`,
      ],
      problems: labelled('Warning', report.warnings),
    };
  },
};
