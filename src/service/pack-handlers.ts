import { existsSync } from 'node:fs';
import type { Resumable } from '../contract/plan.js';
import type { EngineRequests } from '../contract/requests.js';
import { alreadyExists } from '../engine/base/errors.js';
import { add, type AddOptions, ColdframeError, pack, type PackReport } from '../engine/index.js';
import { requireRoomFor } from '../engine/runtime/entry-limit.js';
import type { Archives } from './archives.js';
import type { Call, Handlers } from './call.js';
import { beforeWriting, recordPack } from './job-results.js';
import { withNewKeys } from './key-handlers.js';
import type { Surveys } from './surveys.js';
import {
  confirmedJob,
  requireNoSharedJob,
  requireNoUnnamedArchive,
  savedWorkAt,
} from './unfinished.js';
import { omissionsOf } from './window-words.js';

/** A job as the engine takes it, and its scan as the app's records keep it. */
interface Order {
  archive: string;
  options: AddOptions;
  plan: EngineRequests['survey'];
}

/** A set goes through these for each part, within the step that packs. */
function skipStepsOfParts(call: Call): void {
  for (const stage of ['comparing', 'unzipping', 'protecting'] as const) call.skip?.(stage);
}

function resumedOrder({ archive, sources, options, replaces }: Resumable, call: Call): Order {
  const { exclude = [], followLinks = false } = options;
  requireNoSharedJob(archive);
  if (options.parity === 0) call.skip?.('protecting');
  if (options.partSize !== undefined) skipStepsOfParts(call);
  // The record's own leave holds only for the archive that was there then, which the engine checks.
  const force = replaces ? undefined : false;
  return {
    archive,
    options: { resume: true, force, ...call },
    plan: { sources, scan: { exclude, followLinks, layoutByGroup: [], layoutByPath: [] } },
  };
}

/** The jobs that Plan starts, and that Start resumes. */
export function packHandlers(archives: Archives, surveys: Surveys): Handlers<'pack' | 'add'> {
  async function plannedOrder(
    {
      sources: chosen,
      scan,
      coding,
      discard,
    }: EngineRequests['compareModes'] & { discard?: string },
    archive: string,
    adding: boolean,
    call: Call,
  ): Promise<Order> {
    requireNoSharedJob(archive);
    const { sources, options } = await surveys.jobOf({ sources: chosen, scan, coding }, call);
    // The engine has one option for both, but leave to replace a file is no leave to discard work.
    const saved = await savedWorkAt(archive, sources, adding, call);
    if (saved && saved.fingerprint !== discard) {
      const message = discard
        ? 'The saved work has changed since it was shown, so nothing was discarded.'
        : 'An unfinished job has saved its work under this name.';
      throw new ColdframeError('failed', message);
    }
    return {
      archive,
      options: { ...options, force: saved ? true : undefined, keyring: call.keyring },
      plan: { sources, scan },
    };
  }

  async function packOrder(request: EngineRequests['pack'], call: Call): Promise<Order> {
    if (request.resume) return resumedOrder(confirmedJob('pack', request, call), call);
    const { output, parity, partSize, force } = request;
    if (partSize !== undefined) skipStepsOfParts(call);
    if (parity === 0) call.skip?.('protecting');
    requireNoUnnamedArchive(output, call);
    const order = await plannedOrder(request, output, false, call);
    const discards = order.options.force;
    if (discards && !force && existsSync(output)) throw alreadyExists(output);
    return {
      ...order,
      options: { ...order.options, parity, partSize, force: force || discards },
    };
  }

  async function addOrder(request: EngineRequests['add'], call: Call): Promise<Order> {
    if (request.resume) return resumedOrder(confirmedJob('add', request, call), call);
    const order = await plannedOrder(request, request.archive, true, call);
    // A set may outgrow the window, which lists all of it afterwards.
    const { found } = await surveys.get(request, call);
    requireRoomFor((await archives.open(request.archive)).info.files + found.files);
    return { ...order, options: { ...order.options, replace: request.replace } };
  }

  return {
    async pack(request, call) {
      const { archive, options, plan } = await packOrder(request, call);
      const packWith = (keys?: AddOptions): Promise<PackReport> =>
        pack(plan.sources, archive, { ...options, ...keys });
      const keys = !request.resume && request.keys;
      const report = await (keys ? withNewKeys(archives.keyring, keys, packWith) : packWith());
      await recordPack(archives, report, plan);
    },

    async add(request, call) {
      const { archive, options, plan } = await addOrder(request, call);
      const before = await beforeWriting(await archives.open(archive));
      if (before.info.set) skipStepsOfParts(call);
      const added = await add(archive, plan.sources, { ...options, onDamage: call.onDamage });
      await recordPack(archives, added, plan, before);
      return {
        added: added.entries.filter(({ type }) => type === 'file').length,
        unchanged: added.unchanged.length,
        notTaken: omissionsOf(added.omitted.filter(({ missing }) => missing)),
      };
    },
  };
}
