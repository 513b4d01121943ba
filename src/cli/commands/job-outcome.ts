import type { JobResult } from '../../engine/index.js';
import { Exit, type Outcome } from '../command.js';
import { extractOutcome } from './extract.js';
import { packOutcome } from './pack.js';
import { verifyOutcome } from './verify.js';

/** What the whole command says on one machine. */
export function jobOutcome(result: JobResult): Outcome {
  if (result.report === null) {
    const { command, exitCode = Exit.failed } = result;
    const verdict = exitCode === Exit.done ? 'and all went well' : 'and did NOT report success';
    return {
      json: result,
      summary: [
        `The job to ${command} has ended, ${verdict}. Its report is encrypted: "coldframe finish" prints it, with --identity or --passphrase-file.`,
      ],
      exit: exitCode,
    };
  }
  if (result.command === 'pack') return packOutcome(result.report);
  if (result.command === 'extract') return extractOutcome(result.report);
  return verifyOutcome(result.report, result);
}

export const exitCodeOf = (result: JobResult): number => jobOutcome(result).exit ?? Exit.done;
