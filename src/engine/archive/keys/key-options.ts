import * as z from 'zod/mini';
import { optionOf, switchOption, type OptionsOf } from '../../base/option.js';
import { Keyring, keyringOf } from './keyring.js';

const text = z.string().check(z.minLength(1));
export const repeated = (one: string, before: string[] = []): string[] => [...before, one];

/** What opens an encrypted archive. No job records any of them. */
export const KEY_OPTIONS = {
  /** It has no flag, since other users can see a command's arguments. */
  passphrase: optionOf<string>(text, 'text that is not empty'),
  /** A file whose one line is the passphrase. */
  passphraseFile: optionOf<string>(text, 'a path', {
    flag: '--passphrase-file <file>',
    help: 'a file that holds the passphrase (default: ask, at a terminal)',
  }),
  /** Files of age secret keys. */
  identityFiles: optionOf<string[]>(z.array(text), 'a list of paths', {
    flag: '--identity <file>',
    help: 'a file of age secret keys that open the archive; may be repeated',
    parse: repeated,
  }),
  /** @internal Stands for the three above, and remembers what they have opened. */
  keyring: optionOf<Keyring>(
    z.custom((value) => value instanceof Keyring),
    'a keyring',
  ),
};
export type KeyOptions = OptionsOf<typeof KEY_OPTIONS>;

/** For a new archive. */
export const ENCRYPTION_OPTIONS = {
  /** A passphrase, a recipient or an identity implies this. */
  encrypt: switchOption({
    flag: '--encrypt',
    help: 'encrypt names and content, by default with a passphrase',
    recorded: 'decisive',
  }),
  /** The age public keys of those who may open the archive. */
  recipients: optionOf<string[]>(z.array(z.string()), 'a list of age public keys', {
    default: [],
    flag: '--recipient <key>',
    help: 'encrypt for this age public key; may be repeated',
    parse: repeated,
    recorded: 'decisive',
  }),
  ...KEY_OPTIONS,
  passphraseFile: {
    ...KEY_OPTIONS.passphraseFile,
    help: 'encrypt with the passphrase in this file',
  },
  identityFiles: {
    ...KEY_OPTIONS.identityFiles,
    help: 'age secret keys: they open saved work, and stand in for a missing --recipient',
  },
};
export type EncryptionOptions = OptionsOf<typeof ENCRYPTION_OPTIONS>;

/** The same options with their keyring, and with `encrypt` set wherever a key implies it. */
export function settleEncryption<Options extends EncryptionOptions>(options: Options): Options {
  const keyring = keyringOf(options);
  const recipients = options.recipients && [...new Set(options.recipients)].sort();
  const encrypt = options.encrypt || keyring.isGiven || !!recipients?.length || undefined;
  return { ...options, keyring, recipients, encrypt };
}
