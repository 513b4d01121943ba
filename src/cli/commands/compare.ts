import { COMPARE_OPTIONS } from '../../engine/commands/compare.js';
import { compare, type CompareOptions } from '../../engine/index.js';
import { diskPath } from '../arguments.js';
import type { CliCommand } from '../command.js';
import { trialTable } from '../tables.js';

export const compareCommand: CliCommand<[string[]], CompareOptions> = {
  usage: 'compare <source...>',
  description: 'show the size and time of every mode that applies',
  flags: COMPARE_OPTIONS,
  async run([sources], flags) {
    const trials = await compare(sources.map(diskPath), flags);
    return {
      json: { trials },
      summary: trials.length > 0 ? trialTable(trials) : ['There is no data to code.'],
    };
  },
};
