import { add, type AddOptions } from '../../engine/index.js';
import { ADD_OPTIONS } from '../../engine/options.js';
import { diskPath } from '../arguments.js';
import type { CliCommand } from '../command.js';
import { QUIET_FLAG } from '../flags.js';
import { packing } from './pack.js';

export const addCommand: CliCommand<[string, string[]], AddOptions> = {
  usage: 'add <archive> <source...>',
  description: 'append new files to an archive',
  flags: { ...ADD_OPTIONS, ...QUIET_FLAG },
  run: ([archive, sources], flags) =>
    packing((hooks) => add(archive, sources.map(diskPath), { ...flags, ...hooks }), flags, true),
};
