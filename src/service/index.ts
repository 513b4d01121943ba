import { constants, getPriority, setPriority } from 'node:os';
import type { EngineRequests } from '../contract/requests.js';
import type { FromService, ToService } from '../contract/service-messages.js';
import { createCall } from './call.js';
import { createService } from './service.js';

// Otherwise Electron takes a user's file named *.asar for a folder.
process.noAsar = true;
// A job takes every core, and the window must still come first.
const { PRIORITY_BELOW_NORMAL, PRIORITY_LOW } = constants.priority;
setPriority(Math.min(getPriority() + PRIORITY_BELOW_NORMAL, PRIORITY_LOW));

const [, , recordsFolder = ''] = process.argv;
const answer = createService(recordsFolder);
const running = new Map<number, AbortController>();

function send(message: FromService): void {
  process.parentPort.postMessage(message);
}

process.parentPort.on('message', async ({ data }: { data: ToService }) => {
  if (data.type === 'cancel') return running.get(data.id)?.abort();
  const { id, name, replaces } = data;
  // Main has checked the input against this request's schema.
  const input = data.input as EngineRequests[typeof name];
  const controller = new AbortController();
  running.set(id, controller);
  const call = createCall(name, input, controller.signal, send);
  const outcome = await answer(name, input, { ...call, replaces });
  running.delete(id);
  send({ type: 'reply', id, outcome });
});
