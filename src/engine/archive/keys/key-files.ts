// No message here names the file: a user may have typed the secret itself in its place.
import { closeSync, openSync, readSync } from 'node:fs';
import { ColdframeError, attempt } from '../../base/errors.js';
import { onDisk } from '../../base/path-text.js';
import { age } from './age.js';

const MOST_BYTES = 64 * 1024;

function refusal(message: string): ColdframeError {
  return new ColdframeError('usage', message);
}

/** It may be a pipe, which can be read only once. */
function readStart(path: string): Buffer {
  const bytes = Buffer.alloc(MOST_BYTES + 1);
  const descriptor = openSync(onDisk(path), 'r');
  try {
    let length = 0;
    for (let read = 1; read > 0 && length < bytes.length; length += read) {
      read = readSync(descriptor, bytes, length, bytes.length - length, null);
    }
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

/** As editors and shells save text: with any line ending, and as UTF-8 or marked UTF-16. */
function linesOf(what: string, path: string): string[] {
  const bytes = attempt(`read the ${what} file`, () => readStart(path));
  if (bytes.length > MOST_BYTES) throw refusal(`The ${what} file is too long to be one.`);
  if (/^(age-encryption\.org\/|-----BEGIN AGE)/.test(bytes.toString('latin1'))) {
    throw refusal(`The ${what} file is itself encrypted. "age -d" decrypts it, into a pipe too.`);
  }
  const mark = bytes.toString('hex', 0, 2);
  const encoding = mark === 'fffe' ? 'utf-16le' : mark === 'feff' ? 'utf-16be' : 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true })
      .decode(bytes)
      .split(/[\r\n]/)
      .filter(Boolean);
  } catch {
    throw refusal(`The ${what} file is not UTF-8 text.`);
  }
}

export function holdsSecretKey(path: string): boolean {
  try {
    return readIdentities(path).length > 0;
  } catch {
    return false;
  }
}

export function readPassphrase(path: string): string {
  const [passphrase, ...more] = linesOf('passphrase', path);
  if (passphrase === undefined) throw refusal('The passphrase file is empty.');
  if (more.length > 0) throw refusal('The passphrase file must hold one line, and holds more.');
  return passphrase;
}

/** The secret keys in a file that `age-keygen` wrote. */
export function readIdentities(path: string): string[] {
  const identities = linesOf('identity', path)
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  if (identities.length === 0 || !identities.every((one) => age('recipientOf', one))) {
    throw refusal('The identity file must hold age secret keys, which start with AGE-SECRET-KEY-.');
  }
  return identities;
}
