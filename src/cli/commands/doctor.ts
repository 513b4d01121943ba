import { DOCTOR_OPTIONS } from '../../engine/commands/doctor.js';
import { doctor, type DoctorOptions } from '../../engine/index.js';
import { Exit, type CliCommand } from '../command.js';
import { factTable, speedTable } from '../tables.js';

export const doctorCommand: CliCommand<[], DoctorOptions> = {
  usage: 'doctor',
  description: 'show what Coldframe runs on here',
  flags: DOCTOR_OPTIONS,
  async run(_operands, flags) {
    const diagnosis = await doctor(flags);
    const { gpu, cards, mount, speeds } = diagnosis;
    const named = cards.map(({ name, failure }) =>
      failure ? `${name}, not used: ${failure}` : name,
    );
    const facts = factTable({
      Coldframe: `${diagnosis.version}, archive format ${diagnosis.formatVersion}`,
      Node: `${diagnosis.node} on ${diagnosis.platform}`,
      CPU: `${diagnosis.threads} threads, ${diagnosis.instructionSet} kernels`,
      GPU: named.join('; ') || `none: ${gpu.reason}`,
      Mounting: mount.possible ? 'through FUSE' : `not possible: ${mount.reason}`,
    });
    return {
      json: diagnosis,
      summary: [...facts, ...(speeds.length > 0 ? ['', ...speedTable(speeds)] : [])],
      exit: speeds.every(({ agrees }) => agrees) ? Exit.done : Exit.failed,
    };
  },
};
