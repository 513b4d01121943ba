import { JobFolder } from '../../engine/commands/cluster/job-folder.js';
import type { JobResult } from '../../engine/index.js';
import type { EntryHooks } from '../../engine/options.js';
import { Exit, type Outcome } from '../command.js';
import { EntryPrinter, type EntryForm } from '../entry-printer.js';
import { isFileReport } from '../outcomes.js';
import { PackTally } from '../pack-tally.js';
import { extractOutcome } from './extract.js';
import { packOutcome } from './pack.js';
import { verifyOutcome } from './verify.js';

const ENDED_EARLIER = 'The job had ended earlier. This does not show what has changed since.';

function outcomeOf(result: JobResult, printer = new EntryPrinter({}), tally?: PackTally): Outcome {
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
  if (result.command === 'extract') return printer.outcomeOf(result.report, extractOutcome);
  if (result.command === 'verify')
    return printer.outcomeOf(result.report, (report) => verifyOutcome(report, result));
  return printer.outcomeOf(result.report, (report) => packOutcome(report, false, tally));
}

export const exitCodeOf = (result: JobResult): number => outcomeOf(result).exit ?? Exit.done;

/** Gets a job's result, and says what the whole command says on one machine. */
export async function jobOutcome(
  job: string,
  { json, quiet }: EntryForm,
  result: (hooks: EntryHooks) => Promise<JobResult>,
): Promise<Outcome> {
  const { record, ending } = new JobFolder(job);
  const { command } = record;
  const isRow = command === 'extract' ? undefined : isFileReport;
  const printer = new EntryPrinter({ json, quiet, isRow });
  const tally = command === 'pack' ? new PackTally() : undefined;
  const onEntries: EntryHooks['onEntries'] = (some) => (tally?.add(some), printer.onEntries(some));
  const outcome = outcomeOf(await result({ onEntries }), printer, tally);
  if (!ending) return outcome;
  // Beside a JSON document, only standard error can say it.
  const lines = json ? 'problems' : 'summary';
  return { ...outcome, [lines]: [...(outcome[lines] ?? []), ENDED_EARLIER] };
}
