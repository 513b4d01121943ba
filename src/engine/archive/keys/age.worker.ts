// The age library, on a thread of its own: its calls are asynchronous, and opening an archive is not.
import { randomBytes, scrypt, type ScryptOptions } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { workerData } from 'node:worker_threads';
import { chacha20poly1305 } from '@noble/ciphers/chacha.js';
import {
  Decrypter,
  Encrypter,
  Stanza,
  generateX25519Identity,
  identityToRecipient,
  type Identity,
  type Recipient,
} from 'age-encryption';
import { messageOf } from '../../base/errors.js';
import type { AgeCalls, AgeChannel, AgeReply, AgeRequest } from './age.js';

/** Each guess at a passphrase takes 128 MiB. */
const WORK_FACTOR = 17;
const MOST_WORK_FACTOR = 20;
const SCRYPT_LABEL = Buffer.from('age-encryption.org/v1/scrypt');
const SALT_BYTES = 16;

type Derive = (salt: Buffer, factor: number) => Promise<Buffer>;

function scryptOf(passphrase: string): Derive {
  return (salt, factor) => {
    const cost = { N: 2 ** factor, r: 8, p: 1, maxmem: 2048 * 2 ** factor };
    return promisify<string, Buffer, number, ScryptOptions, Buffer>(scrypt)(
      passphrase,
      Buffer.concat([SCRYPT_LABEL, salt]),
      32,
      cost,
    );
  };
}

/** The library's own passphrase stanza, with Node's scrypt, which is several times faster. */
function passphraseStanza(derive: Derive): Recipient & Identity {
  const cipherFor = async (
    salt: Buffer,
    factor: number,
  ): Promise<ReturnType<typeof chacha20poly1305>> =>
    chacha20poly1305(await derive(salt, factor), new Uint8Array(12));
  return {
    async wrapFileKey(fileKey) {
      const salt = randomBytes(SALT_BYTES);
      const args = ['scrypt', salt.toString('base64').replaceAll('=', ''), String(WORK_FACTOR)];
      return [new Stanza(args, (await cipherFor(salt, WORK_FACTOR)).encrypt(fileKey))];
    },
    async unwrapFileKey([stanza, ...others]) {
      const [type, salt = '', factor = ''] = stanza?.args ?? [];
      if (!stanza || type !== 'scrypt' || others.length > 0) return null;
      if (!/^[1-9]\d?$/.test(factor) || Number(factor) > MOST_WORK_FACTOR) return null;
      const cipher = await cipherFor(Buffer.from(salt, 'base64'), Number(factor));
      try {
        return cipher.decrypt(stanza.body);
      } catch {
        return null;
      }
    },
  };
}

/** Given anything else, the library loads Node's HTTP client to gather its output. */
function streamOf(bytes: Uint8Array): ReadableStream<Uint8Array> {
  return new ReadableStream({ start: (stream) => (stream.enqueue(bytes), stream.close()) });
}

async function encrypt(text: string, recipients: (string | Recipient)[]): Promise<Uint8Array> {
  const encrypter = new Encrypter();
  for (const recipient of recipients) encrypter.addRecipient(recipient);
  return Uint8Array.from(await buffer(await encrypter.encrypt(streamOf(Buffer.from(text)))));
}

async function decrypt(
  file: Uint8Array,
  identities: (string | Identity)[],
): Promise<string | null> {
  const decrypter = new Decrypter();
  for (const identity of identities) decrypter.addIdentity(identity);
  let fits = true;
  decrypter.addIdentity({ unwrapFileKey: () => ((fits = false), null) });
  try {
    return String(await buffer(await decrypter.decrypt(streamOf(file))));
  } catch (error) {
    if (fits) throw error;
    return null;
  }
}

/** A fault in scrypt's memory would lock the data for good, so a second run must open the file. */
async function lock(text: string, passphrase: string, atOnce: boolean): Promise<Uint8Array> {
  const derive = scryptOf(passphrase);
  let again = derive;
  const first: Derive = (salt, factor) => {
    if (atOnce) {
      const second = derive(salt, factor);
      second.catch(() => undefined);
      again = (read, readFactor) =>
        read.equals(salt) && readFactor === factor ? second : derive(read, readFactor);
    }
    return derive(salt, factor);
  };
  const file = await encrypt(text, [passphraseStanza(first)]);
  if ((await decrypt(file, [passphraseStanza(again)])) === text) return file;
  throw new Error("the passphrase did not open what it had locked. Test this computer's memory");
}

const calls: {
  [Name in keyof AgeCalls]: (
    ...input: Parameters<AgeCalls[Name]>
  ) => Promise<ReturnType<AgeCalls[Name]>>;
} = {
  encrypt,
  decrypt,
  lock,
  unlock: (file, passphrase) => decrypt(file, [passphraseStanza(scryptOf(passphrase))]),
  newIdentity: generateX25519Identity,
  recipientOf: (identity) => identityToRecipient(identity).catch(() => null),
  isRecipient: (text) =>
    encrypt('', [text]).then(
      () => true,
      () => false,
    ),
};

// When a call fails early, the library leaves promises that nobody awaits. They must not end the thread.
process.on('unhandledRejection', () => undefined);

const { port, answered } = workerData as AgeChannel;
port.on('message', async ({ name, input }: AgeRequest) => {
  const call = calls[name] as (...input: unknown[]) => Promise<unknown>;
  const reply: AgeReply = await Promise.resolve(input)
    .then((given) => call(...given))
    .then(
      (output) => ({ output }),
      (error: unknown) => ({ fault: messageOf(error) }),
    );
  port.postMessage(reply);
  Atomics.store(answered, 0, 1);
  Atomics.notify(answered, 0);
});
