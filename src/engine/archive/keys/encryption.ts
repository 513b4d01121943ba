// An archive's key, and the age files that wrap it.
import { randomBytes } from 'node:crypto';
import * as z from 'zod/mini';
import { ColdframeError } from '../../base/errors.js';
import { KEY_BYTES } from '../../frames/cipher.js';
import { LIMITS } from '../../frames/limits.js';
import { byteString } from '../../frames/schema.js';
import { age } from './age.js';

/** The archive's key for all of its holders, and then the identity that each passphrase locks. */
export const wrappedKeys = z
  .array(byteString())
  .check(z.minLength(1), z.maxLength(1 + LIMITS.passphrases));
export type WrappedKeys = z.infer<typeof wrappedKeys>;

/** One of those who can open an archive. */
export interface KeyHolder {
  /** An age public key. A passphrase has one too, so that it can be given a new key in its absence. */
  recipient: string;
  /** Of a passphrase: the identity of that public key, as an age file. */
  locked?: Uint8Array;
}

export interface Encryption {
  key: Uint8Array;
  holders: KeyHolder[];
  wrapped: WrappedKeys;
}

/** For JSON. */
export const inBase64 = ({ wrapped }: Encryption): string[] =>
  wrapped.map((bytes) => Buffer.from(bytes).toString('base64'));
export const fromBase64 = (keys: string[]): WrappedKeys =>
  keys.map((text) => Uint8Array.from(Buffer.from(text, 'base64')));

/** The other kinds of public key need a plugin to be opened. */
const RECIPIENT = /^age1(pq1)?[02-9ac-hj-np-z]{58,}$/;

export function recipientHolder(text: string): KeyHolder {
  const recipient = text.trim();
  if (RECIPIENT.test(recipient) && age('isRecipient', recipient)) return { recipient };
  // What was given is not repeated, as it may be a secret.
  const message = /AGE-SECRET-KEY-/i.test(text)
    ? 'A secret key was given as a recipient. Give its public key, which starts with age1.'
    : 'A recipient is no age public key, or is mistyped. "age-keygen -y FILE" prints one.';
  throw new ColdframeError('usage', message);
}

/** Wraps a key, by default a new one, for these holders. */
export function encryptionFor(
  given: KeyHolder[],
  key: Uint8Array = randomBytes(KEY_BYTES),
): Encryption {
  const holders = [...new Map(given.map((holder) => [holder.recipient, holder])).values()];
  const locked = holders.flatMap((holder) => holder.locked ?? []);
  if (holders.length > LIMITS.keys || locked.length > LIMITS.passphrases) {
    const message = `An archive has at most ${LIMITS.keys} keys, and ${LIMITS.passphrases} of them may be passphrases.`;
    throw new ColdframeError('usage', message);
  }
  const lines = [
    `key ${Buffer.from(key).toString('hex')}\n`,
    ...holders.map((one) => `${one.locked ? 'passphrase' : 'recipient'} ${one.recipient}\n`),
  ];
  const recipients = holders.map(({ recipient }) => recipient);
  return { key, holders, wrapped: [age('encrypt', lines.join(''), recipients), ...locked] };
}

/** A new key for the same holders, for a file that is written afresh. */
export function renewed(encryption: Encryption | undefined): Encryption | undefined {
  return encryption && encryptionFor(encryption.holders);
}

/** Undefined if none of the identities is a holder's. */
export function unwrapWith(wrapped: WrappedKeys, identities: string[]): Encryption | undefined {
  const [file = new Uint8Array(), ...locked] = wrapped;
  const text = identities.length > 0 ? age('decrypt', file, identities) : null;
  if (text === null) return undefined;
  const hex = /^key ([0-9a-f]{64})\n/.exec(text)?.[1];
  if (!hex) throw new ColdframeError('failed', 'The wrapped key is not that of an archive.');
  const holders = Array.from(
    text.matchAll(/^(passphrase|recipient) (age1[0-9a-z]+)$/gm),
    ([, kind, recipient = '']) => ({
      recipient,
      locked: kind === 'passphrase' ? locked.shift() : undefined,
    }),
  );
  return { key: Uint8Array.from(Buffer.from(hex, 'hex')), holders, wrapped };
}
