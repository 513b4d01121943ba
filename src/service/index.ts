import { constants, getPriority, setPriority } from 'node:os';
import { isJob } from '../contract/events.js';
import type { Failure, Outcome } from '../contract/replies.js';
import type { EngineRequests } from '../contract/requests.js';
import type { FromService, ToService } from '../contract/service-messages.js';
import { ColdframeError } from '../engine/index.js';
import { archiveHandlers } from './archive-handlers.js';
import { Archives } from './archives.js';
import { type Call, createCall, type Handlers } from './call.js';
import { inspectHandlers } from './inspect-handlers.js';
import { Inspections } from './inspections.js';
import { jobHandlers } from './job-handlers.js';
import { planHandlers } from './plan-handlers.js';
import { Records } from './records.js';
import { Surveys } from './surveys.js';
import { inWindowWords } from './window-words.js';

// Otherwise Electron takes a user's file named *.asar for a folder.
process.noAsar = true;
// A job takes every core, and the window must still come first.
const { PRIORITY_BELOW_NORMAL, PRIORITY_LOW } = constants.priority;
setPriority(Math.min(getPriority() + PRIORITY_BELOW_NORMAL, PRIORITY_LOW));

const [, , recordsFolder = ''] = process.argv;
const archives = new Archives(new Records(recordsFolder));
const inspections = new Inspections(archives);
const surveys = new Surveys();
const handlers: Handlers<keyof EngineRequests> = {
  ...planHandlers(surveys),
  ...archiveHandlers(archives),
  ...inspectHandlers(archives, inspections),
  ...jobHandlers(archives, surveys),
};
const running = new Map<number, AbortController>();

function send(message: FromService): void {
  process.parentPort.postMessage(message);
}

function failureOf(error: unknown, { aborted }: AbortSignal): Failure {
  if (error instanceof ColdframeError) {
    return { kind: error.kind, message: inWindowWords(error.message) };
  }
  const message = error instanceof Error ? error.message : String(error);
  return { kind: aborted ? 'cancelled' : 'failed', message };
}

async function answer(
  name: keyof EngineRequests,
  input: unknown,
  call: Call,
): Promise<Outcome<unknown>> {
  // Main has checked the input against this request's schema.
  const handler = handlers[name] as (input: unknown, call: Call) => unknown;
  try {
    // A job may replace the archive, which must not be held open then.
    if (isJob(name)) inspections.close();
    return { ok: true, value: await handler(input, call) };
  } catch (error) {
    const failure = failureOf(error, call.signal);
    if (failure.kind === 'damage') await archives.distrust((input as { archive?: string }).archive);
    return { ok: false, failure };
  }
}

process.parentPort.on('message', async ({ data }: { data: ToService }) => {
  if (data.type === 'cancel') return running.get(data.id)?.abort();
  const { id, name, input } = data;
  const controller = new AbortController();
  running.set(id, controller);
  const outcome = await answer(name, input, createCall(name, controller.signal, send));
  running.delete(id);
  send({ type: 'reply', id, outcome });
});
