// Key files, wrapped keys and encrypted frames. A changed one gives no wrong key, and no error shows a secret.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Encrypter } from 'age-encryption';
import { journalFrame, parseJournal } from '../../../src/engine/archive/catalog/journal.js';
import { age } from '../../../src/engine/archive/keys/age.js';
import {
  encryptionFor,
  recipientHolder,
  unwrapWith,
} from '../../../src/engine/archive/keys/encryption.js';
import { readIdentities, readPassphrase } from '../../../src/engine/archive/keys/key-files.js';
import { messageOf } from '../../../src/engine/base/errors.js';
import { FrameKind, contentOf, joinFrame } from '../../../src/engine/frames/frame.js';
import { encryptedParts } from '../../../src/receiver/encryption.js';
import { inFolder, partsOf, unlessRefused, unlessThrown, type Target } from '../target.js';

const PASSPHRASE = 'frost on the glass';
const JOURNAL = { at: 160, firstFrame: 0, frames: [], entries: [] };

interface Fixed {
  identity: string;
  recipient: string;
  key: Uint8Array;
}

const inFile = <T>(bytes: Buffer, read: (path: string) => T) =>
  inFolder(async (folder) => {
    writeFileSync(join(folder, 'key'), bytes);
    return read(join(folder, 'key'));
  });

const PARSERS: Record<string, (bytes: Buffer, fixed: Fixed) => unknown> = {
  async 'identity file'(bytes, { recipient }) {
    for (const one of await inFile(bytes, readIdentities))
      assert(age('recipientOf', one) === recipient, 'A mistyped identity was taken.');
  },
  async 'passphrase file'(bytes) {
    assert.match(await inFile(bytes, readPassphrase), /^[^\r\n]+$/);
  },
  recipient(bytes, { recipient }) {
    assert(
      recipientHolder(String(bytes)).recipient === recipient,
      'A mistyped recipient was taken.',
    );
  },
  'wrapped key'(bytes, { identity, key }) {
    const found = unwrapWith([bytes], [identity])?.key ?? key;
    assert(Buffer.compare(found, key) === 0, 'A wrong key was unwrapped.');
  },
  'text of a wrapped key'(bytes, { identity, recipient }) {
    const found = unwrapWith([age('encrypt', String(bytes), [recipient])], [identity]);
    assert(found?.key.length === 32, 'A key has the wrong length.');
  },
  'locked identity'(bytes, { identity }) {
    assert(
      (age('unlock', bytes, PASSPHRASE) ?? identity) === identity,
      'A wrong key was unlocked.',
    );
  },
  async 'encrypted frame'(bytes, { key }) {
    const frame = joinFrame(FrameKind.journal, [bytes]);
    await unlessRefused(() => parseJournal(frame));
    const { at, firstFrame, frames, entries } = parseJournal(frame, key);
    assert.deepStrictEqual({ at, firstFrame, frames, entries }, JOURNAL);
    assert(
      unlessThrown(() => encryptedParts(bytes)),
      'The receiver cannot take a sound frame apart.',
    );
  },
};

export const target: Target<Fixed> = {
  async *seeds() {
    const identity = age('newIdentity');
    const recipient = age('recipientOf', identity)!;
    const { key, wrapped } = encryptionFor([{ recipient }]);
    const locker = new Encrypter();
    locker.setPassphrase(PASSPHRASE);
    locker.setScryptWorkFactor(2);
    const identityFile = `# public key: ${recipient}\r\n${identity}\r\n`;
    const seeds = [
      ['identity file', identityFile],
      ['identity file', Buffer.from(`\ufeff${identityFile}`, 'utf16le')],
      ['passphrase file', `${PASSPHRASE}\n`],
      ['passphrase file', Buffer.from(`\ufeff${PASSPHRASE}`, 'utf16le').swap16()],
      ['recipient', recipient],
      ['recipient', identity],
      ['wrapped key', wrapped[0]!],
      ['text of a wrapped key', age('decrypt', wrapped[0]!, [identity])!],
      ['locked identity', await locker.encrypt(identity)],
      ['encrypted frame', contentOf(journalFrame({ ...JOURNAL, keys: wrapped }, key).bytes)],
    ] as const;
    for (const [name, bytes] of seeds)
      yield { name, fixed: { identity, recipient, key }, parts: partsOf({ bytes }) };
  },

  async run({ name, fixed, parts }) {
    const secrets = [PASSPHRASE, fixed.identity.slice(-20), Buffer.from(fixed.key).toString('hex')];
    await unlessRefused(async () => {
      try {
        await PARSERS[name]!(parts.bytes!, fixed);
      } catch (error) {
        assert(!secrets.some((one) => messageOf(error).includes(one)), 'An error shows a secret.');
        assert(!messageOf(error).includes('did not answer'), 'The thread for keys gave no answer.');
        throw error;
      }
    });
  },
};
