import { doctor } from '../../engine/index.js';
import type { CliCommand } from '../command.js';
import { factTable } from '../tables.js';

export const doctorCommand: CliCommand<[], object> = {
  usage: 'doctor',
  description: 'show what Coldframe runs on here',
  flags: {},
  async run() {
    const diagnosis = await doctor();
    const { gpu } = diagnosis;
    const summary = factTable({
      Coldframe: `${diagnosis.version}, archive format ${diagnosis.formatVersion}`,
      Node: `${diagnosis.node} on ${diagnosis.platform}`,
      CPU: `${diagnosis.threads} threads, ${diagnosis.instructionSet} kernels`,
      GPU: gpu.name ?? `none: ${gpu.reason}`,
    });
    return { json: diagnosis, summary };
  },
};
