// `plan pack`, `plan verify` and `plan extract` take what the whole commands take.
import { without } from '../../engine/base/collections.js';
import { ColdframeError } from '../../engine/base/errors.js';
import { PLAN_OPTIONS } from '../../engine/commands/cluster/plan.js';
import { digestsFor } from '../../engine/commands/verify/many.js';
import {
  planExtract,
  planPack,
  planVerify,
  type JobOptions,
  type JobStatus,
  type PlanOptions,
} from '../../engine/index.js';
import { diskPath } from '../arguments.js';
import type { CliCommand } from '../command.js';
import { extractCommand } from './extract.js';
import { packCommand } from './pack.js';
import { statusOutcome } from './steps.js';
import { verifyCommand } from './verify.js';

export interface Plannable<Operands extends unknown[] = never, Flags = never> {
  whole: CliCommand<Operands, Flags>;
  plan(operands: Operands, flags: Flags & PlanOptions & JobOptions): Promise<JobStatus>;
}

function plannable<Operands extends unknown[], Flags>(
  whole: CliCommand<Operands, Flags>,
  plan: Plannable<Operands, Flags>['plan'],
): Plannable {
  return { whole, plan };
}

export const PLANNABLE = {
  pack: plannable(packCommand, ([sources], flags) =>
    planPack(sources.map(diskPath), flags.output, flags),
  ),
  verify: plannable(verifyCommand, ([archives], flags) => {
    const [set = '', ...others] = archives;
    if (others.length > 0) throw new ColdframeError('usage', 'A job verifies one set.');
    const [expectDigest] = digestsFor(archives, flags.expectDigests);
    return planVerify(set, { ...flags, against: flags.against?.map(diskPath), expectDigest });
  }),
  extract: plannable(extractCommand, ([set, paths], flags) =>
    planExtract(set, flags.output, { ...flags, paths }),
  ),
};

export const planCommands = Object.entries(PLANNABLE).map(
  ([name, { whole, plan }]): CliCommand<never, object> => ({
    within: { name: 'plan', description: 'plan a job on a set, for run-share and finish' },
    usage: whole.usage,
    description: `plan to ${name} a set, and say how many shares there are`,
    flags: {
      ...without(whole.flags, 'threads', 'device'),
      ...PLAN_OPTIONS,
      quiet: { flag: '-q, --quiet', help: 'print only the number of shares' },
    },
    async run(operands, flags) {
      const status = await plan(operands, flags as never);
      return flags.quiet ? { json: status, summary: [`${status.shares}`] } : statusOutcome(status);
    },
  }),
);
