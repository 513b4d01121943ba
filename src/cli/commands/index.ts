/** In the order in which the help lists them. */
export const COMMANDS: CliCommand[] = [
  packCommand, addCommand, removeCommand, compareCommand, listCommand, infoCommand, verifyCommand, extractCommand, catCommand, reportCommand, protectCommand, repairCommand, doctorCommand, demoCommand,
];
