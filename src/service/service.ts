import { changesArchive, isJob } from '../contract/jobs.js';
import type { EngineReplies, Outcome } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import { archiveHandlers } from './archive-handlers.js';
import { Archives } from './archives.js';
import type { Call, Handlers } from './call.js';
import { failureOf } from './failure.js';
import { inspectHandlers } from './inspect-handlers.js';
import { Inspections } from './inspections.js';
import { jobHandlers } from './job-handlers.js';
import { keyHandlers } from './key-handlers.js';
import { nameListHandlers } from './name-lists.js';
import { OpenedPlaces, openedHandlers } from './opened.js';
import { packHandlers } from './pack-handlers.js';
import { planHandlers } from './plan-handlers.js';
import { Records } from './records.js';
import { removalHandlers } from './removal.js';
import { restorationHandlers } from './restoration.js';
import { Surveys } from './surveys.js';
import { requireNoSharedJob } from './unfinished.js';

export type Service = <Name extends keyof EngineRequests>(
  name: Name,
  input: EngineRequests[Name],
  call: Call,
) => Promise<Outcome<EngineReplies[Name]>>;

/** Answers the window's requests. It needs nothing of Electron. */
export function createService(recordsFolder: string): Service {
  const archives = new Archives(new Records(recordsFolder));
  const inspections = new Inspections(archives);
  const surveys = new Surveys();
  const places = new OpenedPlaces(archives, recordsFolder);
  const handlers: Handlers<keyof EngineRequests> = {
    ...planHandlers(surveys),
    ...nameListHandlers,
    ...archiveHandlers(archives),
    ...inspectHandlers(archives, inspections),
    ...openedHandlers(places),
    ...removalHandlers(archives, places),
    ...restorationHandlers(archives),
    ...packHandlers(archives, surveys),
    ...jobHandlers(archives, places),
    ...keyHandlers(archives, places),
  };

  return async (name, input, call) => {
    const distrust = async (): Promise<void> => {
      if ('archive' in input) await archives.distrust(input.archive);
    };
    const onDamage = (): Promise<void> => distrust().catch(() => undefined);
    try {
      // A cluster's job would no longer replace a set that has changed.
      if (changesArchive(name) && 'archive' in input) requireNoSharedJob(input.archive);
      // A job may replace the archive, which must not be held open then.
      if (isJob(name)) inspections.close();
      const answer = async (): Promise<EngineReplies[typeof name]> =>
        handlers[name](input, { ...call, keyring: archives.keyring, onDamage });
      const isOfArchive = isJob(name) && 'archive' in input;
      const value = await (isOfArchive ? archives.keepingDoubts(input.archive, answer) : answer());
      return { ok: true, value };
    } catch (error) {
      const failure = failureOf(error, call.signal, archives.parts);
      if (failure.kind === 'damage') await distrust();
      return { ok: false, failure };
    }
  };
}
