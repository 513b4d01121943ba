import type { CliCommand } from '../command.js';
import { addCommand } from './add.js';
import { catCommand } from './cat.js';
import { compareCommand } from './compare.js';
import { demoCommand } from './demo.js';
import { doctorCommand } from './doctor.js';
import { encryptCommand } from './encrypt.js';
import { exportCommand } from './export.js';
import { findCommand } from './find.js';
import { infoCommand } from './info.js';
import { keysCommand } from './keys.js';
import { listCommand } from './list.js';
import { mountCommand } from './mount.js';
import { PLANNABLE, planCommands } from './plan.js';
import { protectCommand } from './protect.js';
import { reindexCommand } from './reindex.js';
import { removeCommand } from './remove.js';
import { repairCommand } from './repair.js';
import { reportCommand } from './report.js';
import { withSlurm } from './slurm.js';
import { discardCommand, finishCommand, runShareCommand, statusCommand } from './steps.js';

/** In the order in which the help lists them. */
export const COMMANDS: CliCommand[] = [
  withSlurm(PLANNABLE.pack),
  addCommand,
  removeCommand,
  compareCommand,
  listCommand,
  findCommand,
  infoCommand,
  withSlurm(PLANNABLE.verify),
  withSlurm(PLANNABLE.extract),
  exportCommand,
  catCommand,
  mountCommand,
  reportCommand,
  protectCommand,
  repairCommand,
  reindexCommand,
  encryptCommand,
  keysCommand,
  ...planCommands,
  runShareCommand,
  finishCommand,
  statusCommand,
  discardCommand,
  doctorCommand,
  demoCommand,
];
