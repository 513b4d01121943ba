import { ColdframeError } from '../../engine/base/errors.js';
import { counted } from '../../engine/base/wording.js';
import { PLAN_OPTIONS } from '../../engine/commands/cluster/plan.js';
import { SLURM_OPTIONS, requireSlurm } from '../../engine/commands/cluster/slurm/submit.js';
import {
  discardJob,
  submitToSlurm,
  waitForSlurm,
  type JobOptions,
  type PlanOptions,
  type SlurmOptions,
} from '../../engine/index.js';
import type { CliCommand, Outcome } from '../command.js';
import type { EntryForm } from '../entry-printer.js';
import type { Flag } from '../flags.js';
import { printError } from '../output.js';
import { jobOutcome } from './job-outcome.js';
import type { Plannable } from './plan.js';
import { statusOutcome } from './steps.js';

type SlurmFlags = SlurmOptions & PlanOptions & JobOptions & EntryForm & { detach?: boolean };

const SLURM_FLAGS: Record<string, Flag> = {
  ...SLURM_OPTIONS,
  detach: { flag: '--detach', help: 'with --slurm: return once the jobs are submitted' },
  ...PLAN_OPTIONS,
};
const PICK_UP = 'The same command with --resume picks it up again.';

async function runOnSlurm(
  { plan }: Plannable,
  operands: never,
  flags: SlurmFlags,
): Promise<Outcome> {
  // Planning may take hours, so what can be refused is refused first.
  await requireSlurm(flags);
  const { job } = await plan(operands, flags as never);
  const status = await submitToSlurm(job, flags).catch((error: unknown) => {
    // Ctrl-C may have ended an sbatch that had done its work. The wait cancels whatever is queued.
    if (flags.signal?.aborted) return undefined;
    if (!(error instanceof ColdframeError)) throw error;
    throw new ColdframeError(
      error.kind,
      `${error.message} The plan is kept in ${job}: add --resume to submit it again.`,
      { cause: error },
    );
  });
  if (status && flags.detach && !flags.signal?.aborted) {
    const outcome = statusOutcome(status);
    return { ...outcome, summary: [...(outcome.summary ?? []), PICK_UP] };
  }
  if (process.stderr.isTTY && status && !status.ended) {
    const shares = counted(status.sharesLeft.length, 'share');
    printError(
      `Slurm has ${shares} to do. Ctrl-C cancels that, but closing the terminal does not. ${PICK_UP}`,
    );
  }
  let hasReport = false;
  const outcome = await jobOutcome(job, flags, async (hooks) => {
    const result = await waitForSlurm(job, { ...flags, ...hooks });
    hasReport = result.report !== null;
    return result;
  });
  // A report that nobody has seen is kept.
  return { ...outcome, afterwards: hasReport ? () => discardJob(job) : undefined };
}

/** The whole command, which `--slurm` moves to a cluster. */
export function withSlurm(plannable: Plannable): CliCommand<never, SlurmFlags> {
  const { whole } = plannable;
  const added = Object.entries(SLURM_FLAGS).filter(([name]) => !(name in whole.flags));
  return {
    ...whole,
    flags: { ...whole.flags, ...Object.fromEntries(added) },
    run(operands, flags) {
      if (flags.slurm !== undefined) return runOnSlurm(plannable, operands, flags);
      const stray = added.find(([name]) => name in flags)?.[1].flag?.split(' ')[0];
      if (stray) throw new ColdframeError('usage', `${stray} needs --slurm.`);
      return whole.run(operands, flags as never);
    },
  };
}
