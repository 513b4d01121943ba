import { existsSync } from 'node:fs';
import {
  MessageChannel,
  Worker,
  receiveMessageOnPort,
  type MessagePort,
} from 'node:worker_threads';
import { ColdframeError } from '../../base/errors.js';
import { workerFile } from '../../base/package-root.js';

/** A thread that has died cannot say so to one that waits. */
const MOST_WAIT_MS = 120_000;

/** What `age.worker.ts` does. Null means that the key does not fit, or is none. */
export interface AgeCalls {
  encrypt(text: string, recipients: string[]): Uint8Array;
  decrypt(file: Uint8Array, identities: string[]): string | null;
  /** It runs scrypt twice. Doing so `atOnce` takes half the time, and twice the memory. */
  lock(text: string, passphrase: string, atOnce: boolean): Uint8Array;
  unlock(file: Uint8Array, passphrase: string): string | null;
  newIdentity(): string;
  recipientOf(identity: string): string | null;
  isRecipient(text: string): boolean;
}

export interface AgeRequest {
  name: keyof AgeCalls;
  input: unknown[];
}
export type AgeReply = { output: unknown } | { fault: string };

export interface AgeChannel {
  port: MessagePort;
  /** Set once the reply is on the port. */
  answered: Int32Array;
}

let channel: AgeChannel | undefined;

function failure(why: string): ColdframeError {
  return new ColdframeError('failed', `The keys could not be worked on: ${why}.`);
}

function start(): AgeChannel {
  const file = workerFile('age');
  if (!existsSync(file)) throw failure(`${file} is missing`);
  const { port1, port2 } = new MessageChannel();
  const answered = new Int32Array(new SharedArrayBuffer(4));
  const workerData: AgeChannel = { port: port2, answered };
  new Worker(file, { workerData, transferList: [port2], execArgv: [] })
    .on('error', () => (channel = undefined))
    .unref();
  return { port: port1, answered };
}

/** Calls the age library, and waits for its answer. */
export function age<Name extends keyof AgeCalls>(
  name: Name,
  ...input: Parameters<AgeCalls[Name]>
): ReturnType<AgeCalls[Name]> {
  const { port, answered } = (channel ??= start());
  Atomics.store(answered, 0, 0);
  port.postMessage({ name, input } satisfies AgeRequest);
  // The call before may wake this one late, and the flag is then still unset.
  while (Atomics.wait(answered, 0, 0, MOST_WAIT_MS) === 'ok');
  const reply = receiveMessageOnPort(port)?.message as AgeReply | undefined;
  if (!reply) {
    channel = undefined;
    throw failure('their thread did not answer');
  }
  if ('fault' in reply) throw failure(reply.fault);
  return reply.output as ReturnType<AgeCalls[Name]>;
}
