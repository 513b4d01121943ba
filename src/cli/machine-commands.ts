import type { Command } from 'commander';
import { doctor } from '../engine/index.js';
import { action } from './command.js';
import { demo } from './demo.js';
import { factTable } from './tables.js';

export function addMachineCommands(program: Command): void {
  action(program.command('doctor').description('show what Coldframe runs on here'), async () => {
    const diagnosis = await doctor();
    const { gpu } = diagnosis;
    const summary = factTable({
      Coldframe: `${diagnosis.version}, archive format ${diagnosis.formatVersion}`,
      Node: `${diagnosis.node} on ${diagnosis.platform}`,
      CPU: `${diagnosis.threads} threads, ${diagnosis.instructionSet} kernels`,
      GPU: gpu.name ?? `none: ${gpu.reason}`,
    });
    return { json: diagnosis, summary };
  });

  action(
    program.command('demo').description('pack and restore a small synthetic lab folder'),
    (_, flags) => demo(flags),
  );
}
