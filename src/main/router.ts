import { z } from 'zod';
import type { ArchiveSummary } from '../contract/archive.js';
import { isJob } from '../contract/jobs.js';
import type { Opened } from '../contract/opened.js';
import type { Outcome } from '../contract/replies.js';
import {
  type EngineRequests,
  engineSchemas,
  type HostRequests,
  hostSchemas,
} from '../contract/requests.js';
import { type Host, hostHandlers } from './host-handlers.js';
import { showOpened } from './show-opened.js';
import type { StartedJobs } from './started-jobs.js';

/** The service says which path these open, and the page never does. */
const HAND_TO_SYSTEM: (keyof EngineRequests)[] = ['openFolder', 'openCopy', 'showOpened'];

export type Router = (name: unknown, input: unknown) => Promise<Outcome<unknown>>;

export function refusal(message: string): Outcome<never> {
  return { ok: false, failure: { kind: 'refused', message } };
}

/** Validates each of the page's requests, and hands it to main or to the service. */
export function createRouter(host: Host, started: StartedJobs): Router {
  const handlers = hostHandlers(host);
  const schemas = new Map<unknown, z.ZodType>(
    Object.entries({ ...hostSchemas(host.picks.schema), ...engineSchemas(host.picks.schema) }),
  );

  async function askEngine(name: keyof EngineRequests, input: unknown): Promise<Outcome<unknown>> {
    if (isJob(name) && host.supervisor.busy) return refusal('Another job is still running.');
    const replaces = host.picks.stampOf((input as { output?: string } | undefined)?.output);
    const run = (): Promise<Outcome<unknown>> => host.supervisor.request(name, input, replaces);
    if (name === 'pack' || name === 'add')
      return started.track(name, input as EngineRequests[typeof name], run);
    const outcome = await run();
    if (HAND_TO_SYSTEM.includes(name) && outcome.ok && outcome.value)
      showOpened(outcome.value as Opened);
    if (name === 'open' && outcome.ok) {
      const { archive, files, originalBytes, archiveBytes, commit, commits, encrypted, set } =
        outcome.value as ArchiveSummary;
      const opened = new Date().toISOString();
      if (commit === commits.at(-1)?.number) {
        const totals = !encrypted && { files, originalBytes };
        const parts = set?.parts.length;
        host.settings.remember({ path: archive, ...totals, archiveBytes, parts, opened });
      }
    }
    return outcome;
  }

  return async (name, input) => {
    const parsed = schemas.get(name)?.safeParse(input);
    if (!parsed) return refusal('There is no such request.');
    if (!parsed.success) return refusal(z.prettifyError(parsed.error));
    const handler = handlers[name as keyof HostRequests] as
      ((input: unknown) => unknown) | undefined;
    if (!handler) return askEngine(name as keyof EngineRequests, parsed.data);
    const value = await handler(parsed.data);
    if (name === 'ready' || name === 'forget') started.announce();
    return { ok: true, value };
  };
}
