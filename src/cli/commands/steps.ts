// The steps of a job as commands of their own, for whatever runs them on many machines.
import { ColdframeError } from '../../engine/base/errors.js';
import { counted, grouped, listed, sized } from '../../engine/base/wording.js';
import { SHARE_OPTIONS, STEP_OPTIONS } from '../../engine/commands/cluster/run-shares.js';
import { groupsOf, without } from '../../engine/base/collections.js';
import { KEY_OPTIONS } from '../../engine/archive/keys/key-options.js';
import {
  discardJob,
  finishJob,
  jobStatus,
  runShares,
  type FinishOptions,
  type JobStatus,
  type KeyOptions,
  type ShareOptions,
} from '../../engine/index.js';
import { diskPath } from '../arguments.js';
import type { CliCommand, Outcome } from '../command.js';
import { QUIET_FLAG } from '../flags.js';
import { exitCodeOf, jobOutcome } from './job-outcome.js';

function shareNumber(text: string): number {
  if (/^\d{1,9}$/.test(text) && Number(text) > 0) return Number(text);
  throw new ColdframeError('usage', `A share is a whole number from 1, and ${text} is none.`);
}

export function statusOutcome(status: JobStatus): Outcome {
  const { job, command, archive, shares, sharesLeft, ended, keyFile, amounts, errors } = status;
  const bytes = amounts ? `, ${sized(amounts.doneBytes)} of ${sized(amounts.totalBytes)}` : '';
  const isPartlyDone = sharesLeft.length > 0 && sharesLeft.length < shares;
  const kinds = groupsOf(status.queue, ({ task, state, reason }) => `${!task} ${state} ${reason}`);
  return {
    json: status,
    summary: [
      `${job}: a job to ${command} ${archive}.`,
      ended
        ? 'It has ended. "coldframe finish" prints its report.'
        : `${grouped(shares - sharesLeft.length)} of ${counted(shares, 'share')} done${bytes}.`,
      ...(isPartlyDone ? [`Still to do: ${listed(sharesLeft)}.`] : []),
      ...kinds.flatMap((same) =>
        same.slice(0, 1).map(({ id, task, state, reason }) => {
          const what = task ? counted(same.length, 'task') : 'the finish';
          return `In Slurm, job ${id.replace(/_.*/, '')}: ${what} ${state}${reason ? ` (${reason})` : ''}.`;
        }),
      ),
      ...errors.map(({ share, message }) => `${share ? `Share ${share}` : 'Finish'}: ${message}`),
      ...(keyFile ? [`Until it ends, ${keyFile} is a key to the set.`] : []),
    ],
  };
}

// A step has no `keyring`, so it never asks for a passphrase, and may name a key file that is gone.

export const runShareCommand: CliCommand<[string, string[]], ShareOptions> = {
  usage: 'run-share <job> [share...]',
  description: 'do shares of a planned job; by default, all that are left',
  flags: without(SHARE_OPTIONS, 'keyring'),
  async run([job, numbers], flags) {
    const shares = numbers.length > 0 ? numbers.map(shareNumber) : undefined;
    const report = await runShares(diskPath(job), { ...flags, shares });
    const { ran, alreadyDone, ended } = report;
    const before = alreadyDone.length > 0 ? ` Done before: ${listed(alreadyDone)}.` : '';
    const line = ended
      ? 'The job has ended, so there is nothing to do.'
      : `Shares done now: ${listed(ran) || 'none'}.${before}`;
    return { json: report, summary: flags.silent ? [] : [line] };
  },
};

export const finishCommand: CliCommand<[string], FinishOptions> = {
  usage: 'finish <job>',
  description: 'end a job whose shares are done, and report as the whole command would',
  flags: { ...without(STEP_OPTIONS, 'keyring'), ...QUIET_FLAG },
  async run([typed], flags) {
    const [job, options] = [diskPath(typed), { ...flags, exitCodeOf }];
    if (!flags.silent)
      return jobOutcome(job, flags, (hooks) => finishJob(job, { ...options, ...hooks }));
    const result = await finishJob(job, options);
    return { json: { command: result.command }, exit: exitCodeOf(result) };
  },
};

export const statusCommand: CliCommand<[string], KeyOptions> = {
  usage: 'status <job>',
  description: 'show how far a planned job has got',
  flags: without(KEY_OPTIONS, 'keyring'),
  run: async ([job], flags) => statusOutcome(await jobStatus(diskPath(job), flags)),
};

export const discardCommand: CliCommand<[string], object> = {
  usage: 'discard <job>',
  description:
    "delete a job's folder and key; cancel it, and delete its parts, if it has not ended",
  flags: {},
  async run([job]) {
    await discardJob(diskPath(job));
    return { json: { job }, summary: [`Discarded ${job}.`] };
  },
};
